// The value of a tree that `expression.js` has read.

/** A result this small beside its inputs is rounding noise, as in 0.1 + 0.2 - 0.3. @param {number} result @param {number} input */
const orZero = (result, input) => (Math.abs(result) < 1e-15 * Math.abs(input) ? 0 : result);

/** @type {Record<string, (x: number) => number>} */
export const FUNCTIONS = {
  exp: Math.exp,
  log: Math.log,
  ln: Math.log,
  log_e: Math.log,
  log_2: Math.log2,
  log_10: Math.log10,
  sqrt: Math.sqrt,
  abs: Math.abs,
  sin: (x) => orZero(Math.sin(x), x),
  cos: (x) => orZero(Math.cos(x), x),
  tan: (x) => orZero(Math.tan(x), x),
  sinh: Math.sinh,
  cosh: Math.cosh,
  tanh: Math.tanh,
  sec: (x) => 1 / Math.cos(x),
  sech: (x) => 1 / Math.cosh(x),
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
};

/** @type {Record<Operator, (a: number, b: number) => number>} */
const OPERATORS = {
  "+": (a, b) => orZero(a + b, a),
  "-": (a, b) => orZero(a - b, a),
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
};

/** @type {Record<string, number>} */
export const CONSTANTS = { pi: Math.PI, e: Math.E };

/** NaN for a list, or for a name that has no value. @param {Tree} tree @param {Record<string, number>} [variables] @returns {number} */
export function evaluate(tree, variables = {}) {
  /** @param {Tree} branch */
  const of = (branch) => evaluate(branch, variables);
  switch (tree.kind) {
    case "number":
      return Number(tree.digits);
    case "name":
      return variables[tree.name] ?? CONSTANTS[tree.name] ?? NaN;
    case "negative":
      return -of(tree.operand);
    case "percent":
      return of(tree.operand) / 100;
    case "call":
      return FUNCTIONS[tree.name](of(tree.operand));
    case "operation":
      return OPERATORS[tree.operator](of(tree.left), of(tree.right));
    case "list":
      return NaN;
  }
}
