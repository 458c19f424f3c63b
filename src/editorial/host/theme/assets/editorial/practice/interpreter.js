// One Python in a worker, from its download to its end.
import { address, load } from "./site.js";

const BYTES = 17_800_000; // unpacked, as the worker counts them
const STALLED_SECONDS = 30;
const STARTING_SECONDS = 120;
/** @type {Runtime | undefined} */
let manifest;

/** Where Python and the editor are. Only an answer is kept, so a stalled request can be made again. @returns {Promise<Runtime>} */
export async function runtime() {
  const found = (manifest ??= await (await load("assets/editorial/runtime.json")).json());
  const base = address("assets/editorial/");
  return {
    ...found,
    python: new URL(found.python, base).href,
    editor: new URL(found.editor, base).href,
  };
}

/** @param {string} name */
const source = async (name) => (await load(`assets/editorial/${name}`)).text();

export class Interpreter {
  /** @type {"loading" | "ready" | "ended"} */
  state = "loading";
  /** How much has been loaded, from 0 to 1. */
  share = 0;
  #worker = new Worker(new URL("python-worker.js", import.meta.url), { type: "module" });
  #timer = 0;
  #listener;

  /** @param {(news: News) => void} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = () => this.#fail("its worker did not start");
    this.#allow(STALLED_SECONDS);
    Promise.all([runtime(), source("judge.py"), source("isolation.py")]).then(
      ([found, ...sources]) => this.#worker.postMessage({ runtime: found, sources }),
      (error) => this.#fail(String(error)),
    );
  }

  /** @param {unknown[]} job the name of a function of `judge.py`, and its arguments */
  send(job) {
    this.#worker.postMessage(job);
  }

  end() {
    this.state = "ended";
    clearTimeout(this.#timer);
    this.#worker.terminate();
  }

  /** @param {News} news */
  #hear(news) {
    if (this.state === "ended") return;
    if (news.kind === "failed") this.end();
    if (news.kind === "loading" && this.state === "loading") {
      // The last tenth is for starting.
      this.share = 0.9 * Math.min(news.bytes / BYTES, 1);
      this.#allow(news.isDownloading ? STALLED_SECONDS : STARTING_SECONDS);
    }
    if (news.kind === "ready") {
      this.state = "ready";
      clearTimeout(this.#timer);
    }
    this.#listener(news);
  }

  /** @param {string} message */
  #fail(message) {
    this.#hear({ kind: "failed", message });
  }

  /** Gives up after this long without news. @param {number} seconds */
  #allow(seconds) {
    clearTimeout(this.#timer);
    const giveUp = () => this.#fail(`nothing arrived for ${seconds} seconds`);
    this.#timer = setTimeout(giveUp, seconds * 1000);
  }
}
