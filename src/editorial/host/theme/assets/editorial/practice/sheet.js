// A printable sheet of a paper, or of any parts. The address holds the choice.
import { button, el, field, fill, select, warning } from "./dom.js";
import { heading, keyShown, problemShown } from "./handout.js";
import { keyOf, notLoaded, problemsOf, start } from "./site.js";
import { titleOf } from "./sitting.js";

/** @typedef {import("./handout.js").Choice} Choice */

/** By the value of `solutions` in the address. */
const VIEWS = [
  ["", "Problems only"],
  ["key", "The key"],
  ["yes", "With solutions"],
];

/** @param {Problem[]} problems */
const keysOf = (problems) =>
  problems.flatMap((problem) => problem.parts.map((part) => keyOf(problem, part)));

/** @param {Catalog} catalog @param {URLSearchParams} query */
function keysIn(catalog, query) {
  const named = query.getAll("parts").flatMap((text) => {
    const [id, labels = ""] = text.split(":");
    return labels.split(",").map((label) => keyOf({ id }, { label }));
  });
  return [...keysOf(problemsOf(catalog, query.get("paper"))), ...named];
}

/** @param {Catalog} catalog @param {Set<string>} chosen @returns {Choice[]} */
const choicesOf = (catalog, chosen) =>
  catalog.problems
    .map((problem) => ({
      problem,
      parts: problem.parts.filter((part) => chosen.has(keyOf(problem, part))),
    }))
    .filter(({ parts }) => parts.length);

/** @param {Choice[]} choices @param {Record<string, string>} more the empty ones are left out */
function addressOf(choices, more) {
  const parts = choices.map(({ problem, parts }) => [
    "parts",
    `${problem.id}:${parts.map(({ label }) => label)}`,
  ]);
  return `?${new URLSearchParams([...parts, ...Object.entries(more).filter(([, value]) => value)])}`;
}

/** A whole paper keeps its own title. @param {Catalog} catalog @param {Choice[]} choices */
function usualTitle(catalog, choices) {
  const { paper } = choices[0].problem;
  const keys = choices.flatMap(({ problem, parts }) => parts.map((part) => keyOf(problem, part)));
  return `${keys}` === `${keysOf(problemsOf(catalog, paper))}`
    ? titleOf(catalog, paper)
    : "Problem sheet";
}

/** @param {Catalog} catalog @param {Choice[]} choices @param {string} ownTitle @param {string} view */
async function contents(catalog, choices, ownTitle, view) {
  if (!choices.length) return [];
  const title = ownTitle || usualTitle(catalog, choices);
  if (view === "key") {
    const namesPaper = title !== titleOf(catalog, choices[0].problem.paper);
    const keys = await Promise.all(choices.map((choice) => keyShown(catalog, choice, namesPaper)));
    return [heading(`${title}: key`, choices, false), el("div", { className: "ed-key" }, ...keys)];
  }
  const problems = await Promise.all(
    choices.map((choice) => problemShown(catalog, choice, Boolean(view))),
  );
  return [heading(view ? `${title}: solutions` : title, choices, !view), ...problems];
}

/** The controls that change `chosen`. @param {Catalog} catalog @param {Set<string>} chosen @param {() => unknown} onChange */
function picker(catalog, chosen, onChange) {
  // It opens on the first, and a coach most often wants a contest's paper.
  const papers = [...catalog.papers].sort(
    (a, b) => +(a.contest === "learn") - +(b.contest === "learn"),
  );
  const paper = select(
    papers.map(({ id, title }) => [id, title]),
    choicesOf(catalog, chosen)[0]?.problem.paper ?? "",
  );
  const boxes = el("div", { className: "ed-picker" });
  /** @param {string[]} keys @param {boolean} isChosen */
  function choose(keys, isChosen) {
    for (const key of keys) chosen[isChosen ? "add" : "delete"](key);
    onChange();
  }
  /** @param {Problem} problem @param {Part} part */
  function box(problem, part) {
    const input = el("input", { type: "checkbox", checked: chosen.has(keyOf(problem, part)) });
    input.onchange = () => choose([keyOf(problem, part)], input.checked);
    return el("label", {}, input, `${part.label} ${part.title}`);
  }
  /** @param {Problem} problem */
  const group = (problem) =>
    el(
      "fieldset",
      {},
      el("legend", {}, `${problem.number}. ${problem.title}`),
      ...problem.parts.map((part) => box(problem, part)),
    );
  const showBoxes = () => fill(boxes, ...problemsOf(catalog, paper.value).map(group));
  /** @param {string} text @param {() => string[]} keys @param {boolean} isChosen */
  const forMany = (text, keys, isChosen) =>
    button(text, () => (choose(keys(), isChosen), showBoxes()));
  paper.onchange = showBoxes;
  return [
    field("Choose parts from", paper),
    el(
      "p",
      {},
      forMany("Add the whole paper", () => keysOf(problemsOf(catalog, paper.value)), true),
      forMany("Clear", () => [...chosen], false),
    ),
    showBoxes(),
  ];
}

start((catalog, root) => {
  const query = new URLSearchParams(location.search);
  const chosen = new Set(keysIn(catalog, query));
  const known = new Set(keysOf(catalog.problems));
  const unknown = [...chosen].filter((key) => !known.has(key));
  const title = el("input", { value: query.get("title") ?? "", oninput: show });
  const view = Object.assign(select(VIEWS, query.get("solutions") ?? ""), { onchange: show });
  const forStudents = el("a", { target: "_blank" }, "The link for students");
  const sheet = el("div", { className: "ed-sheet" });
  const controls = el(
    "div",
    // A link opens on the problems. A reload keeps the controls open for whoever was using them.
    { hidden: choicesOf(catalog, chosen).length > 0 && !history.state?.isEditing },
    el(
      "p",
      {},
      "Choose a paper or any parts. Each part comes with what it needs from earlier ones.",
    ),
    ...picker(catalog, chosen, show),
    el("div", { className: "ed-filters" }, field("Title", title), field("Show", view)),
    el("p", {}, forStudents, " opens on the problems, with no key or solutions."),
  );
  const change = button("Change this sheet", () => {
    [controls.hidden, change.hidden] = [false, true];
    controls.querySelector("select")?.focus();
    history.replaceState({ isEditing: true }, "");
  });
  change.hidden = !controls.hidden;
  let latest = 0;

  async function show() {
    const mine = ++latest;
    const choices = choicesOf(catalog, chosen);
    const ownTitle = title.value.trim();
    forStudents.href = addressOf(choices, { title: ownTitle });
    history.replaceState(
      { isEditing: !controls.hidden },
      "",
      addressOf(choices, { title: ownTitle, solutions: view.value }),
    );
    const shown = await contents(catalog, choices, ownTitle, view.value).catch((error) => [
      notLoaded(error),
    ]);
    if (mine === latest) fill(sheet, ...shown);
  }

  fill(
    root,
    unknown.length > 0 && warning(`These parts are not on the site: ${unknown.join(", ")}.`),
    el(
      "div",
      { className: "ed-no-print" },
      controls,
      el(
        "p",
        {},
        button("Print", () => print(), "ed-primary"),
        change,
      ),
    ),
    sheet,
  );
  return show();
});
