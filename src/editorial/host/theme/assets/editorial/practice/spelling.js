// Turns LaTeX, Unicode and NumPy spellings into one plain one: `λ₀²` becomes `lam_0^(2)`.

const ALPHABET =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lam mu nu xi omicron pi rho varsigma sigma tau upsilon phi chi psi omega";
/** Each small Greek letter, by its name. */
export const GREEK = new Map(
  ALPHABET.split(" ").map((name, i) => [name, String.fromCharCode(0x3b1 + i)]),
);

/** @typedef {[RegExp, string | ((match: string, ...groups: string[]) => string)]} Rule */

/** What Unicode's own normal form would lose: it makes `x²` and `x₂` both `x2`. @type {Rule[]} */
const SMALL_PRINT = [
  [/[⁰¹²³⁴-⁹⁺⁻ⁿᵀᵏᵐˣ]+/g, "^($&)"],
  [/[₀-₉ₐ-ₜᵢⱼ]+/g, "_$&"],
  [/(\d+) ?([¼-¾⅐-⅞])/g, "($1+$2)"],
  [/[¼-¾⅐-⅞]/g, "($&)"],
];

/** @type {Rule[]} */
const LATEX = [
  [
    /\\begin\{(?:[pbB]?matrix|smallmatrix|array\}\{[lcr ]+)\}(.*?)\\end\{\w+\}/gs,
    (_, cells) => `[${cells.replace(/\s+/g, " ").replaceAll("\\\\", ";").replaceAll("&", ",")}]`,
  ],
  [/\$|\\[()[\]!]|\\(?:left|right|[bB]igg?[lr]?|displaystyle|boxed)(?![a-z])/g, ""],
  [/\\[,;: ]|\\q?quad/g, " "],
  [/\\(?:text(?:rm|bf|it)?|math(?:rm|bf|it|sf)|operatorname|boldsymbol)\s*\{([^{}]*)\}/g, "$1"],
  [/\\(?:var)(epsilon|phi|theta)/g, "\\$1"],
  [/\\overline/g, "\\bar"],
  [/\\(?:wide)?(bar|hat|tilde)\s*(?:\{\s*(\\?\w+)\s*\}|(\\[a-z]+|\S))/g, "$2$3_$1"],
  [/(^|[-=,(\s])(\d+) ?\\[dt]?frac(\d\d|\{\d+\}\{\d+\})/g, "$1($2+\\frac$3)"],
  [/\\[dtc]?frac\s*(\d)\s*(\d)/g, "frac($1)($2)"],
  [/\\[dtc]frac/g, "frac"],
  [/\\sqrt\s*\[/g, "root["],
  [/\\(?:top|intercal)/g, "T"],
  [/\\[lr]?vert/g, "|"],
  [/\\in(?![a-z])/g, "="],
  [/\\leq?(?:slant)?/g, "<="],
  [/\\geq?(?:slant)?/g, ">="],
  [/\\approx/g, "="],
  [/\\cdot/g, "*"],
  [/\\times/g, "×"],
  [/\\div/g, "/"],
  [/\{,\}/g, ","],
  [/_\{\s*(\\?\w+)\s*\}/g, "_$1"],
  [/\\|`/g, ""],
];

/** @type {Rule[]} */
const SIGNS = [
  [/\b(?:np|numpy|math|torch)\./g, ""],
  [/[\u200b\u2061\u2062\ufeff]/g, ""],
  [/[\u0304\u0305]/g, "_bar"],
  [/\u0303/g, "_tilde"],
  [/\u0302/g, "_hat"],
  [/[α-ω]/g, (letter) => [...GREEK.keys()][letter.charCodeAt(0) - 0x3b1]],
  [/lambda/g, "lam"],
  [/[·⋅∙∗]/g, "*"],
  [/\*\*/g, "^"],
  [/[−–—‐]/g, "-"],
  [/[÷⁄∕]/g, "/"],
  [/√/g, "sqrt"],
  [/⊤/g, "T"],
  [/[≤⩽]/g, "<="],
  [/[≥⩾]/g, ">="],
  [/[≈≃∈~]=?|==/g, "="],
  [/[{[⟨]/g, "("],
  [/[}\]⟩]/g, ")"],
];

/** @type {Rule[]} */
const WORDS = [
  [/\b(?:is|are|equals?|about|approx(?:imately\b|\.|\b)|roughly)(?!\w)/gi, "="],
  [/(^|[^.])[.。]\s*$/, "$1"],
];

/** @param {string} text @param {Rule[]} rules */
const rewritten = (text, rules) =>
  rules.reduce((typed, [from, to]) => typed.replace(from, /** @type {string} */ (to)), text);

/** @param {string} typed */
export function plain(typed) {
  const text = rewritten(typed, SMALL_PRINT).normalize("NFKD");
  return rewritten(text, [...LATEX, ...SIGNS, ...WORDS]).trim();
}
