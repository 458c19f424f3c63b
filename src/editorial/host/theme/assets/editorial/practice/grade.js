// The verdict on a choice, a number or a formula.
import { Unclear, evaluate } from "./expression.js";
import { readValue, squeezed } from "./values.js";

const LONGEST = 1000;

/** @param {Value} found @param {Value} wanted @param {number} absolute @param {number} relative @returns {boolean} */
function agrees(found, wanted, absolute, relative) {
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(found) &&
      found.length === wanted.length &&
      wanted.every((entry, i) => agrees(found[i], entry, absolute, relative))
    );
  }
  if (typeof wanted === "string") return String(found).toLowerCase() === wanted.toLowerCase();
  return (
    typeof found === "number" && Math.abs(found - wanted) <= absolute + relative * Math.abs(wanted)
  );
}

/** @param {Spec} spec @param {string} text */
function isRight(spec, text) {
  if (spec.mode === "formula") {
    return spec.samples.every((sample) => {
      const variables = new Map(Object.entries(spec.constants));
      spec.variables.forEach((name, i) => variables.set(name, sample[i]));
      return agrees(evaluate(text, variables), sample[spec.variables.length], 1e-11, 1e-7);
    });
  }
  if (spec.mode === "number") {
    const found = readValue(text, Array.isArray(spec.answer));
    return agrees(found, squeezed(spec.answer), spec.absolute + 1e-15, spec.relative + 1e-12);
  }
  return spec.mode === "choice" && text === spec.answer;
}

/** @param {Spec} spec @param {string} typed @returns {Verdict} */
export function grade(spec, typed) {
  const text = typed.slice(typed.lastIndexOf("=") + 1).trim();
  try {
    if (!text)
      throw new Unclear(
        spec.mode === "choice" ? "Which option do you choose?" : "What is your answer?",
      );
    if (text.length > LONGEST)
      throw new Unclear(`Can you write it in under ${LONGEST} characters?`);
    if (isRight(spec, text)) return { status: "right", message: "Right." };
  } catch (error) {
    if (error instanceof Unclear) return { status: "unclear", message: error.message };
    throw error;
  }
  const isClose =
    spec.mode === "number" &&
    /\d[.,]\d/.test(text) &&
    isRight({ ...spec, relative: spec.relative + 0.01 }, text);
  return {
    status: "wrong",
    message: isClose ? "Close, but not as precise as the question asks." : "Not yet.",
  };
}
