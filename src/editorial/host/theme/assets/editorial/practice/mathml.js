// Draws a tree as maths, with the brackets that show how it was read.
import { GREEK } from "./spelling.js";

/** @type {Record<string, string>} */
const ACCENTS = { hat: "^", bar: "¯", tilde: "~" };
/** How tightly each thing binds. A fraction's own line holds it together. */
const BINDING = { "+": 1, "-": 1, negative: 2, "*": 2, "/": 3, percent: 3, "^": 3, call: 3 };

/** @param {string} tag @param {(Element | string)[]} children */
function m(tag, ...children) {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  element.append(...children);
  return element;
}

/** @param {Element} inner */
function bracketed(inner, [left, right] = "()") {
  const fences = [m("mo", left), m("mo", right)];
  const isTall = inner.matches("mfrac, mtable") || inner.querySelector("mfrac, mtable");
  // Around one line of text, a bracket that may stretch is loose in Chromium.
  if (!isTall) for (const fence of fences) fence.setAttribute("stretchy", "false");
  return m("mrow", fences[0], inner, fences[1]);
}

/** @param {string} word */
const symbol = (word) => m(/^\d/.test(word) ? "mn" : "mi", GREEK.get(word) ?? word);

/** `alpha_bar_t` is a letter, an accent and a subscript. @param {string} name */
function drawnName(name) {
  const [stem, ...rest] = name.replace("lambda", "lam").split("_");
  let base = symbol(stem);
  if (Object.hasOwn(ACCENTS, rest[0])) {
    base = m("mover", base, m("mo", ACCENTS[rest[0]]));
    base.setAttribute("accent", "true");
    rest.shift();
  }
  return rest.length ? m("msub", base, m("mrow", ...rest.map(symbol))) : base;
}

/** @param {string} digits */
function drawnNumber(digits) {
  const [mantissa, exponent] = digits.split(/e\+?/i);
  if (!exponent) return m("mn", digits);
  const power = m("msup", m("mn", "10"), m("mn", exponent.replace("-", "−")));
  return m("mrow", m("mn", mantissa), m("mo", "×"), power);
}

/** @param {Tree} tree */
function bindingOf(tree) {
  if (tree.kind === "operation") return BINDING[tree.operator];
  if (tree.kind === "number") return /e/i.test(tree.digits) ? BINDING["*"] : Infinity;
  return tree.kind === "name" || tree.kind === "list" ? Infinity : BINDING[tree.kind];
}

/** In brackets, unless it binds more tightly than `binding`. @param {Tree} tree @param {number} binding */
const above = (tree, binding) => (bindingOf(tree) > binding ? drawn(tree) : bracketed(drawn(tree)));

/** @param {Tree} left @param {Operator} operator @param {Tree} right */
function drawnOperation(left, operator, right) {
  if (operator === "/") return m("mfrac", drawn(left), drawn(right));
  if (operator === "^") {
    const base = left.kind === "call" && left.name !== "sqrt" ? drawn(left) : above(left, 3);
    return m("msup", base, drawn(right));
  }
  const sign = m("mo", { "+": "+", "-": "−", "*": "⋅" }[operator]);
  const second = above(right, right.kind === "negative" ? BINDING.negative : 1);
  return m("mrow", above(left, BINDING[operator] - 1), sign, second);
}

/** @param {string} name @param {Element} operand */
function drawnCall(name, operand) {
  if (name === "sqrt") return m("msqrt", operand);
  if (name === "abs") return bracketed(operand, "||");
  return m("mrow", drawnName(name), bracketed(operand));
}

/** @param {Element[]} items */
const withCommas = (items) => m("mrow", ...items.flatMap((item) => [m("mo", ","), item]).slice(1));

/** @param {Tree[]} entries */
function drawnList(entries) {
  if (!entries.every((row) => row.kind === "list")) return withCommas(entries.map(drawn));
  const rows = entries.map((row) => m("mtr", ...row.entries.map((cell) => m("mtd", drawn(cell)))));
  return m("mtable", ...rows);
}

/** @param {Tree} tree @returns {Element} */
function drawn(tree) {
  switch (tree.kind) {
    case "number":
      return drawnNumber(tree.digits);
    case "name":
      return drawnName(tree.name);
    case "negative":
      return m("mrow", m("mo", "−"), above(tree.operand, BINDING.negative));
    case "percent":
      return m("mrow", above(tree.operand, BINDING.percent), m("mo", "%"));
    case "call":
      return drawnCall(tree.name, drawn(tree.operand));
    case "operation":
      return drawnOperation(tree.left, tree.operator, tree.right);
    case "list":
      return bracketed(drawnList(tree.entries));
  }
}

/** With `names`, each entry of a list is shown under its name. @param {Tree} tree @param {string[]} [names] */
export function asMaths(tree, names) {
  const isNamed = tree.kind === "list" && tree.entries.length === names?.length;
  const equations =
    isNamed &&
    tree.entries.map((entry, i) => m("mrow", drawnName(names[i]), m("mo", "="), drawn(entry)));
  const math = m("math", equations ? withCommas(equations) : drawn(tree));
  math.setAttribute("displaystyle", "true");
  return math;
}
