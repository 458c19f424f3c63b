// Reads one plain formula into a tree. Nothing is passed to `eval`.
import { CONSTANTS, FUNCTIONS } from "./evaluate.js";
import { Unclear, tokens } from "./tokens.js";

/** @param {Tree} left @param {Operator} operator @param {Tree} right @returns {Tree} */
const operation = (left, operator, right) => ({ kind: "operation", operator, left, right });

class Parser {
  inBars = false;

  /** @param {string} text @param {string[]} variables @param {string[]} constants */
  constructor(text, variables, constants) {
    this.waiting = tokens(text, variables, constants);
    this.names = [...variables, ...constants, ...Object.keys(CONSTANTS)];
  }

  /** @param {string} token */
  take = (token) => this.waiting[0] === token && this.waiting.shift();
  /** @param {RegExp} start */
  sees = (start) => start.test(this.waiting[0] ?? "");
  seesNumber = () => this.sees(/^[\d.]/);
  seesFactor = () => this.sees(this.inBars ? /^[\w.(]/ : /^[\w.(|]/);

  /** @returns {Tree} */
  sum() {
    let tree = this.product();
    while (this.sees(/^[-+]/))
      tree = operation(tree, this.waiting.shift() === "+" ? "+" : "-", this.product());
    return tree;
  }

  product() {
    let tree = this.signed();
    for (;;) {
      if (this.take("*")) tree = operation(tree, "*", this.signed());
      else if (this.take("/")) tree = operation(tree, "/", this.denominator());
      else if (this.seesNumber())
        throw new Unclear("Is a sign such as * or ^ missing before a number?");
      else if (this.seesFactor()) tree = operation(tree, "*", this.power());
      else return tree;
    }
  }

  denominator() {
    const tree = this.signed();
    if (!this.seesFactor()) return tree;
    throw new Unclear(
      "How much is under the division line? Add brackets or a *, as in 1/(2*x) or (1/2)*x.",
    );
  }

  /** @returns {Tree} */
  signed() {
    if (this.take("-")) return { kind: "negative", operand: this.signed() };
    if (this.take("+") && this.sees(/^[-+]/)) throw new Unclear("Which sign do you mean?");
    return this.power();
  }

  /** @returns {Tree} */
  power() {
    const operand = this.atom();
    /** @type {Tree} */
    const base = this.take("%") ? { kind: "percent", operand } : operand;
    return this.take("^") ? operation(base, "^", this.signed()) : base;
  }

  /** @returns {Tree} */
  atom() {
    const isNumber = this.seesNumber();
    const token = this.waiting.shift();
    if (!token) throw new Unclear("Is something missing at the end?");
    if (isNumber) return { kind: "number", digits: token };
    if (this.names.includes(token)) return { kind: "name", name: token };
    if (Object.hasOwn(FUNCTIONS, token)) return this.call(token);
    if (token === "frac") return operation(this.atom(), "/", this.atom());
    if (token === "root") return this.root();
    if (token === "(") return this.enclosed(")");
    if (token === "|") return { kind: "call", name: "abs", operand: this.enclosed("|") };
    throw new Unclear(`Is something missing before "${token}"?`);
  }

  root() {
    const exponent = operation({ kind: "number", digits: "1" }, "/", this.atom());
    return operation(this.atom(), "^", exponent);
  }

  /** @param {string} closer */
  enclosed(closer) {
    const outer = this.inBars;
    this.inBars = closer === "|";
    const tree = this.sum();
    if (!this.take(closer)) throw new Unclear("Is a bracket still open?");
    this.inBars = outer;
    return tree;
  }

  /** @param {string} name @returns {Tree} */
  call(name) {
    const exponent = this.take("^") && this.atom();
    if (exponent && exponent.kind === "negative")
      throw new Unclear(`Is that the inverse of ${name}, or 1/${name}? Write it in another way.`);
    const isBare = !this.sees(/^[(|]/);
    /** @type {Tree} */
    const tree = { kind: "call", name, operand: this.atom() };
    if (isBare && (this.seesFactor() || this.sees(/^\^/)))
      throw new Unclear(`What does ${name} apply to? Put that in brackets.`);
    return exponent ? operation(tree, "^", exponent) : tree;
  }
}

/** @param {string} text as `plain` gives it @param {string[]} variables @param {string[]} constants */
export function parse(text, variables, constants = []) {
  const parser = new Parser(text, variables, constants);
  const tree = parser.sum();
  if (parser.waiting.length) throw new Unclear(`Is the "${parser.waiting[0]}" in the right place?`);
  return tree;
}
