// Cuts a plain answer at the commas and equals signs that stand outside all brackets.
import { Unclear } from "./tokens.js";

/** @param {string} text @param {RegExp} separator one character */
export function split(text, separator) {
  const pieces = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "(") depth += 1;
    if (character === ")") depth -= 1;
    if (depth === 0 && separator.test(character)) pieces.push("");
    else pieces[pieces.length - 1] += character;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

/** Without the brackets that enclose all of it. @param {string} text @returns {string} */
export function unwrapped(text) {
  const isWrapped = /^\(.*\)$/s.test(text) && split(text.replaceAll(")", ");"), /;/).length === 1;
  return isWrapped ? unwrapped(text.slice(1, -1).trim()) : text;
}

/** The sides of `p = 1/2 = 0.5`. The last is the answer, so the others must not hide a second one. @param {string} text */
export function sides(text) {
  if (text.endsWith("=")) throw new Unclear("Is something missing at the end?");
  const found = split(text, /=/);
  const isLabel = (/** @type {string} */ side) =>
    split(side, /;|,/).length === 1 && !/[<>!]|\b(?:or|and|not)\b/i.test(side);
  if (!found.slice(0, -1).every(isLabel)) throw new Unclear("Which one value is your answer?");
  return found;
}

/** Spaces or a × separate entries only where nothing else does. @param {string} text */
export function entries(text) {
  const inner = unwrapped(text).replace(/,?\s+and\s+/gi, ", ");
  const tight = inner.replace(/ *([*/^]) *| +([-+]) +/g, "$1$2");
  const ways = [
    split(inner.replace(/,\s*\n/g, ","), /[;\n]/),
    split(inner, /,/),
    split(inner.replace(/(?:\s|(\d|\b[a-z]))(?:x|by)(?=[\s\d])/gi, "$1×"), /×/),
    split(
      tight.replaceAll(")(", (touch) => (/frac|root/.test(tight) ? touch : ") (")),
      /\s/,
    ),
  ];
  return ways.find((pieces) => pieces.length > 1) ?? ways[1];
}
