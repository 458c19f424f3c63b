// Reads a whole answer as people type it: a formula, a number, a shape, a range or a matrix.
import { evaluate } from "./evaluate.js";
import { parse } from "./expression.js";
import { byName } from "./naming.js";
import { entries, sides, split, unwrapped } from "./pieces.js";
import { plain } from "./spelling.js";
import { Unclear } from "./tokens.js";

const LONGEST = 1000;
const TRANSPOSED = /^(\(.*\))\s*(?:\^\s*(?:T|\(T\))|\.T|['′])$/is;
const HALF_OPEN = /^[^[\]()]*(?:\[[^[\]()]*\)|\([^[\]()]*\])[^[\]()]*$/;
const BATCH = /\b(?:batch(?:[ _]?size)?|bs|n_samples)\b/gi;

/** Digits with a decimal comma or with groups, in the form 1234.5. @param {string} text */
function ungrouped(text) {
  if (/^[\d,]+,\d+\s*[a-z]+$/i.test(text))
    throw new Unclear("Can you type the number alone, with no word after it?");
  const [, sign, digits, percent] = text.match(/^([-+]?)\s*([\d.,'_\s]*\d)\s*(%?)$/) ?? [];
  if (!digits) return text;
  if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    throw new Unclear(
      `Do you mean ${digits.replace(",", "")} or ${digits.replace(",", ".")}? Type it in one of these ways.`,
    );
  }
  const [, whole, separator, fraction = ""] =
    digits.match(/^([1-9]\d{0,2}([.,'_\s])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?$/) ?? [];
  const isGrouped = whole && !/^\d+\.\d+$/.test(digits);
  const bare = isGrouped ? whole.replaceAll(separator, "") + fraction : digits;
  if (!/^\d*[.,]?\d+$/.test(bare))
    throw new Unclear(`Is "${text}" one number? Type it like 1234.5.`);
  return sign + bare.replace(",", ".") + percent;
}

/** Whether the tree is a decimal that `exact` gives when it is rounded or cut off. @param {Tree} tree @param {number} exact @returns {boolean} */
export function isRounding(tree, exact) {
  if (tree.kind === "negative") return isRounding(tree.operand, -exact);
  if (tree.kind === "percent") return isRounding(tree.operand, exact * 100);
  const [, decimals] = (tree.kind === "number" && tree.digits.match(/\.(\d+)$/)) || [];
  return Boolean(decimals) && Math.abs(evaluate(tree) - exact) < 0.99 / 10 ** decimals.length;
}

/** Of `2/3 = 0.667`, the exact side counts. @param {string} text @param {string[]} letters */
function readNumber(text, letters) {
  const [last = "", before = ""] = sides(text).reverse();
  if (/[,;]\s|;/.test(last)) throw new Unclear("Which one value is your answer?");
  const tree = parse(ungrouped(unwrapped(last)), letters);
  try {
    const exact = parse(before, []);
    return !before.includes(".") && isRounding(tree, evaluate(exact)) ? exact : tree;
  } catch (error) {
    if (error instanceof Unclear) return tree; // the side before is only a label
    throw error;
  }
}

/** @param {Tree[]} trees @returns {Tree} */
const list = (trees) => ({ kind: "list", entries: trees });

/** A row and a column read the same, so only a matrix changes. @param {Tree} tree */
function transposed(tree) {
  const rows = tree.kind === "list" ? tree.entries : [];
  const cells = rows.map((row) => (row.kind === "list" ? row.entries : []));
  if (cells.some((row) => row.length !== cells[0].length))
    throw new Unclear("Do all the rows have the same length?");
  return cells[0]?.length ? list(cells[0].map((_, j) => list(cells.map((row) => row[j])))) : tree;
}

/** @param {string} text @param {number} axes how many the answer has @param {string[]} letters @returns {Tree} */
function readList(text, axes, letters) {
  const inner = unwrapped(text);
  const [, upright] = inner.match(TRANSPOSED) ?? [];
  if (upright) return transposed(readList(upright, axes, letters));
  const isList = axes > 0 || (inner !== text && split(inner, /[,;]/).length > 1);
  const pieces = isList ? entries(inner) : [inner];
  if (pieces.length > 1) return list(pieces.map((piece) => readList(piece, axes - 1, letters)));
  return readNumber(pieces[0] ?? "", letters);
}

/** The two ends of `-1 <= x <= 1` or `-1 to 1` as a pair, and any other text as it is. @param {string} text */
function rangeAsPair(text) {
  if (/[<>](?!=)/.test(text))
    throw new Unclear("Are the ends part of the range? Write it like 2 <= x <= 3, or [2, 3].");
  return text
    .replace(/^([^<>=]+)<=[^<>=]+<=([^<>=]+)$/, "$1; $2")
    .replace(/^([^<>=]+)>=[^<>=]+>=([^<>=]+)$/, "$2; $1")
    .replace(/^(.*=)?\s*between\s(.+)\sand\s(.+)$/i, "$1($2; $3)")
    .replace(/^(.*=)?\s*(?:from\s)?(.+)\sto\s(.+)$/i, "$1($2; $3)");
}

/** A list with one entry stands for that entry, so a row and a column are the same. @param {Value} value @returns {Value} */
export function squeezed(value) {
  if (!Array.isArray(value)) return value;
  return value.length === 1 ? squeezed(value[0]) : value.map(squeezed);
}

/** @param {Value} value @returns {number} */
const axesOf = (value) => (Array.isArray(value) ? 1 + axesOf(value[0]) : 0);
/** @param {Value} value @returns {string[]} */
const lettersOf = (value) =>
  Array.isArray(value) ? value.flatMap(lettersOf) : typeof value === "string" ? [value] : [];

/** @param {NumberSpec} spec @param {string} typed */
function readValue({ answer, names = [] }, typed) {
  const wanted = squeezed(answer);
  const [axes, letters] = [axesOf(wanted), lettersOf(wanted)];
  let text = typed.replace(/\b([a-z]\w*)\s*:/gi, "$1=");
  text = text.replace(/\b(?:array|tensor|size|matrix)(?=\()/gi, "");
  if (!Array.isArray(wanted))
    return readNumber(Array.isArray(answer) ? text.replace(/,\s*\)$/, ")") : text, letters);
  if (/^[BN]$/i.test(`${wanted[0]}`)) text = text.replace(BATCH, letters[0]);
  if (wanted.length === 2 && axes === 1) text = rangeAsPair(text);
  const values = byName(text, names);
  if (!values) return readList(sides(text).at(-1) ?? "", axes, letters);
  if (values.includes("")) throw new Unclear(`What is ${names[values.indexOf("")]}?`);
  return list(values.map((value) => readList(value, axes - 1, letters)));
}

/** Throws `Unclear` if there is not just one way to read it. @param {NumberSpec | FormulaSpec} spec @param {string} typed @returns {Tree} */
export function readAnswer(spec, typed) {
  if (typed.length > LONGEST) throw new Unclear(`Can you write it in under ${LONGEST} characters?`);
  if (HALF_OPEN.test(typed)) throw new Unclear("Do the two brackets match?");
  const text = plain(typed);
  if (!text) throw new Unclear("What is your answer?");
  if (spec.mode === "number") return readValue(spec, text);
  return parse(sides(text).at(-1) ?? "", spec.variables, Object.keys(spec.constants));
}
