// Reads a formula as people type it, and works out its value. Nothing is passed to `eval`.

/** A question for the reader, when what they typed cannot be read in just one way. */
export class Unclear extends Error {}

/** @type {Record<string, (x: number) => number>} */
const FUNCTIONS = {
  exp: Math.exp,
  log: Math.log,
  ln: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  sqrt: Math.sqrt,
  abs: Math.abs,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  sinh: Math.sinh,
  cosh: Math.cosh,
  tanh: Math.tanh,
  sec: (x) => 1 / Math.cos(x),
  sech: (x) => 1 / Math.cosh(x),
};
/** @type {[RegExp, string][]} */
const SPELLINGS = [
  [/\$|\\left|\\right|\\[,;! ]|\b(?:np|numpy|math|torch)\./g, ""],
  [/_\{(\w+)\}/g, "_$1"],
  [/\\cdot|\\times|[×·⋅]/g, "*"],
  [/\*\*/g, "^"],
  [/[−–]/g, "-"],
  [/÷/g, "/"],
  [/²/g, "^2"],
  [/³/g, "^3"],
  [/√/g, " sqrt "],
  [/\\?lambda|λ/g, "lam"],
  [/\\[dt]frac/g, " frac"],
  [/\\/g, " "],
  [/[{[]/g, "("],
  [/[}\]]/g, ")"],
];
/** @type {Record<string, string>} */
const GREEK = {
  α: "alpha",
  β: "beta",
  γ: "gamma",
  δ: "delta",
  ε: "epsilon",
  η: "eta",
  θ: "theta",
  μ: "mu",
  π: "pi",
  ρ: "rho",
  σ: "sigma",
  τ: "tau",
  ω: "omega",
};

/** Names may touch, as in `2xy`, so the longest known one is taken each time. @param {string} text @param {string[]} variables */
function tokens(text, variables) {
  let rest = SPELLINGS.reduce((typed, [from, to]) => typed.replace(from, to), text).replace(
    /[α-ω]/g,
    (letter) => GREEK[letter] ?? letter,
  );
  const names = [...variables, ...Object.keys(FUNCTIONS), "frac", "pi", "e"];
  const spellings = names
    .flatMap((name) => [
      [name, name],
      [name.replaceAll("_", ""), name],
    ])
    .sort(([a], [b]) => b.length - a.length);
  const found = [];
  while ((rest = rest.trimStart())) {
    const [plain] = rest.match(/^(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[-+*/^()|%])/i) ?? [];
    const fitting = spellings.filter(([typed]) =>
      rest.toLowerCase().startsWith(typed.toLowerCase()),
    );
    const inItsCase = fitting.find(
      ([typed]) => typed.length === fitting[0][0].length && rest.startsWith(typed),
    );
    const [typed, token] = plain ? [plain, plain] : (inItsCase ?? fitting[0] ?? []);
    if (!typed) {
      const allowed = variables.length ? ` Write it with ${variables.join(", ")}.` : "";
      throw new Unclear(`What does "${rest.match(/^\w+|./s)?.[0]}" mean here?${allowed}`);
    }
    found.push(token);
    rest = rest.slice(typed.length);
  }
  return found;
}

/** @param {string} text @param {Map<string, number>} variables */
export function evaluate(text, variables = new Map()) {
  const waiting = tokens(text, [...variables.keys()]);
  const values = new Map([["pi", Math.PI], ["e", Math.E], ...variables]);
  let inBars = false;
  /** @param {string} token */
  const take = (token) => waiting[0] === token && waiting.shift();
  const isTouching = () => /^[\w.(]/.test(waiting[0] ?? "") || (waiting[0] === "|" && !inBars);
  const isNumberNext = () => /^[\d.]/.test(waiting[0] ?? "");

  /** @returns {number} */
  function sum() {
    let value = product();
    while (waiting[0] === "+" || waiting[0] === "-") value += product();
    return value;
  }

  function product() {
    let value = signed();
    for (;;) {
      if (take("*")) value *= signed();
      else if (take("/")) {
        value /= signed();
        if (isTouching())
          throw new Unclear(
            "How much is under the division line? Add brackets or a *, as in 1/(2*x) or (1/2)*x.",
          );
      } else if (isNumberNext())
        throw new Unclear("Is a sign such as * or ^ missing before a number?");
      else if (isTouching()) value *= power();
      else return value;
    }
  }

  /** @returns {number} */
  function signed() {
    if (take("-")) return -signed();
    return take("+") ? signed() : power();
  }

  function power() {
    const base = atom() / (take("%") ? 100 : 1);
    return take("^") ? base ** signed() : base;
  }

  /** @returns {number} */
  function atom() {
    if (isNumberNext()) return Number(waiting.shift());
    const token = waiting.shift() ?? "";
    if (values.has(token)) return Number(values.get(token));
    if (token === "frac") return atom() / atom();
    if (Object.hasOwn(FUNCTIONS, token)) return call(token);
    if (token !== "(" && token !== "|")
      throw new Unclear(
        token ? `Is something missing before "${token}"?` : "Is something missing at the end?",
      );
    const outer = inBars;
    inBars = token === "|";
    const value = sum();
    if (!take(inBars ? "|" : ")")) throw new Unclear("Is a bracket still open?");
    inBars = outer;
    return token === "|" ? Math.abs(value) : value;
  }

  /** @param {string} name */
  function call(name) {
    const exponent = take("^") ? atom() : 1;
    const isBare = waiting[0] !== "(";
    const value = FUNCTIONS[name](atom()) ** exponent;
    if (isBare && (isTouching() || waiting[0] === "^"))
      throw new Unclear(`What does ${name} apply to? Put that in brackets.`);
    return value;
  }

  const value = sum();
  if (waiting.length) throw new Unclear(`Is the "${waiting[0]}" in the right place?`);
  return value;
}
