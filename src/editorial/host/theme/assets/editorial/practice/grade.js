// The verdict on a choice, a number or a formula.
import { evaluate } from "./evaluate.js";
import { Unclear } from "./tokens.js";
import { isRounding, readAnswer, squeezed } from "./values.js";

/** @type {Verdict} */
const RIGHT = { status: "right", message: "Right." };
/** @type {Verdict} */
const WRONG = { status: "wrong", message: "Not yet." };

/** Each entry with the one that it should equal. Nothing if the shapes differ. @param {Tree} tree @param {Value} wanted @returns {[Tree, number | string][] | undefined} */
function paired(tree, wanted) {
  if (!Array.isArray(wanted)) return tree.kind === "list" ? undefined : [[tree, wanted]];
  if (tree.kind !== "list" || tree.entries.length !== wanted.length) return undefined;
  const rows = tree.entries.map((entry, i) => paired(entry, wanted[i]));
  return rows.every((row) => row !== undefined) ? rows.flat() : undefined;
}

/** @param {Tree} tree @param {number | string} wanted @param {NumberSpec} spec */
function agrees(tree, wanted, { absolute, relative }) {
  if (typeof wanted === "string") return tree.kind === "name" && tree.name === wanted;
  const found = evaluate(tree);
  const noise = Number.isSafeInteger(found) && Number.isSafeInteger(wanted) ? 0 : 1e-13;
  return Math.abs(found - wanted) <= absolute + (relative + noise) * Math.abs(wanted);
}

/** @param {Tree} tree @param {number | string} wanted */
const isClose = (tree, wanted) =>
  typeof wanted === "number" &&
  isRounding(tree, wanted) &&
  Math.abs(evaluate(tree) - wanted) <= 0.05 * Math.abs(wanted);

/** @param {NumberSpec} spec @param {Tree} tree @returns {Verdict} */
function gradeNumber(spec, tree) {
  /** @param {Value} answer */
  const faults = (answer) =>
    paired(tree, squeezed(answer))?.filter(([entry, wanted]) => !agrees(entry, wanted, spec));
  const found = faults(spec.answer);
  if (found?.length === 0) return RIGHT;
  const usual = spec.wrong?.find(({ answer }) => faults(answer)?.length === 0);
  if (usual) return { ...WRONG, reply: usual.label };
  // The right number of entries is often half of the answer, so it is not told.
  if (!found) throw new Unclear("Is an entry missing, or is there one too many?");
  if (!found.every(([entry, wanted]) => isClose(entry, wanted))) return WRONG;
  return { ...WRONG, message: "Close, but not as precise as the question asks." };
}

/** @param {FormulaSpec} spec @param {Tree} tree */
function gradeFormula({ variables, constants, samples }, tree) {
  // Where the formula is zero, its sample is rounding noise. The middle sample tells how much.
  const sizes = samples.map((sample) => Math.abs(sample[variables.length])).sort((a, b) => a - b);
  const noise = 1e-12 * sizes[Math.floor((sizes.length - 1) / 2)];
  const isRight = samples.every((sample) => {
    const drawn = Object.fromEntries(variables.map((name, i) => [name, sample[i]]));
    const [found, wanted] = [evaluate(tree, { ...constants, ...drawn }), sample[variables.length]];
    return Math.abs(found - wanted) <= noise + 1e-7 * Math.abs(wanted);
  });
  return isRight ? RIGHT : WRONG;
}

/** @param {Spec} spec @param {string} typed @returns {Verdict} */
export function grade(spec, typed) {
  try {
    if (spec.mode === "number") return gradeNumber(spec, readAnswer(spec, typed));
    if (spec.mode === "formula") return gradeFormula(spec, readAnswer(spec, typed));
    if (!typed) throw new Unclear("Which option do you choose?");
    return spec.mode === "choice" && typed === spec.answer ? RIGHT : { ...WRONG, reply: typed };
  } catch (error) {
    if (error instanceof Unclear) return { status: "unclear", message: error.message };
    throw error;
  }
}
