// The problem finder. Its filters live in the address.
import { button, counted, el, field, fill, keepInAddress, select } from "./dom.js";
import { statusOf, visibleProblems, watchStates } from "./marks.js";
import { address, keyOf, start, toolAddress } from "./site.js";
import { isSolved } from "./state.js";

const PAGE = 100;
const DATA = {
  contest: "The contest's own",
  real: "Other real data",
  "stand-in": "A stand-in",
  generated: "Generated",
  none: "None",
};

start((catalog, root) => {
  const papers = new Map(catalog.papers.map((paper) => [paper.id, paper]));
  /** @param {Problem} problem */
  const withPaper = (problem) => ({
    ...problem,
    from: /** @type {Paper} */ (papers.get(problem.paper)),
  });
  const problems = catalog.problems.map(withPaper);
  const contests = new Map(catalog.papers.map((paper) => [paper.contest, paper.contest_title]));
  const query = new URLSearchParams(location.search);
  /** @param {unknown[]} values */
  const distinct = (values) =>
    [...new Set(values.filter(Boolean).map(String))]
      .sort()
      .map((value) => [value, contests.get(value) ?? value]);
  /** @param {string} name @param {string[][]} options */
  const filter = (name, options) => select([["", "Any"], ...options], query.get(name) ?? "");
  /** A national round is named by its country, so each contest's rounds stand under its title. */
  function roundFilter() {
    const control = filter("round", []);
    for (const [contest, label] of contests) {
      const own = catalog.papers.filter((paper) => paper.contest === contest);
      const real = own.filter(({ mock, bank }) => !mock && !bank).map(({ round }) => round);
      const rounds = new Set([...real.sort(), ...own.map(({ round }) => round)].filter(Boolean));
      const options = [...rounds].map((value) =>
        el("option", { value, selected: value === query.get("round") }, value),
      );
      if (options.length) control.append(el("optgroup", { label }, ...options));
    }
    return control;
  }
  const filters = {
    contest: filter("contest", distinct(problems.map(({ from }) => from.contest))),
    year: filter("year", distinct(problems.map(({ from }) => from.year))),
    round: roundFilter(),
    topic: filter(
      "topic",
      catalog.topics.map(({ name, title }) => [name, title]),
    ),
    difficulty: filter("difficulty", distinct(problems.map(({ difficulty }) => difficulty))),
    data: filter("data", Object.entries(DATA)),
    progress: filter("progress", [["unsolved", "Unsolved"]]),
  };
  const count = el("p", { role: "status" });
  const list = el("div", { className: "ed-found" });
  let most = PAGE;

  function show(newMost = most) {
    most = newMost;
    const wanted = Object.fromEntries(
      Object.entries(filters).map(([name, control]) => [name, control.value]),
    );
    keepInAddress(wanted);
    const found = visibleProblems(catalog)
      .map(withPaper)
      .flatMap((problem) => {
        const facts = { ...problem.from, difficulty: problem.difficulty, data: problem.data };
        if (
          Object.entries(facts).some(([name, value]) => wanted[name] && wanted[name] !== `${value}`)
        )
          return [];
        const parts = problem.parts.filter(
          (part) =>
            (!wanted.topic || part.topics.includes(wanted.topic)) &&
            !(wanted.progress && isSolved(statusOf(keyOf(problem, part)))),
        );
        return parts.length ? [{ ...problem, parts }] : [];
      });
    const chosen = found.map((problem) => [
      "parts",
      `${problem.id}:${problem.parts.map((part) => part.label)}`,
    ]);
    const sheet =
      found.length > 0 &&
      found.length <= 30 &&
      el(
        "a",
        { href: `${toolAddress("sheet")}?${new URLSearchParams(chosen)}` },
        "Make a sheet of these",
      );
    fill(count, `${counted(found.length, "problem")}. `, sheet);
    fill(
      list,
      ...found.slice(0, most).map(card),
      found.length > most && button("Show more", () => show(most + PAGE)),
    );
  }

  const form = el("form", { className: "ed-filters", onchange: () => show(PAGE) });
  fill(
    form,
    ...Object.entries(filters).map(([name, control]) =>
      field(name[0].toUpperCase() + name.slice(1), control),
    ),
  );
  fill(root, form, count, list);
  watchStates(show);
  show();
});

/** @param {Problem & {from: Paper}} problem */
function card(problem) {
  const chips = problem.parts.map((part) => {
    const status = statusOf(keyOf(problem, part));
    const sign = { none: "", alone: " ✓", hints: " ✓ hints", missed: " ✗" }[status];
    return el(
      "a",
      {
        className: `ed-button ed-chip ed-${status}`,
        href: `${address(problem.url)}#${part.anchor}`,
        title: part.title,
      },
      part.label + sign,
    );
  });
  const facts =
    problem.from.title + (problem.difficulty ? ` · difficulty ${problem.difficulty} of 5` : "");
  return el(
    "div",
    { className: "ed-card" },
    el(
      "p",
      { className: "ed-card-title" },
      el("a", { href: address(problem.url) }, problem.title),
      " ",
      el("small", {}, facts),
    ),
    el("p", {}, ...chips),
  );
}
