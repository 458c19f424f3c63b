// After a sitting: joins the marking, the stored scores and what shows them.
import { hasChecklist } from "./checklist.js";
import { button, dateAndTime, el, field, fill } from "./dom.js";
import { handedIn } from "./handed.js";
import { immediateScore, isSelfMarked, machineScore, notebookResults } from "./marking.js";
import { noteHelpIn } from "./part.js";
import { isJudged, runCode } from "./running.js";
import { notebookFor, scriptOf } from "./script.js";
import { isAbandoned, questionsOf, titleOf } from "./sitting.js";
import * as store from "./store.js";
import { byTopic, totals } from "./summary.js";

/** @typedef {ReturnType<typeof rowOf>} Row */

const ABANDONED = "Nothing was answered, so this sitting does not count in your progress.";

/** @param {Posed} posed @param {number} index */
function rowOf(posed, index) {
  const { id, element, spec } = posed;
  element.id = `answer-${index + 1}`;
  noteHelpIn(element, posed);
  const view = handedIn(posed, store.get("answers", id), (mark) =>
    store.set("scores", id, { ...mark, by: "self" }),
  );
  return { ...posed, view, isSelfMarked: isSelfMarked(spec, hasChecklist(element)) };
}

/** @param {Posed[]} posed */
function markAtOnce(posed) {
  for (const { id, spec, element } of posed.filter((own) => !store.get("scores", own.id))) {
    const score = immediateScore(spec, store.get("answers", id), hasChecklist(element));
    if (score) store.set("scores", id, score);
  }
}

/** Code that could not be run stays to be marked, with a button to try again. @param {Row[]} rows @param {Paper | undefined} paper @param {() => boolean} isShown */
async function markCode(rows, paper, isShown) {
  for (const { id, spec, view, problem, isSelfMarked } of rows) {
    if (spec.mode !== "code" || isSelfMarked || store.get("scores", id) || !isShown()) continue;
    const outcome = await runCode(view, spec, true, notebookFor(paper, problem));
    if (!isShown()) return;
    const retry = button("Check it again", () => markCode(rows, paper, isShown));
    fill(view.actions, !isJudged(outcome) && retry);
    if (isJudged(outcome)) store.set("scores", id, machineScore(spec, outcome.status === "passed"));
  }
}

/** Returns what to tell the reader. @param {Row[]} rows @param {string} pasted */
function enterResults(rows, pasted) {
  const results = notebookResults(pasted);
  if (!results) return "That is not what the last cell prints. Copy the whole line, from { to }.";
  const known = rows.filter(({ part }) => results.has(part));
  if (!known.length) return "None of these results is from this paper.";
  const judged = known.filter(({ part }) => typeof results.get(part) === "boolean");
  for (const { id, part, spec } of judged) {
    // A part that has won points keeps them.
    if (results.get(part) || !store.get("scores", id)?.points)
      store.set("scores", id, machineScore(spec, Boolean(results.get(part))));
  }
  const open = " An open task's score has no official scale of points, so mark those yourself.";
  return `Results entered: ${judged.length}.${known.length > judged.length ? open : ""}`;
}

/** @param {(pasted: string) => string} enter */
function notebookForm(enter) {
  const pasted = el("textarea", { rows: 2, spellcheck: false });
  const note = el("p", { role: "status" });
  return el(
    "div",
    { className: "ed-try ed-no-print" },
    field("Paste the output of the notebook's last cell", pasted),
    button("Enter the results", () => fill(note, enter(pasted.value))),
    note,
  );
}

/** Call `end` when the report leaves the page. @param {import("./stages.js").Context} context @param {() => void} discard */
export async function report({ catalog, id, sitting, paper }, discard) {
  const { script, posed } = await scriptOf(catalog, questionsOf(sitting), id);
  markAtOnce(posed);
  const rows = posed.map(rowOf);
  const [top, topics] = [el("div"), el("div")];
  function show() {
    fill(
      top,
      isAbandoned(store.progress, id) && el("p", {}, ABANDONED),
      ...totals(store.progress, rows),
    );
    fill(topics, byTopic(store.progress, rows, catalog));
    for (const row of rows) row.view.show(store.get("scores", row.id));
  }
  show();
  const unwatch = store.watch(["scores"], show);
  let isShown = true;
  markCode(rows, paper, () => isShown);

  const element = el(
    "div",
    {},
    el("h2", {}, `Your report: ${titleOf(catalog, sitting.paper)}`),
    el(
      "div",
      { className: "ed-report" },
      top,
      paper?.notebook && notebookForm((pasted) => enterResults(rows, pasted)),
      topics,
    ),
    el(
      "p",
      {},
      `A part counts under each of its topics. Sat on ${dateAndTime(sitting.sections[0].start)}. `,
      button("Discard this sitting", discard, "ed-no-print"),
    ),
    script,
  );
  function end() {
    isShown = false;
    unwatch();
  }
  return { element, end };
}
