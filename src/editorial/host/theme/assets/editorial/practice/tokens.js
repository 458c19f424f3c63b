// Cuts a plain formula into numbers, signs and known names.
import { CONSTANTS, FUNCTIONS } from "./evaluate.js";

/** A question for the reader, when what they typed cannot be read in just one way. */
export class Unclear extends Error {}

const NUMBER_OR_SIGN = /^(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[-+*/^()|%])/i;
const BUILT_IN = [...Object.keys(FUNCTIONS), ...Object.keys(CONSTANTS), "frac", "root"];
const FUNCTION_LETTERS = ["sigma", "phi", "f", "g"];

/** A statement writes σ(z) where its answer has the variable `sigma`. @param {string} text @param {string[]} variables */
function withoutArguments(text, variables) {
  const letters = FUNCTION_LETTERS.filter((name) => variables.includes(name));
  return letters.reduce((rest, name) => {
    const called = `${name === "sigma" ? "sigm(?:a|oid)" : name}(\\^\\d|\\^\\(\\d\\))?`;
    const [, , argument] = rest.match(new RegExp(`${called}\\(\\s*([t-z])\\s*\\)`)) ?? [];
    if (!argument || variables.some((known) => known.toLowerCase() === argument)) return rest;
    return rest.replace(new RegExp(`${called}\\(\\s*${argument}\\s*\\)`, "g"), `${name}$1 `);
  }, text);
}

/** Each way to type each name, longest first. A statement's α_t is the variable `alpha`. @param {string[]} variables */
function spellingsOf(variables) {
  const indices = ["t", "n", "i"].filter((index) => !variables.includes(index));
  return [
    ...[...variables, ...BUILT_IN].flatMap((name) => [
      [name, name],
      [name.replaceAll("_", ""), name],
      [name.replace("lambda", "lam"), name],
    ]),
    ...variables.flatMap((name) => indices.map((index) => [`${name}_${index}`, name])),
  ].sort(([a], [b]) => b.length - a.length);
}

/** Names may touch, as in `2xy`, so the longest known one is taken. @param {string} rest @param {string[][]} spellings */
function nameAtStart(rest, spellings) {
  const fitting = spellings.filter(([typed]) => rest.toLowerCase().startsWith(typed.toLowerCase()));
  const inItsCase = fitting.find(
    ([typed]) => typed.length === fitting[0][0].length && rest.startsWith(typed),
  );
  return inItsCase ?? fitting[0] ?? [];
}

/** The constants are read but never suggested, since one may be the answer. @param {string} text @param {string[]} variables @param {string[]} constants */
export function tokens(text, variables, constants) {
  const spellings = spellingsOf([...variables, ...constants]);
  const found = [];
  let rest = withoutArguments(text, variables).replaceAll("×", "*");
  let word = rest;
  while (rest.trim()) {
    if (/^\W/.test(rest)) word = rest = rest.trimStart();
    const [sign] = rest.match(NUMBER_OR_SIGN) ?? [];
    const [typed, token] = sign ? [sign, sign] : nameAtStart(rest, spellings);
    if (!typed) {
      const allowed = variables.length ? ` Write it with ${variables.join(", ")}.` : "";
      throw new Unclear(`What does "${word.match(/^\w+|./su)?.[0]}" mean here?${allowed}`);
    }
    found.push(token);
    rest = rest.slice(typed.length);
    if (sign) word = rest;
  }
  return found;
}
