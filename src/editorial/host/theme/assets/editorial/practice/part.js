// Brings one part to life for practice: check my answer, run my code, and note what happened.
import { answerBox } from "./answer.js";
import { checklist, hasChecklist } from "./checklist.js";
import { all, button, downloadLink, el } from "./dom.js";
import { idOf } from "./ids.js";
import { lastSelfMark, note, stateOf, watchStates } from "./marks.js";
import { onReveal } from "./reveal.js";
import { isJudged, isUntouched, runCode } from "./running.js";
import { parsing } from "./short.js";
import { standing } from "./standing.js";
import { isDue, isSolved } from "./state.js";
import * as store from "./store.js";

/** @typedef {import("./answer.js").Box} Box */

/** @param {HTMLElement} part @param {Item} item */
export function noteHelpIn(part, item) {
  for (const seen of /** @type {const} */ (["hint", "solution"])) {
    for (const fold of all(part, `:scope > .ed-fold-${seen}`))
      onReveal(fold, () => note(item, { kind: "help", seen }));
  }
}

/** Each check shows its verdict, and returns whether the answer is right, or nothing if it was no attempt. @param {Box} box @param {CodeSpec} spec @param {string} notebook */
async function checkCode(box, spec, notebook) {
  const code = box.read();
  if (isUntouched(spec, code))
    return box.say("unclear", "Write your code in place of the starter, and then run it.");
  const outcome = await runCode(box, spec, true, notebook);
  if (box.read() !== code) box.withdraw();
  if (isJudged(outcome)) return outcome.status === "passed";
}

/** @param {Box} box @param {Spec} spec @param {HTMLElement} part */
async function checkAnswer(box, spec, part) {
  const parser = await parsing();
  if (!parser) return box.say("unclear", "The check could not be loaded. Reload the page.");
  const { status, message, reply: label } = parser.grade(spec, box.read());
  const replies = all(part, ".ed-box-wrong [data-item]").filter(
    (item) => item.dataset.item === label,
  );
  const reply = replies[0]?.querySelector(":scope > div")?.cloneNode(true);
  const asksReasoning = status === "right" && spec.graded === "reasoning";
  box.say(
    status,
    message,
    reply,
    asksReasoning && " Now compare your reasoning with the solution.",
  );
  box.showVerdict();
  if (status !== "unclear") return status === "right";
}

/** A review starts clean: what was entered before it fell due stays stored, but is not shown. @template {{at: number}} E @param {E | undefined} entry @param {State} state */
const unlessBeforeReview = (entry, state) =>
  entry && isDue(state, Date.now()) && entry.at < (state.due ?? 0) ? undefined : entry;

/** @param {HTMLElement} part @param {Spec} spec @param {Item} item */
function selfMarking(part, spec, item) {
  if (!hasChecklist(part)) return () => {};
  const show = checklist(part, spec.points, (mark) => note(item, { kind: "self", ...mark }));
  return () => show(unlessBeforeReview(lastSelfMark(item), stateOf(item.part)));
}

/**
 * Returns a function to call when the part leaves the page.
 * @param {HTMLElement} part @param {Spec} spec @param {Item} item @param {string} notebook
 */
export function mountPart(part, spec, item, notebook) {
  const id = idOf(item);
  const box = answerBox(part, spec, id, (text) => store.set("answers", id, { text }), check);
  const state = standing((status) => note(item, { kind: "status", status }));
  const showTicks = selfMarking(part, spec, item);
  const isLongWork = ["code", "self", "notebook"].includes(spec.mode);

  async function check() {
    const right =
      spec.mode === "code"
        ? await checkCode(box, spec, notebook)
        : await checkAnswer(box, spec, part);
    if (typeof right !== "boolean") return;
    note(item, { kind: "attempt", right });
    // Trying the options one by one is no better than looking.
    if (spec.mode === "choice" && !right) note(item, { kind: "help", seen: "option" });
    if (!right && isSolved(stateOf(item.part).status))
      box.add(el("p", {}, "You solved this part earlier, so it stays solved."));
  }
  function showAnswer() {
    const stored = store.get("answers", id);
    box.show((isLongWork ? stored : unlessBeforeReview(stored, stateOf(item.part)))?.text);
  }
  function showState() {
    state.show(stateOf(item.part));
    showTicks();
  }

  if (spec.mode === "notebook")
    box.actions.append(downloadLink("Check it in the notebook", notebook));
  else if (spec.mode !== "self")
    box.actions.prepend(button(spec.mode === "code" ? "Run" : "Check", check, "ed-primary"));
  box.actions.append(state.control);
  box.element.append(state.reason);
  part.addEventListener("focusin", parsing, { once: true });
  noteHelpIn(part, item);
  showAnswer();
  showState();
  const watches = [store.watch(["answers"], showAnswer), watchStates(showState)];
  return () => watches.forEach((end) => end());
}
