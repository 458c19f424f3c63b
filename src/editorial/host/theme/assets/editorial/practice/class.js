// A coach's table of student by topic, from exported files. It never touches the store.
import { el, field, fill, table, warning } from "./dom.js";
import { fromExport, nameOf } from "./exports.js";
import { keyOf, start } from "./site.js";
import { statesOf } from "./state.js";

start((catalog, root) => {
  const parts = catalog.problems.flatMap((problem) =>
    problem.parts.map((part) => ({ key: keyOf(problem, part), topics: part.topics })),
  );
  const files = el("input", { type: "file", accept: ".json", multiple: true });
  const shown = el("div", { role: "status" });

  /** @param {Map<string, State>} states @param {string} topic */
  function cell(states, topic) {
    const statuses = parts
      .filter(({ topics }) => topics.includes(topic))
      .map(({ key }) => states.get(key)?.status);
    const counts = ["alone", "hints", "missed"].map(
      (wanted) => statuses.filter((status) => status === wanted).length,
    );
    return counts.some(Boolean) ? counts.join(" / ") : "";
  }

  files.onchange = async () => {
    /** @type {{name: string, states: Map<string, State>}[]} */
    const students = [];
    const refusals = [];
    for (const file of files.files ?? []) {
      try {
        const progress = await fromExport(file);
        students.push({ name: nameOf(progress) || file.name, states: statesOf(progress) });
      } catch (error) {
        refusals.push(
          warning(`${file.name} was left out: ${/** @type {Error} */ (error).message}.`),
        );
      }
    }
    const topics = catalog.topics.filter(({ name }) =>
      students.some(({ states }) => cell(states, name)),
    );
    const rows = students.map(({ name, states }) => [
      name,
      ...topics.map((topic) => cell(states, topic.name) || "–"),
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
