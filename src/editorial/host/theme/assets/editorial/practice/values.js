// Reads numbers, shapes and matrices as people type them.
import { Unclear, evaluate } from "./expression.js";

/** @param {string} text */
function readNumber(text) {
  const [, sign, digits, percent] = text.match(/^([-+−]?)\s*([\d.,'_\s]*\d)\s*(%?)$/) ?? [];
  if (!digits) return evaluate(text);
  if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    throw new Unclear(
      `Do you mean ${digits.replace(",", "")} or ${digits.replace(",", ".")}? Type it in one of these ways.`,
    );
  }
  const [, whole, separator, fraction = ""] =
    digits.match(/^([1-9]\d{0,2}([.,'_\s])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?$/) ?? [];
  const isGrouped = whole && !/^\d+\.\d+$/.test(digits);
  const plain = isGrouped ? whole.replaceAll(separator, "") + fraction : digits;
  if (!/^\d*[.,]?\d+$/.test(plain))
    throw new Unclear(`Is "${text}" one number? Type it like 1234.5.`);
  return evaluate(sign + plain.replace(",", ".") + percent);
}

/** The pieces between separators that stand outside all brackets. @param {string} text @param {RegExp} separator */
function split(text, separator) {
  const pieces = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number("([".includes(character)) - Number(")]".includes(character));
    if (depth === 0 && separator.test(character)) pieces.push("");
    else pieces[pieces.length - 1] += character;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

/** @param {string} text */
function isWrapped(text) {
  return /^[([].*[)\]]$/s.test(text) && split(text.replace(/[)\]]/g, "$&;"), /;/).length === 1;
}

/** @param {string} text @returns {Value} */
function readList(text) {
  const inner = isWrapped(text) ? text.slice(1, -1).trim() : text;
  for (const separator of [/[;\n]/, /,/, /[x×]/, /\s/]) {
    const pieces = split(inner.replace(/\]\s*\[/g, "],["), separator);
    if (pieces.length > 1) return pieces.map(readList);
  }
  if (inner !== text) return readList(inner.replace(/,$/, ""));
  return /^[A-Za-z]\w*$/.test(text) && !/^(pi|e)$/.test(text) ? text : evaluate(text);
}

/** A list with one entry stands for that entry, so a row and a column read the same. @param {Value} value @returns {Value} */
export function squeezed(value) {
  if (!Array.isArray(value)) return value;
  return value.length === 1 ? squeezed(value[0]) : value.map(squeezed);
}

/** @param {string} text @param {boolean} isList */
export function readValue(text, isList) {
  if (!isList) return readNumber(text);
  // Spaces can separate entries, so those around an operator must go first.
  const tight = text.replace(/ *([*/^]) *| +([-+−]) +/g, "$1$2");
  return readList(tight.replace(/^(?:np\.|torch\.)?(?:array|tensor|size)(?=\()/i, ""));
}
