// The reader's own progress: what to review, how far they are, and export, import and reset.
import { button, counted, dateAndTime, el, field, fill, table } from "./dom.js";
import { fromExport } from "./exports.js";
import { download } from "./keeping.js";
import { stateOf, visibleProblems, watchStates } from "./marks.js";
import { sittingAddress } from "./links.js";
import { address, keyOf, partLink, start, toolAddress } from "./site.js";
import { liveSittings, sittingScores, tallyText, titleOf } from "./sitting.js";
import { isDue } from "./state.js";
import * as store from "./store.js";

/** @typedef {{problem: Problem, part: Part, state: State}} Row */

/** @param {Row[]} rows */
function review(rows) {
  const due = rows.filter(({ state }) => isDue(state, Date.now()));
  const later = rows.filter(({ state }) => state.due).length - due.length;
  const count =
    `${counted(due.length, "part")} to try again now` +
    (later ? `, and ${later} more later.` : ".");
  return [
    el("h2", {}, "To review"),
    el(
      "p",
      {},
      `${count} A missed part comes back after a day, and then at longer gaps as you solve it.`,
    ),
    due.length > 0 &&
      el(
        "p",
        {},
        el(
          "a",
          { className: "ed-button ed-primary", href: toolAddress("review") },
          "Start the review",
        ),
      ),
    el(
      "ul",
      { className: "ed-review" },
      ...due.map(({ problem, part }) =>
        el("li", {}, `${problem.title}: `, partLink(problem, part)),
      ),
    ),
  ];
}

/** @param {Catalog} catalog @param {Row[]} rows */
function byPaper(catalog, rows) {
  const papers = new Map(catalog.papers.map(({ id }) => [id, /** @type {Row[]} */ ([])]));
  for (const row of rows) papers.get(row.problem.paper)?.push(row);
  const lines = catalog.papers.flatMap((paper) => {
    const own = papers.get(paper.id) ?? [];
    const counts = ["alone", "hints", "missed", "none"].map(
      (wanted) => `${own.filter(({ state }) => state.status === wanted).length}`,
    );
    return own.length ? [[el("a", { href: address(paper.url) }, paper.title), ...counts]] : [];
  });
  return [
    el("h2", {}, "Parts, by paper"),
    table(["Paper", "Alone", "With hints", "Missed", "Not tried"], lines),
  ];
}

/** @param {Catalog} catalog */
function sittings(catalog) {
  /** @param {string} id @param {string} paper @param {number} start @param {string} result */
  const line = (id, paper, start, result) =>
    el(
      "li",
      {},
      el("a", { href: sittingAddress(id) }, `${titleOf(catalog, paper)}, ${dateAndTime(start)}`),
      `: ${result}`,
    );
  const lines = [
    ...liveSittings(store.progress, Date.now()).map(([id, { paper, sections }]) =>
      line(id, paper, sections[0].start, "in progress"),
    ),
    ...sittingScores(store.progress, catalog, Date.now()).map((score) =>
      line(score.id, score.paper, score.start, tallyText(score)),
    ),
  ];
  return lines.length ? [el("h2", {}, "Sittings"), el("ul", {}, ...lines)] : [];
}

/** @param {Catalog} catalog */
function overview(catalog) {
  const rows = visibleProblems(catalog).flatMap((problem) =>
    problem.parts.map((part) => ({ problem, part, state: stateOf(keyOf(problem, part)) })),
  );
  return [...review(rows), ...byPaper(catalog, rows), ...sittings(catalog)];
}

/** Returns what to tell the reader. @param {File} file */
async function importFile(file) {
  try {
    const taken = store.merge(await fromExport(file));
    return `Imported ${counted(taken, "item")}. The two histories were joined, and of two answers the newer was kept.`;
  } catch (error) {
    return `${file.name} was not imported: ${/** @type {Error} */ (error).message}. Nothing has changed.`;
  }
}

function yourData() {
  const note = el("p", { role: "status" });
  const name = el("input", { oninput: () => store.set("settings", "name", { text: name.value }) });
  const showName = () => (name.value = store.get("settings", "name")?.text ?? "");
  showName();
  store.watch(["settings"], showName);
  const file = el("input", { type: "file", accept: ".json" });
  file.onchange = async () => {
    const [chosen] = file.files ?? [];
    if (chosen) fill(note, await importFile(chosen));
    file.value = "";
  };
  function reset() {
    if (
      !confirm(
        "Delete all your progress, answers and code on this site? Export first if you want a copy.",
      )
    )
      return;
    store.reset();
    fill(note, "Everything was deleted.");
  }
  return [
    el("h2", {}, "Your data"),
    el(
      "div",
      { className: "ed-filters" },
      field("Your name, for a coach's report", name),
      field("Import a file", file),
    ),
    el("p", {}, button("Export", download, "ed-primary"), button("Reset", reset)),
    note,
  ];
}

start((catalog, root) => {
  const shown = el("div", {}, ...overview(catalog));
  watchStates(() => fill(shown, ...overview(catalog)));
  fill(root, shown, ...yourData());
});
