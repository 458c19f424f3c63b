// What a sheet holds: the chosen parts with all that they need, or their key.
import { all, counted, el, sum } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { numbered } from "./ids.js";
import { address, removeHelp, statement } from "./site.js";
import { titleOf } from "./sitting.js";

/** @typedef {{problem: Problem, parts: Part[]}} Choice */

/** @param {Part[]} parts */
const partsNamed = (parts) =>
  `${parts.length > 1 ? "Parts" : "Part"} ${new Intl.ListFormat("en-GB").format(parts.map(({ label }) => label))}`;
/** @param {import("./dom.js").Child[]} children */
const aside = (...children) => el("p", { className: "ed-sheet-aside" }, ...children);

/** @param {string} title @param {Choice[]} choices @param {boolean} isForAnswering */
export function heading(title, choices, isForAnswering) {
  const parts = choices.flatMap((choice) => choice.parts);
  const points = counted(sum(parts.map((part) => part.points)), "point");
  return el(
    "header",
    { className: "ed-sheet-head" },
    el("h2", {}, title),
    el("p", {}, `${counted(parts.length, "part")}. Total: ${points}.`),
    isForAnswering && el("p", { className: "ed-sheet-name" }, "Name:"),
  );
}

/** The answer that a part's solution opens with, if it has one. @param {HTMLElement} element */
function answerIn(element) {
  const [answer] = all(element, ":scope > .ed-fold-solution > .ed-answer");
  if (!answer) return;
  const copy = /** @type {HTMLElement} */ (answer.cloneNode(true));
  for (const spare of all(copy, ":scope > b:first-child, :scope > small:last-child"))
    spare.remove();
  return el("span", {}, ...copy.childNodes);
}

/** Says which asked parts use an earlier one, and gives its result if it may. @param {HTMLElement} element @param {Part} part @param {Part[]} asked */
function useOf(element, part, asked) {
  const users = asked.filter(({ uses }) => uses.includes(part.label));
  if (!users.length) return;
  const used = `${partsNamed(users)} ${users.length > 1 ? "build" : "builds"} on this.`;
  if (part.kind === "code")
    return aside(used, " If you need its code, write your own. It is not marked.");
  // A letter tells nothing, and a result that follows from an asked part could give that away.
  const mayGive = part.kind !== "choice" && !asked.some(({ label }) => part.needs.includes(label));
  const answer = mayGive && answerIn(element);
  return aside(used, answer && " You may use its answer: ", answer);
}

/** @param {Part[]} parts */
const whatToAnswer = (parts) =>
  aside(
    `Answer only ${partsNamed(parts)}. The parts marked as background are here for what they define. `,
    "If you need a result of one and it is not given, work it out.",
  );

/** @param {Problem} problem */
function whereTheCodeIs({ notebooks }) {
  const href = address(notebooks.practice);
  return aside(
    "The data and the code to start from are in the notebook: ",
    el("a", { href, download: "" }, href),
  );
}

/** @param {Catalog} catalog @param {Choice} choice @param {boolean} hasSolutions */
export async function problemShown(catalog, { problem, parts }, hasSolutions) {
  const { pieces, specs } = await statement(problem);
  const shown = excerpt(pieces, problem, parts, (element, part) => useOf(element, part, parts));
  const source = el("small", {}, `${titleOf(catalog, problem.paper)}, ${numbered(problem)}`);
  const title = el("h2", { className: "ed-problem-title" }, problem.title, " ", source);
  const hasCode =
    parts.some(({ label, kind }) => kind === "code" || specs[label]?.mode === "notebook") ||
    shown.some((piece) => piece.querySelector(":is(.ed-question, .ed-setting) details pre"));
  const hasBackground = shown.some((piece) => piece.matches(".ed-background"));
  const notes = [hasBackground && whatToAnswer(parts), hasCode && whereTheCodeIs(problem)];
  const sheet = el("div", {}, title, ...notes, ...shown);
  removeHelp(sheet, hasSolutions);
  // A fold of a statement can hold a remark or the code that makes the data. Closed, it does not print.
  for (const fold of all(sheet, "details")) fold.toggleAttribute("open", hasSolutions);
  for (const image of all(sheet, "img")) image.removeAttribute("loading");
  return sheet;
}

/** @param {Part} part @param {Spec | undefined} spec */
function howToMark(part, spec) {
  if (spec?.graded === "score") return "Run the notebook's scorer.";
  if (spec?.mode === "code" || spec?.mode === "notebook") return "Run the checker.";
  return part.kind === "proof" ? "A proof: see the solution." : "See the solution.";
}

/** A line for each part, with its points and its answer. @param {Catalog} catalog @param {Choice} choice @param {boolean} namesPaper */
export async function keyShown(catalog, { problem, parts }, namesPaper) {
  const { pieces, specs } = await statement(problem);
  const lines = parts.map((part) => {
    const element = pieces.find(({ dataset }) => dataset.part === part.label);
    const answer =
      (element && answerIn(element)) ?? el("small", {}, howToMark(part, specs[part.label]));
    const points = el("small", {}, `${part.points} pt`);
    return el(
      "div",
      { className: "ed-key-line" },
      el("b", {}, part.label),
      points,
      el("div", { className: "ed-scrolls" }, answer),
    );
  });
  const source = namesPaper && el("small", {}, titleOf(catalog, problem.paper));
  return el("section", {}, el("h3", {}, `${problem.number}. ${problem.title} `, source), ...lines);
}
