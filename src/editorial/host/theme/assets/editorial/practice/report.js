// After a sitting: the marking, and the points by topic. Machine-checked and self-marked points stay apart.
import { answerBox, checklist } from "./answer.js";
import { all, button, el, field, fill, sum, table } from "./dom.js";
import { grade } from "./grade.js";
import { noteAnswer } from "./marks.js";
import { address, examScript, keyOf, problemsOf } from "./site.js";
import * as store from "./store.js";

/** @typedef {{key: string, id: string, part: Part, spec: Spec, element: HTMLElement, by: "machine" | "self"}} Row */

/** @param {Row} row @param {number} points @param {"machine" | "self"} by */
function award(row, points, by) {
  store.set("scores", row.id, { points, by, ticks: [] });
  noteAnswer(row.key, points >= row.part.points);
}

/** @param {Row[]} rows @param {"machine" | "self"} by */
function tally(rows, by) {
  const own = rows.filter((row) => (store.get("scores", row.id)?.by ?? row.by) === by);
  const scores = own.map((row) => store.get("scores", row.id));
  const waiting = scores.filter((score) => !score).length;
  const won = +sum(scores.map((score) => score?.points ?? 0)).toFixed(2);
  return own.length
    ? `${won} of ${sum(own.map((row) => row.part.points))}${waiting ? ` (${waiting} to mark)` : ""}`
    : "–";
}

/** @param {Catalog} catalog @param {Row[]} rows */
function byTopic(catalog, rows) {
  /** @param {Node | string} name @param {Row[]} own */
  const line = (name, own) =>
    own.length ? [[name, tally(own, "machine"), tally(own, "self")]] : [];
  const topics = catalog.topics.flatMap(({ name, title }) =>
    line(
      title,
      rows.filter((row) => row.part.topics.includes(name)),
    ),
  );
  return table(
    ["Topic", "Machine-checked", "Self-marked"],
    [...line(el("b", {}, "Whole paper"), rows), ...topics],
  );
}

/** @param {Row[]} rows @param {() => void} refresh */
function notebookForm(rows, refresh) {
  const pasted = el("textarea", { rows: 2, spellcheck: false });
  const note = el("p", { role: "status" });
  function enter() {
    let results;
    try {
      results = new Map(Object.entries(JSON.parse(pasted.value)));
    } catch {
      return fill(note, "That is not what the last cell prints. Copy the whole line, from { to }.");
    }
    const known = rows.filter((row) => results.has(row.key));
    const passed = known.filter((row) => typeof results.get(row.key) === "boolean");
    // A part that passed here keeps its points.
    for (const row of passed)
      if (results.get(row.key) || !store.get("scores", row.id))
        award(row, results.get(row.key) ? row.part.points : 0, "machine");
    const scored =
      known.length > passed.length
        ? " An open task's score has no official scale of points, so mark those yourself."
        : "";
    fill(
      note,
      known.length
        ? `Results entered: ${passed.length}.${scored}`
        : "None of these results is from this paper.",
    );
    refresh();
  }
  return el(
    "div",
    { className: "ed-try" },
    field("Paste the output of the notebook's last cell", pasted),
    button("Enter the results", enter),
    note,
  );
}

/** Shows the answer as it was left, and marks it if a machine can. @param {Row} row @param {string} notebook @param {() => void} refresh */
function marking(row, notebook, refresh) {
  const { spec, id, element, part } = row;
  const box = answerBox(element, spec, id, () => {});
  for (const control of all(element, "input, textarea")) control.setAttribute("disabled", "");
  fill(box.actions);
  const hasChecklist = checklist(element, id, (points) => {
    noteAnswer(row.key, points >= part.points);
    refresh();
  });
  row.by =
    spec.mode === "self" || spec.graded === "score" || (hasChecklist && spec.graded === "reasoning")
      ? "self"
      : "machine";
  const marked = store.get("scores", id);
  if (!hasChecklist && (row.by === "self" || spec.mode === "notebook")) {
    const points = el("input", {
      type: "number",
      min: "0",
      max: `${part.points}`,
      step: "any",
      required: true,
      value: `${marked?.points ?? ""}`,
    });
    points.onchange = () =>
      points.reportValidity() && (award(row, points.valueAsNumber, "self"), refresh());
    box.actions.append(field(`Your own mark, out of ${part.points}`, points));
  }
  /** @param {boolean} isRight */
  const settle = (isRight) =>
    row.by === "machine" &&
    !store.get("scores", id) &&
    award(row, isRight ? part.points : 0, "machine");
  if (spec.mode === "self" || spec.mode === "notebook") return;
  if (spec.mode !== "code") {
    const isRight = grade(spec, box.read()).status === "right";
    box.say(
      isRight ? "right" : "wrong",
      isRight ? "Right." : box.read() ? "Wrong." : "Not answered.",
    );
    return void settle(isRight);
  }
  if (marked)
    return box.say(
      marked.points ? "right" : "wrong",
      marked.points ? "Right." : "It did not pass.",
    );
  return async () => {
    const { status } =
      box.read() === spec.starter ? { status: "wrong" } : await box.run(spec, true, notebook);
    if (status !== "unavailable" && status !== "stopped") settle(status === "passed");
  };
}

/** @param {HTMLElement} root @param {Catalog} catalog @param {Paper} paper @param {string} sitting */
export async function showReport(root, catalog, paper, sitting) {
  store.set("opened", paper.id, {});
  const problems = problemsOf(catalog, paper.id);
  const statements = await Promise.all(problems.map(examScript));
  const scripts = statements.map(({ script }) => script);
  /** @type {Row[]} */
  const rows = problems.flatMap((problem, index) =>
    problem.parts.map((part, place) => {
      const key = keyOf(problem, part);
      return {
        key,
        id: `${sitting}/${key}`,
        part,
        spec: statements[index].specs[part.label],
        element: all(scripts[index], ".ed-part")[place],
        by: "self",
      };
    }),
  );
  const summary = el("div", { className: "ed-report" });
  const refresh = () => void fill(summary, byTopic(catalog, rows));
  const codeChecks = rows.flatMap(
    (row) => marking(row, address(paper.notebook ?? paper.url), refresh) ?? [],
  );
  const advice =
    "A part counts under each of its topics. To mark a written answer, open its solution below and tick what you had.";
  fill(
    root,
    el("h2", {}, `Your report: ${paper.title}`),
    summary,
    el("p", {}, advice),
    paper.notebook && notebookForm(rows, refresh),
    ...scripts,
  );
  refresh();
  for (const check of codeChecks) await check().then(refresh);
}
