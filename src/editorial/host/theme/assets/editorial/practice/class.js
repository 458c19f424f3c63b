// A coach's table of student by topic, from exported files. It never touches the store.
import { el, field, fill, table, warning } from "./dom.js";
import { fromExport } from "./format.js";
import { keyOf, start } from "./site.js";

start((catalog, root) => {
  const parts = catalog.problems.flatMap((problem) =>
    problem.parts.map((part) => ({ key: keyOf(problem, part), topics: part.topics })),
  );
  const files = el("input", { type: "file", accept: ".json", multiple: true });
  const shown = el("div", { role: "status" });

  /** @param {Progress} progress @param {string} topic */
  function cell(progress, topic) {
    const statuses = parts
      .filter(({ topics }) => topics.includes(topic))
      .map(({ key }) => progress.marks.get(key)?.status);
    const counts = ["alone", "hints", "missed"].map(
      (wanted) => statuses.filter((status) => status === wanted).length,
    );
    return counts.some(Boolean) ? counts.join(" / ") : "";
  }

  files.onchange = async () => {
    /** @type {{name: string, progress: Progress}[]} */
    const students = [];
    const refusals = [];
    for (const file of files.files ?? []) {
      try {
        const progress = await fromExport(file);
        students.push({ name: progress.settings.get("name")?.text || file.name, progress });
      } catch (error) {
        refusals.push(
          warning(`${file.name} was left out: ${/** @type {Error} */ (error).message}.`),
        );
      }
    }
    const topics = catalog.topics.filter(({ name }) =>
      students.some(({ progress }) => cell(progress, name)),
    );
    const rows = students.map(({ name, progress }) => [
      name,
      ...topics.map((topic) => cell(progress, topic.name) || "–"),
    ]);
    fill(
      shown,
      ...refusals,
      rows.length > 0 &&
        el(
          "div",
          { className: "ed-class-table" },
          el(
            "p",
            {},
            "Each cell counts parts: solved alone / with hints / missed. Topics that nobody has tried are left out.",
          ),
          table(["Student", ...topics.map(({ title }) => title)], rows),
        ),
    );
  };
  fill(root, field("Students' exported files", files), shown);
});
