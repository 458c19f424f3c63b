import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  fromExport,
  nameOf,
  toExport,
} from "../../src/editorial/host/theme/assets/editorial/practice/exports.js";
import { sittingScores } from "../../src/editorial/host/theme/assets/editorial/practice/sitting.js";
import { statesOf } from "../../src/editorial/host/theme/assets/editorial/practice/state.js";

const [ONE, TWO] = [1, 2].map((version) =>
  JSON.parse(readFileSync(new URL(`../fixtures/progress-${version}.json`, import.meta.url))),
);
const PAPER = "usaaio/2030/round-1";
const open = (data) => fromExport(new Blob([JSON.stringify(data)]));
const statuses = (progress) =>
  Object.fromEntries([...statesOf(progress)].map(([part, { status }]) => [part, status]));

test("format 1 keeps every status, and every other entry", async () => {
  const progress = await open(ONE);
  const marks = Object.entries(ONE.marks).map(([part, { status }]) => [part, status]);
  assert.deepEqual(statuses(progress), Object.fromEntries(marks));
  const saved = JSON.parse(toExport(progress));
  for (const name of ["answers", "scores", "opened", "settings"])
    assert.deepEqual(saved[name], ONE[name]);
  assert.equal(Object.values(saved.events).filter(({ seen }) => seen === "hint").length, 1);
  assert.deepEqual(
    saved.sittings[`${PAPER}@1797000000000`].sections,
    TWO.sittings[`${PAPER}@1797000000000`].sections,
  );
  assert.deepEqual(await open(saved), progress);
});

test("a checklist of format 1 keeps its ticks and the status that it had", async () => {
  const [part, at] = [`${PAPER}/1#1.3`, 1799000000000];
  const progress = await open({
    ...ONE,
    scores: { [part]: { points: 2, by: "self", ticks: [0], at } },
  });
  assert.deepEqual([...progress.events.values()].at(-1), {
    part,
    kind: "self",
    points: 2,
    ticks: [0],
    at,
  });
  assert.equal(statuses(progress)[part], "alone");
});

test("format 2 gives a name, states and the scores of sittings", async () => {
  const progress = await open(TWO);
  assert.deepEqual(JSON.parse(toExport(progress)), TWO);
  assert.equal(nameOf(progress), "<b>Student</b>");
  assert.deepEqual(statuses(progress), {
    [`${PAPER}/1#1.1`]: "missed",
    [`${PAPER}/1#1.2`]: "alone", // in the sitting, so a hint days later takes nothing away
    [`${PAPER}/1#1.3`]: "alone",
    [`${PAPER}/1#1.4`]: "missed",
    [`${PAPER}/2#2.1`]: "missed",
    "usaaio/1999/gone/1#1.1": "alone",
  });
  const parts = [2, 3, 4, 5].map((points) => ({ label: `1.${points - 1}`, points }));
  const catalog = { papers: [], problems: [{ id: `${PAPER}/1`, parts }] };
  assert.deepEqual(
    sittingScores(progress, catalog, 2e12).map(({ paper, points, of, toMark }) => [
      paper,
      points,
      of,
      toMark,
    ]),
    [
      ["fresh", 4, 4, 0],
      [PAPER, 5, 14, 2],
    ],
  );
});

test("a bad file is refused with its reason", async () => {
  const files = {
    "not a whole export": null,
    "format version 3": { ...TWO, version: 3 },
    "format version constructor": { ...TWO, version: "constructor" },
    'the entry "b" of its "marks" is damaged': { ...ONE, marks: { b: { status: "won", at: 1 } } },
    'the entry "b" of its "events" is damaged': {
      ...TWO,
      events: { b: { ...TWO.events.b, kind: "attempt" } },
    },
    '"answers" are missing': { ...ONE, answers: null },
  };
  for (const [reason, data] of Object.entries(files))
    await assert.rejects(open(data), new RegExp(reason));
});
