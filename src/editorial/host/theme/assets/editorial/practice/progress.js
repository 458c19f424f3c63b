// The reader's own progress: what to review, how far they are, and export, import and reset.
import { button, counted, el, field, fill, table } from "./dom.js";
import { fromExport, toExport } from "./format.js";
import { isDue, statusOf, visibleProblems } from "./marks.js";
import { address, keyOf, partLink, start } from "./site.js";
import * as store from "./store.js";

/** @param {Catalog} catalog */
function overview(catalog) {
  const parts = visibleProblems(catalog).flatMap((problem) =>
    problem.parts.map((part) => {
      const key = keyOf(problem, part);
      return { problem, part, key, status: statusOf(key) };
    }),
  );
  const due = parts.filter(({ key }) => isDue(key));
  const later = parts.filter(({ status }) => status === "missed").length - due.length;
  const rows = catalog.papers.flatMap((paper) => {
    const own = parts.filter(({ problem }) => problem.paper === paper.id);
    const counts = ["alone", "hints", "missed", "none"].map(
      (wanted) => `${own.filter(({ status }) => status === wanted).length}`,
    );
    return own.length ? [[el("a", { href: address(paper.url) }, paper.title), ...counts]] : [];
  });
  const sittings = [...store.entries("sittings")].map(([sitting, { paper, sections }]) => {
    const title = catalog.papers.find(({ id }) => id === paper)?.title ?? paper;
    const href = address(`practice/sit/?${new URLSearchParams({ paper, sitting })}`);
    return el(
      "li",
      {},
      el("a", { href }, `${title}, ${new Date(sections[0].start).toLocaleString()}`),
    );
  });
  return [
    el("h2", {}, "To review"),
    el(
      "p",
      {},
      `${counted(due.length, "part")} to try again now${later ? `, and ${later} more tomorrow` : ""}. A missed part comes back until you solve it.`,
    ),
    el(
      "ul",
      { className: "ed-review" },
      ...due.map(({ problem, part }) =>
        el("li", {}, `${problem.title}: `, partLink(problem, part)),
      ),
    ),
    el("h2", {}, "Parts, by paper"),
    table(["Paper", "Alone", "With hints", "Missed", "Not tried"], rows),
    ...(sittings.length ? [el("h2", {}, "Sittings"), el("ul", {}, ...sittings)] : []),
  ];
}

function download() {
  const href = URL.createObjectURL(
    new Blob([toExport(store.entries)], { type: "application/json" }),
  );
  el("a", { href, download: `progress-${new Date().toISOString().slice(0, 10)}.json` }).click();
}

start((catalog, root) => {
  const shown = el("div");
  const note = el("p", { role: "status" });
  const name = el("input", { oninput: () => store.set("settings", "name", { text: name.value }) });
  const file = el("input", { type: "file", accept: ".json" });
  function refresh() {
    name.value = store.get("settings", "name")?.text ?? "";
    fill(shown, ...overview(catalog));
  }
  file.onchange = async () => {
    const [chosen] = file.files ?? [];
    if (!chosen) return;
    try {
      fill(
        note,
        `Imported ${counted(store.merge(await fromExport(chosen)), "item")}. Where both sides had one, the newer was kept.`,
      );
    } catch (error) {
      fill(
        note,
        `${chosen.name} was not imported: ${/** @type {Error} */ (error).message}. Nothing has changed.`,
      );
    }
    file.value = "";
    refresh();
  };
  function reset() {
    if (
      !confirm(
        "Delete all your progress, answers and code from this browser? Export first if you want a copy.",
      )
    )
      return;
    store.reset();
    fill(note, "Everything was deleted.");
    refresh();
  }
  addEventListener("storage", refresh);
  fill(
    root,
    shown,
    el("h2", {}, "Your data"),
    el(
      "div",
      { className: "ed-filters" },
      field("Your name, for a coach's report", name),
      field("Import a file", file),
    ),
    el("p", {}, button("Export", download, "ed-primary"), button("Reset", reset)),
    note,
  );
  refresh();
});
