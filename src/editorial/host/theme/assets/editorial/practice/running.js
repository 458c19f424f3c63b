// Running a reader's code from the page, and saying how it went.
import { button, el } from "./dom.js";
import { loadingBarIn } from "./loading.js";
import * as python from "./python.js";

/** @typedef {Pick<import("./answer.js").Box, "read" | "say" | "actions" | "upgrade">} Box */

/** Each box's last run, which alone may speak in it. @type {WeakMap<Box, unknown>} */
const latest = new WeakMap();

/** Whether the run says anything about the code. @param {Outcome} outcome */
export const isJudged = ({ status }) => status !== "stopped" && status !== "unavailable";

/** @param {CodeSpec} spec @param {string} code */
export const isUntouched = (spec, code) =>
  ["", spec.starter.replace(/\s/g, "")].includes(code.replace(/\s/g, ""));

/** @param {CodeSpec} spec */
export const givenCode = (spec) =>
  spec.given &&
  el(
    "details",
    { className: "ed-fold-code" },
    el("summary", {}, "Code that runs before yours"),
    el("pre", {}, el("code", {}, spec.given)),
  );

/** @param {Box} box @param {CodeSpec} spec @param {boolean} isChecked @param {string} notebook where to turn if Python does not load */
export async function runCode(box, spec, isChecked, notebook) {
  const stop = button("Stop", python.stop);
  box.actions.append(stop);
  box.upgrade?.();
  box.say("waiting", "Starting…");
  const progress = el("div");
  latest.set(box, progress);
  const outcome = await python.run(spec, box.read(), isChecked, {
    tell: (news) => box.say("waiting", news, progress),
    onLoading: loadingBarIn(progress),
  });
  stop.remove();
  if (latest.get(box) === progress) box.say(...described(outcome, isChecked, notebook));
  return outcome;
}

/** @param {Outcome} outcome @param {boolean} isChecked @param {string} notebook @returns {[string, ...import("./dom.js").Child[]]} */
function described({ status, message, printed }, isChecked, notebook) {
  const output = printed && el("pre", {}, `Your code printed:\n${printed}`);
  if (status === "stopped") return ["unclear", message, output];
  if (status === "unavailable") {
    return [
      "unclear",
      `Python could not be loaded (${message}). Check your connection and try again, or solve this part in `,
      el("a", { href: notebook, download: "" }, "the practice notebook"),
      ".",
    ];
  }
  const texts = [message && el("pre", {}, message), output];
  if (!isChecked)
    return [
      "waiting",
      status === "passed" ? "It ran. It is checked when you finish." : "It stopped with an error.",
      ...texts,
    ];
  return status === "passed"
    ? ["right", "Right: it passes every test.", ...texts]
    : ["wrong", "Not yet.", ...texts];
}
