// Lays out the questions of a sitting, for the sitting itself and for its report.
import { all, el } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { numbered } from "./ids.js";
import { address, detached, once, statement, variantAt } from "./site.js";
import { askedBy } from "./sitting.js";

/** @typedef {{script: HTMLElement, posed: Posed[]}} Script */
/** @type {Spec} A part with no solution yet can only be marked by the reader. */
const UNSOLVED = { mode: "self", points: 0, graded: "reasoning" };

/** @param {Catalog} catalog @param {Question[]} questions @param {string} [sitting] @returns {Promise<Script>} */
export async function scriptOf(catalog, questions, sitting) {
  const scripts = await Promise.all(
    questions.map((question, index) => {
      const asked = askedBy(catalog, [question], sitting);
      if (!asked.length) return { script: el("div"), posed: [] };
      return question.label === undefined ? wholeProblem(asked) : onePart(asked[0], index + 1);
    }),
  );
  return {
    script: el("div", {}, ...scripts.map(({ script }) => script)),
    posed: scripts.flatMap(({ posed }) => posed),
  };
}

/** The notebook in which to solve a part. @param {Paper | undefined} paper @param {Problem} problem */
export const notebookFor = (paper, problem) =>
  address(paper?.notebook ?? problem.notebooks.practice);

/** @param {string} text */
const heading = (text) => el("h2", { className: "ed-problem-title" }, text);

/** @param {HTMLElement[]} pieces @param {Asked} asked */
const placeOf = (pieces, { facts }) =>
  pieces.findIndex(({ dataset }) => dataset.part === facts.label);

/** @param {Asked[]} asked @returns {Promise<Script>} */
async function wholeProblem(asked) {
  const { problem } = asked[0];
  const { pieces, specs } = await statement(problem);
  return {
    script: el("div", {}, heading(`${numbered(problem)}: ${problem.title}`), ...pieces),
    posed: asked.map((own) => ({
      ...own,
      name: own.facts.label,
      element: pieces[placeOf(pieces, own)],
      spec: specs[own.facts.label] ?? UNSOLVED,
    })),
  };
}

/** A page may hold many of a list's questions, so it is parsed once, and they take copies. */
const sharedStatement = once(statement);
/** @param {HTMLElement} piece */
const copy = (piece) => document.importNode(piece, true);

/** A part under a number of its own, after its settings and the earlier questions that it needs. @param {Asked} asked @param {number} number @returns {Promise<Script>} */
export async function onePart(asked, number) {
  const { problem, facts, variant } = asked;
  const [{ pieces, specs }, drawn] = await Promise.all([
    sharedStatement(problem),
    facts.variants && variant !== undefined
      ? variantAt(problem.url, facts.anchor, variant)
      : undefined,
  ]);
  const shown = excerpt(pieces.slice(0, placeOf(pieces, asked) + 1).map(copy), problem, [facts]);
  const element = drawn ? detached(drawn.element) : shown[shown.length - 1];
  const spec = drawn?.spec ?? specs[facts.label] ?? UNSOLVED;
  all(element, ":scope > h2")[0].remove();
  return {
    script: el("div", {}, heading(`Question ${number}`), ...shown.slice(0, -1), element),
    posed: [{ ...asked, name: `${number}`, element, spec }],
  };
}
