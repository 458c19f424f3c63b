// The top of a report: the total, what was missed, what is left to mark, and the points by topic.
import { el, table } from "./dom.js";
import { tally, tallyText } from "./sitting.js";

/** @typedef {Posed & {isSelfMarked: boolean}} Row */

const GROUPS = {
  missed: "Missed",
  blank: "Not answered",
  waiting: "Left to mark",
  notebook: "0 until you enter the notebook's results",
};

/** @param {Row} row @param {Score} [score] @returns {keyof typeof GROUPS | undefined} */
function groupOf({ spec, facts }, score) {
  if (!score) return "waiting";
  if (score.by === "blank") return spec.mode === "notebook" ? "notebook" : "blank";
  if (score.points < facts.points) return "missed";
}

/** @param {string} label @param {Row[]} rows */
function links(label, rows) {
  const chips = rows.map(({ name, element, facts }) =>
    el("a", { className: "ed-button ed-chip", href: `#${element.id}`, title: facts.title }, name),
  );
  return rows.length > 0 && el("p", {}, el("b", {}, `${label}: `), ...chips);
}

/** @param {Progress} progress @param {Row[]} rows */
export function totals(progress, rows) {
  return [
    el(
      "p",
      { className: "ed-total", role: "status" },
      `Total: ${tallyText(tally(progress, rows))}`,
    ),
    ...Object.entries(GROUPS).map(([group, label]) =>
      links(
        label,
        rows.filter((row) => groupOf(row, progress.scores.get(row.id)) === group),
      ),
    ),
  ];
}

/** Machine-checked and self-marked points stay apart. @param {Progress} progress @param {Row[]} rows @param {Catalog} catalog */
export function byTopic(progress, rows, catalog) {
  /** @param {Row} row */
  function isOwn({ id, isSelfMarked }) {
    const by = progress.scores.get(id)?.by ?? "blank";
    return by === "blank" ? isSelfMarked : by === "self";
  }
  /** @param {Row[]} own */
  const cell = (own) => (own.length ? tallyText(tally(progress, own)) : "–");
  /** @param {Node | string} name @param {Row[]} own */
  const line = (name, own) =>
    own.length ? [[name, cell(own.filter((row) => !isOwn(row))), cell(own.filter(isOwn))]] : [];
  const topics = catalog.topics.flatMap(({ name, title }) =>
    line(
      title,
      rows.filter(({ facts }) => facts.topics.includes(name)),
    ),
  );
  return table(
    ["Topic", "Machine-checked", "Self-marked"],
    [...line(el("b", {}, "Whole paper"), rows), ...topics],
  );
}
