// Running a reader's code from the page, and saying how it went.
import { button, el } from "./dom.js";
import { loadingBarIn } from "./loading.js";
import * as python from "./python.js";

/** @typedef {Pick<import("./answer.js").Box, "read" | "say" | "actions" | "upgrade">} Box */

/** @typedef {(outcome: Outcome) => [status: string, words: string]} Headline */

const NO_CHECK = "def nothing(): pass";
const FAILED = "It stopped with an error.";

/** Each box's last run, which alone may speak in it. @type {WeakMap<Box, unknown>} */
const latest = new WeakMap();

/** Whether the run says anything about the code. @param {Outcome} outcome */
export const isJudged = ({ status }) => status !== "stopped" && status !== "unavailable";

/** @param {CodeSpec} spec @param {string} code */
export const isUntouched = (spec, code) =>
  ["", spec.starter.replace(/\s/g, "")].includes(code.replace(/\s/g, ""));

/** @param {string} code */
export const givenCode = (code) =>
  code &&
  el(
    "details",
    { className: "ed-fold-code" },
    el("summary", {}, "Code that runs before yours"),
    el("pre", {}, el("code", {}, code)),
  );

/** Without `isChecked`, the code only runs. @param {CodeSpec} spec @param {string} code @param {boolean} isChecked */
export const judging = ({ setup, checker, bans, inPlace }, code, isChecked) => [
  "judge",
  code,
  setup,
  ...(isChecked ? [checker, bans, inPlace] : [NO_CHECK, []]),
];

/** @param {Box} box @param {CodeSpec} spec @param {boolean} isChecked @param {string} notebook where to turn if Python does not load */
export const runCode = (box, spec, isChecked, notebook) =>
  runIn(box, judging(spec, box.read(), isChecked), notebook, isChecked ? checked : unchecked);

/** @param {Box} box @param {string} setup @param {string} notebook */
export const runExample = (box, setup, notebook) =>
  runIn(box, ["try_out", box.read(), setup], notebook, tried);

/** @type {Headline} */
const checked = ({ status }) =>
  status === "passed" ? ["right", "Right: it passes every test."] : ["wrong", "Not yet."];
/** @type {Headline} */
const unchecked = ({ status }) => [
  "waiting",
  status === "passed" ? "It ran. It is checked when you finish." : FAILED,
];
/** @type {Headline} */
function tried({ status, printed }) {
  if (status !== "passed") return ["wrong", FAILED];
  return [
    "ran",
    printed ? "" : "It ran, and printed nothing. Add a line such as print(x) to see a value.",
  ];
}

/** @param {Box} box @param {unknown[]} task @param {string} notebook @param {Headline} headline */
async function runIn(box, task, notebook, headline) {
  const stop = button("Stop", python.stop);
  box.actions.append(stop);
  box.upgrade?.();
  box.say("waiting", "Starting…");
  const progress = el("div");
  latest.set(box, progress);
  const outcome = await python.run(task, {
    tell: (news) => box.say("waiting", news, progress),
    onLoading: loadingBarIn(progress),
  });
  stop.remove();
  if (latest.get(box) === progress) box.say(...described(outcome, headline, notebook));
  return outcome;
}

/** @param {Outcome} outcome @param {Headline} headline @param {string} notebook @returns {[string, ...import("./dom.js").Child[]]} */
function described(outcome, headline, notebook) {
  const { status, message, printed } = outcome;
  const output = printed && el("pre", {}, `Your code printed:\n${printed}`);
  if (status === "stopped") return ["unclear", message, output];
  if (status === "unavailable") {
    return [
      "unclear",
      `Python could not be loaded (${message}). Check your connection and try again, or use `,
      el("a", { href: notebook, download: "" }, "the practice notebook"),
      ".",
    ];
  }
  return [...headline(outcome), message && el("pre", {}, message), output];
}
