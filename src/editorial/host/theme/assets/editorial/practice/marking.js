// Decides what an answer that was handed in is worth. It neither draws nor stores.
import { grade } from "./grade.js";
import { isUntouched } from "./running.js";

/** @param {Spec} spec @param {boolean} isRight @returns {Score} */
export const machineScore = ({ points }, isRight) => ({
  points: isRight ? points : 0,
  of: points,
  by: "machine",
  ticks: [],
});

/** @param {Spec} spec @param {Answer} [answer] */
export function isBlank(spec, answer) {
  const { text = "", reasoning = "" } = answer ?? {};
  return !reasoning.trim() && (spec.mode === "code" ? isUntouched(spec, text) : !text.trim());
}

/** @param {Spec} spec @param {boolean} hasChecklist */
export const isSelfMarked = (spec, hasChecklist) =>
  spec.mode === "self" || spec.graded === "score" || (hasChecklist && spec.graded === "reasoning");

/** The verdict on a choice, a number or a formula. @param {Spec} spec @param {Answer} [answer] */
export function verdictOn(spec, answer) {
  if (["choice", "number", "formula"].includes(spec.mode)) return grade(spec, answer?.text ?? "");
}

/** Nothing if the score needs a run of Python, the notebook, or the reader. @param {Spec} spec @param {Answer | undefined} answer @param {boolean} hasChecklist @returns {Score | undefined} */
export function immediateScore(spec, answer, hasChecklist) {
  if (isBlank(spec, answer)) return { points: 0, of: spec.points, by: "blank", ticks: [] };
  const status = verdictOn(spec, answer)?.status ?? "unclear";
  if (status !== "unclear" && !isSelfMarked(spec, hasChecklist))
    return machineScore(spec, status === "right");
}

/** What the notebook's last cell printed, by part. Nothing if the text is not that. @param {string} text @returns {Map<string, unknown> | undefined} */
export function notebookResults(text) {
  try {
    return new Map(
      Object.entries(JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1))),
    );
  } catch {
    return undefined;
  }
}
