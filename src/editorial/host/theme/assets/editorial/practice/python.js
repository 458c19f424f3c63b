// Runs a reader's code, one job at a time.
import { Interpreter, runtime } from "./interpreter.js";

/** Hears the share that has been loaded, and then `undefined`. @typedef {(share?: number) => void} OnLoading */
/** @typedef {{tell?: (news: string) => void, onLoading?: OnLoading}} Watchers */

const SECONDS = 20;
const ENDLESS = `Your code was still running after ${SECONDS} seconds. Is there an endless loop?`;
const FROM_CDN = "This preview has no copy of Python, so it is loading one from its official CDN…";

/** @type {Interpreter | undefined} */
let interpreter;
/** @type {Job | undefined} */
let job;
/** @type {OnLoading | undefined} */
let onLoading;
/** After a failed download, only Run tries again. */
let hasFailed = false;

class Job {
  printed = "";
  timer = 0;
  hasStarted = false;

  /** @param {unknown[]} task @param {Watchers["tell"]} tell @param {(outcome: Outcome) => void} resolve */
  constructor(task, tell, resolve) {
    this.task = task;
    this.tell = tell;
    this.resolve = resolve;
  }

  start() {
    this.hasStarted = true;
    this.tell?.("Running…");
    this.timer = setTimeout(() => this.finish("slow", ENDLESS), SECONDS * 1000);
    interpreter?.send(this.task);
  }

  /** @param {string} status @param {string} message */
  finish(status, message) {
    job = undefined;
    clearTimeout(this.timer);
    if (this.hasStarted && ["stopped", "slow", "crashed"].includes(status)) interpreter?.end();
    this.resolve({ status, message, printed: this.printed });
  }
}

/** @param {News} news */
function hear(news) {
  if (news.kind === "printed" && job) job.printed += news.text;
  else if (news.kind === "judged") job?.finish(news.status, news.message);
  else if (news.kind === "ready") job?.start();
  else if (news.kind === "failed") {
    hasFailed = true;
    job?.finish("unavailable", news.message);
  }
  showLoading();
}

const showLoading = () =>
  onLoading?.(interpreter?.state === "loading" ? interpreter.share : undefined);

/** @param {OnLoading} [watcher] */
function started(watcher) {
  if (!interpreter || interpreter.state === "ended") interpreter = new Interpreter(hear);
  onLoading = watcher;
  showLoading();
  return interpreter;
}

/** Starts to load Python while the reader types, unless that would ask another host. @param {OnLoading} watcher */
export async function prepare(watcher) {
  if (hasFailed) return;
  const found = await runtime().catch(() => void (hasFailed = true));
  if (found?.hosted && !job) started(watcher);
}

export const stop = () => job?.finish("stopped", "Stopped.");

/**
 * @param {unknown[]} task the name of a function of `judge.py`, and its arguments
 * @param {Watchers} [watchers]
 * @returns {Promise<Outcome>}
 */
export function run(task, watchers = {}) {
  stop();
  hasFailed = false;
  return new Promise((resolve) => {
    const own = (job = new Job(task, watchers.tell, resolve));
    if (started(watchers.onLoading).state === "ready") return own.start();
    own.tell?.("Python is a download of 12 MB, once.");
    runtime().then(
      ({ hosted }) => !hosted && job === own && !own.hasStarted && own.tell?.(FROM_CDN),
      () => {}, // the interpreter reports it
    );
  });
}
