// Choosing questions: variants, the drill's ladder, the review list and a fresh paper.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  freshVariant,
  templatesIn,
} from "../../src/editorial/host/theme/assets/editorial/practice/bank.js";
import { reviewsIn } from "../../src/editorial/host/theme/assets/editorial/practice/due.js";
import { emptyProgress } from "../../src/editorial/host/theme/assets/editorial/practice/format.js";
import { freshPaper } from "../../src/editorial/host/theme/assets/editorial/practice/fresh.js";
import { idOf, questionOf } from "../../src/editorial/host/theme/assets/editorial/practice/ids.js";
import {
  firstLevel,
  nextTemplate,
} from "../../src/editorial/host/theme/assets/editorial/practice/ladder.js";
import { askedBy } from "../../src/editorial/host/theme/assets/editorial/practice/sitting.js";
import { statesOf } from "../../src/editorial/host/theme/assets/editorial/practice/state.js";

const DAY = 86_400_000;
const range = (count) => [...Array(count).keys()];
const seeded = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** Templates over 30 topics and 4 levels. One in `longEvery` is worth 10 points. */
function catalogOf(count, longEvery = 2) {
  const parts = range(count).map((n) => ({
    label: `${n}`,
    variants: 12,
    difficulty: 1 + (n % 4),
    points: n % longEvery ? 5 : 10,
    topics: [`topic-${Math.floor(n / Math.ceil(count / 30))}`],
  }));
  const extra = { label: "1", variants: 12, difficulty: 1, points: 5, topics: ["topic-0"] };
  return {
    papers: [{ id: "bank" }, { id: "mock", mock: true }],
    problems: [
      { id: "bank/1", paper: "bank", parts },
      {
        id: "bank/2",
        paper: "bank",
        parts: [{ ...extra, topics: ["topic-0", "later"] }, { label: "plain" }],
      },
      { id: "mock/1", paper: "mock", parts: [extra] },
    ],
    topics: [
      ...range(30).map((n) => ({ name: `topic-${n}`, round: 1 })),
      { name: "later", round: 2 },
    ],
  };
}
const sitting = (questions, start) => ({
  paper: "fresh",
  sections: [{ questions, minutes: 60, start, end: 0 }],
});

test("a variant comes again only after all the others, however it was met", () => {
  const [part, progress] = ["bank/1#1", emptyProgress()];
  progress.events.set("a", { part, variant: 2, kind: "help", seen: "hint", at: 1 });
  progress.answers.set(`${part}~3`, { text: "7", at: 2 });
  progress.answers.set(`${part}0~4`, { text: "of another part", at: 2 });
  progress.sittings.set("fresh@3", sitting([questionOf({ part, variant: 1 })], 3));
  progress.sittings.set("bank@4", sitting([{ problem: "bank/1" }], 4));
  const shown = [];
  while (shown.length < 6)
    shown.push({ part, variant: freshVariant({ part, variants: 5 }, progress, shown, 0.3) });
  assert.deepEqual(
    shown.map(({ variant }) => variant),
    [4, 2, 3, 1, 0, 4],
  );
});

function drill(pool, statuses, first = 1) {
  const turns = [];
  for (const status of statuses) turns.push({ ...nextTemplate(pool, first, turns), status });
  return turns;
}

test("the drill goes up after two right answers, and down after a miss", () => {
  const results =
    "alone alone hints none alone alone alone alone alone missed missed missed missed alone";
  const levels = drill(templatesIn(catalogOf(150)), results.split(" ")).map(
    ({ difficulty }) => difficulty,
  );
  assert.deepEqual(levels, [1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 3, 2, 1, 1]);
});

test("the drill varies its questions in a small pool, and goes on in a pool of one", () => {
  const pool = templatesIn(catalogOf(4));
  const parts = drill(pool, Array(30).fill("alone")).map(({ part }) => part);
  assert.equal(new Set(parts).size, pool.length);
  assert.ok(parts.every((part, index) => part !== parts[index - 1]));
  assert.equal(drill(pool.slice(0, 1), ["alone", "missed", "alone"]).at(-1).part, pool[0].part);
});

test("the drill starts at the easiest level that is not yet solved alone", () => {
  const pool = templatesIn(catalogOf(8));
  const solvedUpTo = (level) =>
    new Map(
      pool.map(({ part, difficulty }) => [
        part,
        { status: difficulty <= level ? "alone" : "hints" },
      ]),
    );
  assert.deepEqual(
    [0, 2, 4].map((level) => firstLevel(pool, solvedUpTo(level))),
    [1, 3, 4],
  );
});

test("reviews come in the order in which they fall due, but not while their problem is sat", () => {
  const progress = emptyProgress();
  ["bank/2#plain", "bank/1#3", "gone/1#1"].forEach((part, n) =>
    progress.events.set(part, { part, kind: "attempt", right: false, at: DAY + n }),
  );
  const listed = () =>
    reviewsIn(catalogOf(10), progress, statesOf(progress), 3 * DAY).map(({ part, variants }) => [
      part,
      variants,
    ]);
  assert.deepEqual(listed(), [
    ["bank/2#plain", undefined],
    ["bank/1#3", 12],
  ]);
  progress.sittings.set("fresh@1", sitting([{ problem: "bank/2" }], 3 * DAY));
  assert.deepEqual(listed(), [["bank/1#3", 12]]);
});

for (const [size, longEvery, templates, topics] of [
  [10, 2, 10, 10],
  [150, 2, 20, 20],
  [150, 5, 20, 20],
]) {
  test(`a paper from ${size} templates, one in ${longEvery} long, has the shape of Round 1`, () => {
    const catalog = catalogOf(size, longEvery);
    for (const seed of range(10)) {
      const items = freshPaper(catalog, emptyProgress(), seeded(seed + 1));
      const asked = askedBy(catalog, items.map(questionOf));
      assert.equal(new Set(items.map((item) => idOf(item))).size, 20);
      assert.equal(
        asked.reduce((total, { facts }) => total + facts.points, 0),
        150,
      );
      assert.equal(new Set(items.slice(0, templates).map(({ part }) => part)).size, templates);
      assert.equal(new Set(asked.map(({ facts }) => facts.topics[0])).size, topics);
      assert.ok(asked.every(({ problem }) => problem.id === "bank/1"));
    }
  });
}

test("a paper is as long as the bank allows, and a variant that does not exist is not asked", () => {
  assert.deepEqual(
    [0, 1].map((size) => freshPaper(catalogOf(size), emptyProgress()).length),
    [0, 12],
  );
  const asked = (variant) =>
    askedBy(catalogOf(1), [{ problem: "bank/1", label: "0", variant }]).length;
  assert.deepEqual([11, 12].map(asked), [1, 0]);
});

test("a paper takes the quick questions of a primer only if there are no others", () => {
  const primer = { ...catalogOf(30).problems[0], id: "learn/1", paper: "learn" };
  const sources = (size) => {
    const catalog = catalogOf(size);
    catalog.problems.push(primer);
    return [...new Set(freshPaper(catalog, emptyProgress()).map(({ part }) => part.split("#")[0]))];
  };
  assert.deepEqual([10, 0].map(sources), [["bank/1"], ["learn/1"]]);
});
