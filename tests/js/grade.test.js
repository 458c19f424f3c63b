// Answers as people type them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { grade } from "../../src/editorial/host/theme/assets/editorial/practice/grade.js";
import {
  joined,
  separated,
  spread,
} from "../../src/editorial/host/theme/assets/editorial/practice/naming.js";

const tex = String.raw;
const number = (answer, more) => ({ mode: "number", answer, absolute: 0, relative: 0, ...more });
function formula(variables, value, constants = {}) {
  const points = [0.3, 0.8, 0.55].map((x) => variables.map((_, i) => x / (i + 1)));
  const samples = points.map((point) => [...point, Number(value(...point).toPrecision(10))]);
  return { mode: "formula", variables, constants, samples };
}
const TERMS = ["F_2", "F_3", "F_4", "F_5"];
const GOLDEN = (1 + Math.sqrt(5)) / 2;

/** A part, then its right answers, its wrong ones, and those that get a question. */
// prettier-ignore
const CASES = {
  "a half": [
    number(0.5),
    ["0.5", ".5", "1/2", "5e-1", "50%", "50\u00a0%", "0,5", " +0.50 ", "p = 2^-1", "0,500", "0.5.", "½", "０．５",
      tex`$\frac12$`, tex`\boxed{\dfrac{1}{2}}`, "The answer is 1/2.", "Answer: 0.5", "2⁻¹", "P(A, B) = 1/2", tex`50\%`],
    ["5", "0.501", "-0.5", "1/0", "0/0", "1½", "1/2 = 0.7"],
    ["", "half", "1 2", "0.5...", "(1", "0,5,", "1,500", "constructor", "(".repeat(999), "(".repeat(5000), "x =", "=",
      "x = 3 or x = 0.5", "a = 1, b = 0.5", "x >= 0.5", "x != 0.5", "x ≠ 0.5", "0.5, 1", "1:0.5", "it is not 0.5", "±0.5", "+-0.5"],
  ],
  mixed: [number(-2.5), ["-2½", tex`-2\frac12`, tex`x = -2\frac{1}{2}`], ["-2(1/2)"], ["-2 1/2"]],
  negative: [number(-22), ["-22", "−22", "- 22"], ["22"], []],
  large: [
    number(25557032),
    ["25,557,032", "25 557 032", "25.557.032", "25557032.0", "2.5557032 × 10^7", "25{,}557{,}032", "25,557,032."],
    ["25,557,033"],
    ["25,557", "25,55,7032", "25 million"],
  ],
  huge: [number(2 ** 50), ["2^50"], ["2^50 + 1"], []],
  tiny: [number(1e-18), ["1e-18", "10^-18"], ["0", "2e-18", "1e-16"], []],
  zero: [number(0), ["0", "0.1 + 0.2 - 0.3", "sin(pi)"], ["1e-16"], []],
  "a fraction": [number(2 / 3), ["2/3", "2/3 ≈ 0.667", "p = 4/6 = 0.67"], ["0.667", "2/3 = 0.7777"], []],
  rounded: [
    number(1.40761, { absolute: 0.0005 }),
    ["1.408", "≈1.408", "L ≈ 1.408", "~1.408", "about 1.408", tex`\approx 1.408`, "-ln(0.245) = 1.408", tex`\sqrt[3]{2.789}`],
    ["1.41", "1.409"],
    [],
  ],
  "a shape": [
    number(["B", 512, 28, 28]),
    ["(B, 512, 28, 28)", "b,512,28,28", "B x 512 x 28 x 28", "Bx512x28x28", "B×512×28×28", "[B 512 28 28]",
      "torch.Size([B, 2^9, 28, 28])", "(batch, 512, 28, 28)", "(batch size, 512, 28, 28)", "shape: (batch_size, 512, 4×7, 28)"],
    ["(B, 28, 28, 512)", "(1, 512, 28, 28)", "(2B, 512, 28, 28)", "(512, batch, 28, 28)"],
    ["(512, 28, 28)", "7", "(L, 512, 28, 28)"],
  ],
  "a shape with one axis": [number([7]), ["(7,)", "7", "[7]"], ["(8,)"], ["(7, 1)"]],
  "a matrix": [
    number([[0, -1], [0.5, 0]]),
    ["[[0, -1], [1/2, 0]]", "0 -1; .5 0", "np.array([[0,−1],[1 / 2,0]])", "[[0 -1] [.5 0]]", "[[0,-1][.5,0]]", "A = [0, -1; .5, 0]",
      tex`\begin{pmatrix} 0 & -1 \\ \frac{1}{2} & 0 \end{pmatrix}`, tex`\left[\begin{array}{cc}0&-1\\.5&0\\\end{array}\right]`,
      "[[0, .5], [-1, 0]]^T", "[[0, .5], [-1, 0]].T", "{{0, -1}, {0.5, 0}}", "array([[ 0. , -1. ],\n [ 0.5,  0. ]])"],
    ["[[0, .5], [-1, 0]]", "[[0, -1], [.5, 0]]^T"],
    ["[[0, -1], [1/2, 0]", "0, -1, .5, 0", "[[0, -1], [.5]]", "[[0, -1], [.5]]^T", tex`\begin{vmatrix}0&-1\\.5&0\end{vmatrix}`],
  ],
  "a vector": [
    number([1, 3, 20]),
    ["[[1], [3], [20]]", "1; 3; 20", "(1, 3, 20)^T", tex`y = (1, 3, 20)^\top`, "(1, 3, 20)ᵀ.", "[1 3 20]'", "1, 3, and 20",
      tex`\begin{bmatrix}1\\3\\20\end{bmatrix}`, tex`(1,3,20)^{\mathsf{T}}`],
    ["3, 1, 20"],
    ["1, 3", "1, 3, 20, 0", "c = 1, b = 3, a = 20", "[[1,3],[3,4],[20,0]]", "()"],
  ],
  "a range": [
    number([-1, 1], { names: ["lowest", "highest"] }),
    ["[-1, 1]", "-1 <= sim <= 1", "-1 to 1", "from −1 to +1", "between -1 and 1", "1 ≥ s ≥ -1", tex`-1 \le \mathrm{sim}_{ij} \leq 1`,
      "sim ∈ [-1, 1]", "high = 1, low = -1"],
    ["0 to 1", "0 <= sim <= 1", "-1 >= sim >= 1"],
    ["-1 < sim < 1", "[-1, 1)", "(-1, 1]", "sim <= 1"],
  ],
  "named terms": [
    number([4, 5, 9, 14], { names: TERMS }),
    ["F2=4, F3=5, F4=9, F5=14", "4, 5, 9 and 14", "F₅ = 14; F₄ = 9; F₃ = 5; F₂ = 4", "F2=4 F3=5 F4=9 F5=14", "(4, 5, 9, 14).",
      "(F_3, F_2, F_4, F_5) = (5, 4, 9, 14)", "F(2) = 3 + 1 = 4, F(3) = 5, F(4) = 9 and F(5) = 14", "f2: 4, f3: 5, f4: 9, f5: 14"],
    ["F3=4, F2=5, F4=9, F5=14", "(F3, F2, F4, F5) = (4, 5, 9, 14)"],
    ["F1=4, F2=5, F3=9, F4=14", "F2=4, F3=5", "F2=4, F2=5, F4=9, F5=14", "F2=1, F2=4, F3=5, F4=9, F5=14"],
  ],
  eigenvalues: [
    number([GOLDEN, 1 - GOLDEN], { names: ["lam_0", "lam_1"], absolute: 5e-7 }),
    ["λ0 = (1+√5)/2, λ1 = (1-√5)/2", "λ₁ = (1 − √5)/2 ≈ -0.618, λ₀ = (1 + √5)/2 ≈ 1.618", "((1 + sqrt(5))/2, (1 - sqrt(5))/2)",
      tex`\lambda_0 = \frac{1+\sqrt5}{2},\quad \lambda_{1} = \frac{1-\sqrt{5}}{2}`, "1,618034; -0,618034"],
    ["λ1 = (1+√5)/2, λ0 = (1-√5)/2"],
    ["(1±√5)/2"],
  ],
  moments: [
    number([0, 1], { names: ["mean", "variance"] }),
    ["mean = 0, variance = 1", "Variance is 1 and mean is 0.", "mean=0, var=1"],
    ["variance = 0, mean = 1"],
    ["mean = 0, std = 1", "variance = 1"],
  ],
  "a formula": [
    formula(["x"], (x) => 0.7 * (1 - Math.tanh(x) ** 2), { lam: 0.7 }),
    ["lam * (1 - np.tanh(x)**2)", "λ(1 − tanh²(x))", "lambda sech^2 x", "4lam/(e^x + e^-x)^2", tex`\frac{\lambda}{\cosh^2(|X|)}`,
      "f'(x) = λ sech²(𝑥)."],
    ["lam * (1 - tanh(x))", "1 - tanh(x)^2", "log(-1)"],
    ["1/2x", "tanh x^2", "y", "x +", "tanh^(-1)(x)", "lam(y) sech^2 x"],
  ],
  "a sigmoid": [
    formula(["sigma"], (s) => s * (1 - s)),
    ["σ(z)(1-σ(z))", tex`\sigma'(z) = \sigma(z)\left(1 - \sigma(z)\right)`, "σ(z) - σ(z)²", "σ(z) - σ²(z)",
      "sigmoid(z) * (1 - sigmoid(z))", "sigma(1-sigma)"],
    ["σ(z)(1+σ(z))"],
    ["σ(z)(1-σ(x))", "σ(z)(1-σ(-z))"],
  ],
  subscripts: [formula([], () => GOLDEN, { lam_0: GOLDEN }), ["λ₀", "λ0", tex`\lambda_{0}`, "(1+√5)/2"], ["-λ₀"], ["λ₁"]],
  accents: [
    formula(["alpha", "alpha_bar", "x_t"], (a, bar, x) => (a - bar) * x),
    [tex`(\alpha_t - \bar\alpha_t) x_t`, tex`(\alpha - \bar{\alpha}_{t})x_{t}`, "(αₜ − ᾱₜ)xₜ"],
    ["(ᾱ - α) x_t"],
    [tex`(\alpha_t - \bar\alpha_{t-1}) x_t`, "(α_0 - ᾱ) x_t"],
  ],
  "a tiny formula": [formula(["x"], (x) => 1e-14 * x), ["x / 10^14"], ["0", "2e-14 x"], []],
};

for (const [name, [spec, ...groups]] of Object.entries(CASES)) {
  test(name, () => {
    const misjudged = ["right", "wrong", "unclear"].flatMap((status, i) =>
      groups[i]
        .map((text) => [text, grade(spec, text)])
        .filter(([, found]) => found.status !== status),
    );
    assert.deepEqual(misjudged, []);
  });
}

test("only a rounding is close", () => {
  const isClose = (answer, text) => grade(number(answer), text).message.startsWith("Close");
  assert.ok(isClose(2 / 3, "0.667") && isClose([1, -2 / 3], "1, -0.66"));
  assert.ok(!isClose(["B", 197, 768], "(B,196,768)") && !isClose(197, "196.5"));
});

test("a usual wrong answer names its reply", () => {
  const spec = number(0.25, { absolute: 0.005, wrong: [{ label: "W1", answer: 1 / 3 }] });
  const replies = ["0.33", "1/3", "0.4", "0.25"].map((text) => grade(spec, text).reply);
  assert.deepEqual(replies, ["W1", "W1", undefined, undefined]);
});

test("boxes become one text, and come back as they were typed", () => {
  const values = ["√16", "", "4,5 × 2", "14"];
  assert.equal(joined(values, TERMS), "F_2 = √16; F_4 = 4,5 × 2; F_5 = 14");
  assert.deepEqual(separated(joined(values, TERMS), TERMS), values);
  assert.equal(joined(["", "0,5"], ["mean", "variance"]), "variance = 0,5");
  assert.deepEqual(separated("", TERMS), ["", "", "", ""]);
});

test("a whole answer in one box is read, and so is one stored before there were boxes", () => {
  const spec = number([4, 5, 9, 14], { names: TERMS });
  for (const boxes of [
    ["4, 5, 9, 14", "", "", ""],
    ["F3=5, F2=4", "", "9", "F5 = 14"],
  ])
    assert.equal(grade(spec, joined(boxes, TERMS)).status, "right");
  assert.equal(grade(spec, joined(["F3=4", "F2=5", "9", "14"], TERMS)).status, "wrong");
  assert.deepEqual(spread("F3=5, F2=4", TERMS), ["4", "5", "", ""]);
  assert.deepEqual(separated("(4, 5, 9, 14)", TERMS), ["4", "5", "9", "14"]);
  assert.deepEqual(separated("no idea, sorry", TERMS), ["no idea, sorry", "", "", ""]);
});

test("no text makes it throw", () => {
  const scraps = [..."()[],;=^-+/|.'%x 012√²", "frac", "sin", " to ", "F2", "^T", "<=", " and "];
  let seed = 1;
  const scrap = () => scraps[(seed = (seed * 48271) % 2147483647) % scraps.length];
  for (const [spec] of Object.values(CASES)) {
    for (let n = 0; n < 200; n++) {
      const text = Array.from({ length: 1 + (n % 9) }, scrap).join("");
      assert.match(grade(spec, text).status, /^(right|wrong|unclear)$/);
      assert.equal(separated(text, TERMS).length, TERMS.length);
    }
  }
});

test("a question about an unknown name does not suggest a constant, which may be the answer", () => {
  const spec = formula(["n"], () => GOLDEN, { lam_0: GOLDEN });
  assert.equal(grade(spec, "q").message, 'What does "q" mean here? Write it with n.');
});

test("a word after a number with commas is asked about, and the commas are not", () => {
  assert.match(grade(number(25557032), "25,557,032 parameters").message, /no word after it/);
});
