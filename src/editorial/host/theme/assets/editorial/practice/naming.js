// Answers whose entries have names, such as `mean = 0, variance = 1`. A name decides the place.
import { entries, sides, split, unwrapped } from "./pieces.js";
import { plain } from "./spelling.js";
import { Unclear } from "./tokens.js";

const BEFORE_A_NAME = /(?:,?\s+and\s+|[,\n]\s*|([\d)%])\s+)(?=[a-z∂][^,;=\s]*\s*=)/gi;
const DECIMAL_COMMA = /^[-−]?\d+,\d+$/;

/** @param {string} name */
const keyOf = (name) =>
  plain(name)
    .toLowerCase()
    .replace(/^the\s|[\s_()]/g, "");

/** -1 unless it is one of the names, or the start of just one, as `var` is. @param {string} label @param {string[]} names */
function placeOf(label, names) {
  const [key, keys] = [keyOf(label), names.map(keyOf)];
  if (names.includes(label)) return names.indexOf(label);
  const isShortened = /^[a-z]{3,}$/.test(key) && !keys.includes(key);
  const fitting = keys.filter((own) => (isShortened ? own.startsWith(key) : own === key));
  return fitting.length === 1 ? keys.indexOf(fitting[0]) : -1;
}

/** Each label with its value. None if the entries have no labels. @param {string} text @param {string[]} names */
function labelled(text, names) {
  const [left = "", right, more] = split(text, /=/);
  const labels = split(unwrapped(left), /,/);
  if (right && !more && labels.length > 1 && labels.every((label) => /^[a-z∂]/i.test(label))) {
    const values = entries(right);
    if (values.length !== labels.length) throw new Unclear("Does each name have one value?");
    return labels.map((label, i) => [label, values[i]]);
  }
  const pieces = split(unwrapped(text).replace(BEFORE_A_NAME, "$1;"), /;/);
  const pairs = pieces.map((piece) => split(piece, /=/));
  if (!pairs.some((pair) => pair.length > 1)) return [];
  if (pairs.length === 1 && placeOf(pairs[0][0], names) < 0) return [];
  return pairs.map(([label, ...rest]) => [label, rest.join("=")]);
}

/**
 * The text of each entry in the order of `names`, or "" for a missing one. Nothing if the entries have no labels.
 * @param {string} text as `plain` gives it @param {string[]} names
 */
export function byName(text, names) {
  const pairs = labelled(text, names);
  if (!pairs.length) return undefined;
  if (!names.length)
    throw new Unclear("Can you give the values without names, in the order of the question?");
  const values = names.map(() => "");
  for (const [label, value] of pairs) {
    const place = placeOf(label, names);
    if (place < 0) throw new Unclear(`Which value is "${label}"? Use ${names.join(", ")}.`);
    if (values[place]) throw new Unclear(`Which of the two values is ${names[place]}?`);
    values[place] = value;
  }
  return values;
}

/** What each box should hold, if `typed` is more than one box's own value. @param {string} typed @param {string[]} names */
export function spread(typed, names) {
  if (DECIMAL_COMMA.test(typed.trim())) return undefined;
  try {
    const text = plain(typed).replace(/(\w)\s*:/g, "$1=");
    const values = byName(text, names) ?? entries(sides(text).at(-1) ?? "");
    const isWhole = values.length === names.length && (text.includes("=") || /[,;]/.test(text));
    return isWhole ? values : undefined;
  } catch (error) {
    if (error instanceof Unclear) return undefined;
    throw error;
  }
}

/** The boxes as one text. A whole answer in one box stays as it was typed. @param {string[]} values @param {string[]} names */
export function joined(values, names) {
  const filled = names.map((name, i) => [name, values[i].trim()]).filter(([, value]) => value);
  /** @param {string} value */
  const standsAlone = (value) =>
    (filled.length === 1 && /[,;<>≤≥]| to | and /.test(value) && !DECIMAL_COMMA.test(value)) ||
    (value.includes("=") && spread(value, names));
  return filled
    .map(([name, value]) => (standsAlone(value) ? value : `${name} = ${value}`))
    .join("; ");
}

/** The opposite of `joined`. Any other text is spread over the boxes, or else goes in the first. @param {string} text @param {string[]} names */
export function separated(text, names) {
  const pieces = text.split("; ");
  const own = names.map(
    (name) => pieces.find((piece) => piece.startsWith(`${name} = `))?.slice(name.length + 3) ?? "",
  );
  if (joined(own, names) === text) return own;
  return spread(text, names) ?? names.map((_, i) => (i ? "" : text));
}
