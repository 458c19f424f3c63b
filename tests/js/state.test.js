// Each case is a part's history, and how the part then stands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyProgress } from "../../src/editorial/host/theme/assets/editorial/practice/format.js";
import {
  UNTRIED,
  lastWorkedOn,
  statesOf,
} from "../../src/editorial/host/theme/assets/editorial/practice/state.js";

const [PART, START, HOUR] = ["paper/1#1.1", 1e12, 3_600_000];
const right = { kind: "attempt", right: true };
const wrong = { kind: "attempt", right: false };
const [hint, solution, option] = ["hint", "solution", "option"].map((seen) => ({
  kind: "help",
  seen,
}));
const self = (points) => ({ kind: "self", points, of: 5, ticks: [] });
const hand = (status) => ({ kind: "status", status });
const on = (variant, deed) => ({ ...deed, variant });
const sat = (points, by = "machine", sitting = {}) => ({
  score: { points, of: 5, by, ticks: [] },
  sitting,
});

/** A number in the history is a wait, in hours. */
function progressOf(history) {
  const progress = emptyProgress();
  let at = START;
  for (const step of history) {
    at += typeof step === "number" ? step * HOUR : 1;
    if (step.kind) progress.events.set(`${at}`, { part: PART, ...step, at });
    if (!step.score) continue;
    const end = step.sitting.ranOut ? 0 : at;
    const section = { questions: [{ problem: "paper/1" }], minutes: 1, start: at - 60_000, end };
    progress.sittings.set(`paper@${at}`, { paper: "paper", sections: [section], ...step.sitting });
    progress.scores.set(`paper@${at}/${PART}`, { ...step.score, at: at + 99 * HOUR });
  }
  return progress;
}

/** The status, the reason for a miss, and the hour at which the part is due. */
function standing(history) {
  const { status, reason, due } = statesOf(progressOf(history)).get(PART) ?? UNTRIED;
  return [status, reason, due && Math.round((due - START) / HOUR)].filter(Boolean).join(" ");
}

const CASES = {
  "help alone is no attempt": [[hint, solution], "none"],
  "right with a hint": [[hint, right], "hints"],
  "right after the solution": [[solution, right], "missed solution 20"],
  "right after a wrong option": [[wrong, option, right], "missed option 20"],
  "help is forgotten the next day": [[solution, 20, right], "alone"],
  "a slip put right unaided needs no review": [[wrong, wrong, right], "alone"],
  "a miss put right with a hint comes back": [[wrong, hint, right], "hints 20"],
  "playing after a success takes nothing away": [[right, solution, wrong, right], "alone"],
  "a later wrong answer is a miss": [[right, 48, wrong], "missed wrong 68"],

  "ticking everything after an unaided answer": [
    [right, hint, solution, self(2), self(5)],
    "alone",
  ],
  "unticking to 0": [[right, solution, self(5), self(0)], "missed self 20"],
  "a proof with a hint": [[hint, solution, self(2), self(5)], "hints"],
  "a hint opened after the solution": [[solution, hint, self(5)], "alone"],
  "ticks do not undo a wrong answer": [[wrong, solution, self(5)], "missed wrong 20"],
  "a proof passes its review": [[solution, self(2), 24, solution, self(2), self(5)], "alone 92"],
  "a status set by hand": [[wrong, hand("alone")], "alone"],
  "a status cleared by hand": [[wrong, hand("none")], "none"],

  "help on another variant": [[on(1, solution), on(2, right)], "alone"],
  "help on the same variant": [[on(0, solution), on(0, right)], "missed solution 20"],
  "a miss on another variant": [[on(1, right), on(2, wrong)], "missed wrong 20"],
  "a success before it is due moves nothing": [[on(1, wrong), on(2, right)], "alone 20"],

  "the second gap": [[wrong, 24, right], "alone 92"],
  "the third gap": [[wrong, 24, right, 72, right], "alone 260"],
  "the fourth gap": [[wrong, 24, right, 72, right, 168, right], "alone 764"],
  "then it is retired": [[wrong, 24, right, 72, right, 168, right, 504, right], "alone"],
  "a hint keeps the gap": [[wrong, 24, hint, right], "hints 44"],
  "a slip in a review starts again": [[wrong, 24, right, 72, wrong, right], "alone 116"],
  "a review waits until the solution is forgotten": [[wrong, 10, solution], "missed wrong 30"],

  "wrong in a sitting": [[right, sat(0)], "missed wrong 20"],
  "blank in a sitting": [[sat(0, "blank")], "missed blank 20"],
  "a sitting is dated by its end, not its marking": [[sat(5, "self"), solution], "alone"],
  "a miss in a sitting is no slip": [[sat(0), right], "alone 20"],
  "a discarded sitting": [[right, sat(0, "machine", { discarded: true })], "alone"],
  "a sitting that ran out untouched": [[sat(0, "blank", { ranOut: true })], "none"],
};

for (const [name, [history, expected]] of Object.entries(CASES))
  test(name, () => assert.equal(standing(history), expected));

test("where the reader stopped includes unchecked text, but no sitting", () => {
  const progress = progressOf([right]);
  assert.equal(lastWorkedOn(progress).part, PART);
  progress.answers.set("paper/2#2.1~4", { text: "1", at: START + 5 });
  progress.answers.set(`paper@1/${PART}`, { text: "1", at: START + 9 });
  assert.deepEqual(lastWorkedOn(progress), { part: "paper/2#2.1", variant: 4, at: START + 5 });
});
