// Runs a reader's code, one job at a time. Nothing is fetched before the first.
import { address, load } from "./site.js";

const SECONDS = 20;
/** @type {Promise<Runtime> | undefined} */
let manifest;
/** @type {Worker | undefined} */
let worker;
let interrupt = () => {};

export function runtime() {
  return (manifest ??= load("assets/editorial/runtime.json")
    .then((response) => response.json())
    .then((found) => {
      const base = address("assets/editorial/");
      return {
        ...found,
        python: new URL(found.python, base).href,
        editor: new URL(found.editor, base).href,
      };
    })
    .catch((error) => {
      manifest = undefined;
      throw error;
    }));
}

export const stop = () => interrupt();

/**
 * Without `isChecked`, the code only runs.
 * @param {CodeSpec} spec @param {string} code @param {boolean} isChecked @param {(news: string) => void} tell
 * @returns {Promise<Outcome>}
 */
export function run(spec, code, isChecked, tell) {
  stop();
  const job = [
    code,
    spec.setup,
    ...(isChecked ? [spec.checker, spec.bans] : ["def nothing(): pass", []]),
  ];
  return new Promise((resolve) => {
    let timer = 0;
    let isOver = false;
    /** @param {Outcome} outcome */
    function finish(outcome) {
      if (isOver) return;
      isOver = true;
      clearTimeout(timer);
      interrupt = () => {};
      if (["stopped", "slow", "crashed", "unavailable"].includes(outcome.status)) {
        worker?.terminate();
        worker = undefined;
      }
      resolve(outcome);
    }
    /** @param {string} status @param {string} message */
    const fail = (status, message) => finish({ status, message, printed: "" });
    interrupt = () => fail("stopped", "Stopped.");

    async function send() {
      const [found, judge] = await Promise.all([
        runtime(),
        load("assets/editorial/judge.py").then((file) => file.text()),
      ]);
      if (isOver) return;
      if (!worker)
        tell(
          found.hosted
            ? "Loading Python (12 MB, once)…"
            : "This preview has no copy of Python, so it is loading one from its official CDN…",
        );
      worker ??= new Worker(new URL("python-worker.js", import.meta.url), { type: "module" });
      worker.onerror = () => fail("unavailable", "the worker did not start");
      worker.onmessage = ({ data }) => {
        if (data.status !== "running") return finish(data);
        tell("Running…");
        timer = setTimeout(
          fail,
          SECONDS * 1000,
          "slow",
          `Your code was still running after ${SECONDS} seconds. Is there an endless loop?`,
        );
      };
      worker.postMessage({ runtime: found, judge, job });
    }
    send().catch((error) => fail("unavailable", String(error)));
  });
}
