// A printable sheet of a paper, or of any parts. The address holds the choice.
import { all, button, el, field, fill, select, warning } from "./dom.js";
import { keyOf, problemsOf, removeHelp, start, statement } from "./site.js";

/** @param {Problem} problem @param {Paper | undefined} paper @param {string[]} labels @param {boolean} hasSolutions */
async function printed(problem, paper, labels, hasSolutions) {
  const { pieces } = await statement(problem);
  const title = el(
    "h2",
    { className: "ed-problem-title" },
    problem.title,
    " ",
    el("small", {}, `${paper?.title}, Problem ${problem.number}`),
  );
  const sheet = el("div", {}, title, ...pieces);
  const parts = all(sheet, ".ed-part");
  const last = parts.findLastIndex((part) => labels.includes(part.dataset.part ?? ""));
  parts.forEach((part, index) => {
    // A setting can stand inside an earlier part, and a later one needs it.
    if (!labels.includes(part.dataset.part ?? ""))
      part.replaceWith(...(index < last ? all(part, ".ed-setting") : []));
  });
  removeHelp(sheet, hasSolutions);
  for (const fold of all(sheet, "details")) {
    // Paper cannot fold, and these remarks are not for reading against the clock.
    const isRemark = all(fold, "summary")[0].textContent === "About the original";
    if (isRemark && !hasSolutions) fold.remove();
    else fold.setAttribute("open", "");
  }
  for (const image of all(sheet, "img")) image.removeAttribute("loading");
  return sheet;
}

start((catalog, root) => {
  const query = new URLSearchParams(location.search);
  /** @param {Problem[]} problems */
  const keysOf = (problems) =>
    problems.flatMap((problem) => problem.parts.map((part) => keyOf(problem, part)));
  const named = query.getAll("parts").flatMap((text) => {
    const [id, labels = ""] = text.split(":");
    return labels.split(",").map((label) => keyOf({ id }, { label }));
  });
  const chosen = new Set([...keysOf(problemsOf(catalog, query.get("paper"))), ...named]);
  const known = new Set(keysOf(catalog.problems));
  const unknown = named.filter((key) => !known.has(key));

  const papers = catalog.papers
    .filter(({ id }) => problemsOf(catalog, id).length)
    .map(({ id, title }) => [id, title]);
  const paper = select(
    papers,
    catalog.problems.find((problem) => keysOf([problem]).some((key) => chosen.has(key)))?.paper ??
      "",
  );
  const solutions = select(
    [
      ["", "Problems only"],
      ["yes", "With solutions"],
    ],
    query.get("solutions") ?? "",
  );
  const picker = el("div");
  const sheet = el("div", { className: "ed-sheet" });
  let latest = 0;

  async function show() {
    const mine = ++latest;
    const wanted = catalog.problems
      .map((problem) => ({
        problem,
        labels: problem.parts
          .filter((part) => chosen.has(keyOf(problem, part)))
          .map((part) => part.label),
      }))
      .filter(({ labels }) => labels.length);
    const link = new URLSearchParams(
      wanted.map(({ problem, labels }) => ["parts", `${problem.id}:${labels}`]),
    );
    if (solutions.value) link.set("solutions", solutions.value);
    history.replaceState(null, "", `?${link}`);
    const problems = await Promise.all(
      wanted.map(({ problem, labels }) =>
        printed(
          problem,
          catalog.papers.find(({ id }) => id === problem.paper),
          labels,
          Boolean(solutions.value),
        ),
      ),
    );
    if (mine === latest) fill(sheet, ...problems);
  }

  /** @param {string[]} keys @param {boolean} isChosen */
  function choose(keys, isChosen) {
    for (const key of keys) chosen[isChosen ? "add" : "delete"](key);
    show();
  }

  function showPicker() {
    fill(
      picker,
      ...problemsOf(catalog, paper.value).map((problem) =>
        el(
          "fieldset",
          {},
          el("legend", {}, `${problem.number}. ${problem.title}`),
          ...problem.parts.map((part) => {
            const box = el("input", {
              type: "checkbox",
              checked: chosen.has(keyOf(problem, part)),
            });
            box.onchange = () => choose([keyOf(problem, part)], box.checked);
            return el("label", {}, box, ` ${part.label}`);
          }),
        ),
      ),
    );
  }

  paper.onchange = showPicker;
  solutions.onchange = show;
  fill(
    root,
    el(
      "div",
      { className: "ed-no-print" },
      unknown.length > 0 && warning(`These parts are not on the site: ${unknown.join(", ")}.`),
      el(
        "div",
        { className: "ed-filters" },
        field("Choose parts from", paper),
        field("Show", solutions),
      ),
      picker,
      el(
        "p",
        {},
        button("Print", () => print(), "ed-primary"),
        button(
          "Add the whole paper",
          () => (choose(keysOf(problemsOf(catalog, paper.value)), true), showPicker()),
        ),
        button("Clear", () => (choose([...chosen], false), showPicker())),
      ),
    ),
    sheet,
  );
  showPicker();
  return show();
});
