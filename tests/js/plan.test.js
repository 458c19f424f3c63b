import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyProgress } from "../../src/editorial/host/theme/assets/editorial/practice/format.js";
import {
  minutesOf,
  schedule,
} from "../../src/editorial/host/theme/assets/editorial/practice/schedule.js";
import { statesOf } from "../../src/editorial/host/theme/assets/editorial/practice/state.js";

const [DAY, NOW] = [864e5, 2e12];
const TOPICS = ["numpy", "calculus", "svm", "pca"];
const [MOCK_1, MOCK_2] = [1, 2].map((number) => `usaaio/2027/mock-${number}`);
const [OLD, LATEST] = [2025, 2026].map((year) => `usaaio/${year}/round-1`);

const problem = (paper, number, topic, count, difficulty, more) => ({
  id: `${paper}/${number}`,
  paper,
  topics: [topic],
  difficulty,
  parts: Array.from({ length: count }, (_, n) => ({
    label: `${number}.${n + 1}`,
    points: 5,
    topics: [topic],
    ...more,
  })),
});
const CATALOG = {
  topics: TOPICS.map((name) => ({ name, title: name })),
  papers: [
    { id: "learn", contest: "learn" },
    ...[MOCK_1, MOCK_2].map((id) => ({ id, contest: "usaaio", mock: true, minutes: 135 })),
    { id: LATEST, contest: "usaaio", round: "Round 1", year: 2026, mock: false },
    { id: OLD, contest: "usaaio", round: "Round 1", year: 2025, mock: false },
  ],
  problems: [
    ...TOPICS.map((topic, n) => problem("learn", n + 1, topic, 6, 1, n === 1 && { variants: 12 })),
    problem(OLD, 9, "svm", 8, 1, { variants: 12 }),
    ...[MOCK_1, MOCK_2, LATEST].flatMap((paper) => [
      problem(paper, 1, "numpy", 5, 2),
      problem(paper, 2, "svm", 4, 3),
    ]),
    ...TOPICS.map((topic, n) => problem(OLD, n + 1, topic, [18, 1, 4, 7][n], n + 1)),
  ],
};
const keysOf = ({ id }, parts) => parts.map(({ label }) => `${id}#${label}`);
const keysIn = (paper) =>
  CATALOG.problems.filter((own) => own.paper === paper).flatMap((own) => keysOf(own, own.parts));
const ALL = CATALOG.papers.flatMap(({ id }) => keysIn(id));

function answer(progress, part, right, at = NOW - 2 * DAY) {
  progress.events.set(`${progress.events.size}`, { part, kind: "attempt", right, at });
}

function sit(progress, paper, points) {
  const start = NOW - 3 * DAY;
  const questions = [1, 2].map((number) => ({ problem: `${paper}/${number}` }));
  progress.sittings.set(`${paper}@${start}`, {
    paper,
    sections: [{ questions, minutes: 60, start, end: start + 9 }],
  });
  for (const part of keysIn(paper))
    if (points(part) !== undefined)
      progress.scores.set(`${paper}@${start}/${part}`, {
        points: points(part),
        of: 5,
        by: "machine",
      });
}

const plan = (progress, days, weekly) =>
  schedule(CATALOG, progress, { round: "usaaio-1", days, weekly, now: NOW });
const tasksOf = ({ weeks }) => weeks.flatMap(({ tasks }) => tasks);
const named = ({ kind, problem, paper, sitting }) =>
  `${kind} ${problem?.id ?? paper?.id ?? sitting.split("@")[0]}`;

const CASES = Array.from({ length: 400 }, (_, index) => {
  let seed = 48271 * (index + 1);
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const progress = emptyProgress();
  const sat = [MOCK_1, MOCK_2, LATEST].filter(() => random() < 0.3);
  for (const paper of sat) sit(progress, paper, () => (random() < 0.6 ? 5 : 0));
  const share = random() ** 2;
  for (const part of [...keysIn("learn"), ...keysIn(OLD), keysIn(LATEST)[0]])
    if (random() < share) answer(progress, part, random() < 0.6, NOW - 5 * random() * DAY);
  const [days, weekly] = [1 + Math.floor(90 * random() ** 2), 60 + Math.floor(900 * random() ** 2)];
  return {
    progress,
    sat,
    days,
    weekly,
    made: plan(progress, days, weekly),
    states: statesOf(progress),
  };
});

test("the weeks end at the round, and none has more than the weekly time", () => {
  for (const { made, days, weekly } of CASES) {
    assert.equal(made.weeks.at(-1).day + made.weeks.at(-1).days, days);
    for (const week of made.weeks) {
      const hasMock = week.tasks.some(({ kind }) => kind === "mock");
      assert.ok(minutesOf(week.tasks) <= (hasMock ? weekly : (weekly * week.days) / 7));
    }
  }
});

test("a mock that was sat is gone, and an unseen one is in the last week if a week can hold it", () => {
  for (const { made, sat, weekly } of CASES) {
    const unseen = [MOCK_1, MOCK_2].filter((id) => !sat.includes(id));
    const mocks = (tasks) =>
      tasks.filter(({ kind }) => kind === "mock").map(({ paper }) => paper.id);
    assert.deepEqual(mocks([...tasksOf(made), ...made.leftOut]).sort(), unseen);
    assert.equal(mocks(made.weeks.at(-1).tasks).length > 0, unseen.length > 0 && weekly >= 135);
    assert.deepEqual(mocks(made.weeks.slice(0, -2).flatMap(({ tasks }) => tasks)), []);
  }
});

test("each part that is left comes once, and nothing that is settled, is a template or is in a paper to sit", () => {
  for (const { made, states, days } of CASES) {
    const tasks = [...tasksOf(made), ...made.leftOut].filter(({ parts }) => parts);
    const keys = (...kinds) =>
      tasks
        .filter(({ kind }) => kinds.includes(kind))
        .flatMap(({ problem, parts }) => keysOf(problem, parts))
        .sort();
    const having = (status, all) =>
      all
        .filter(
          (key) => (states.get(key)?.status ?? "none") === status && !key.startsWith(`${OLD}/9`),
        )
        .sort();
    const due = having("alone", ALL).filter((key) => states.get(key).due < NOW + days * DAY);
    assert.deepEqual(keys("review"), [...having("missed", ALL), ...due].sort());
    assert.deepEqual(keys("problem"), having("none", keysIn(OLD)));
    assert.deepEqual(keys("primer"), having("none", [...new Set(keys("primer"))]));
  }
});

test("a problem comes after the primer on its topic", () => {
  let seen = 0;
  for (const { made } of CASES) {
    const tasks = tasksOf(made);
    for (const [index, task] of tasks.entries()) {
      if (task.kind !== "problem") continue;
      const isItsPrimer = ({ kind, problem }) =>
        kind === "primer" && problem.topics[0] === task.problem.topics[0];
      assert.ok(![...tasks.slice(index), ...made.leftOut].some(isItsPrimer));
      seen += 1;
    }
  }
  assert.ok(seen > 100);
});

test("a new student gets the primers in order, then the latest paper in one go, then the mocks", () => {
  const made = plan(emptyProgress(), 70, 300);
  const course = TOPICS.flatMap((_, n) => [`primer learn/${n + 1}`, `problem ${OLD}/${n + 1}`]);
  assert.deepEqual(
    [...new Set(tasksOf(made).map(named))],
    [...course, `paper ${LATEST}`, `mock ${MOCK_1}`, `mock ${MOCK_2}`],
  );
  assert.deepEqual(
    made.weeks.slice(-3).map(({ tasks }) => tasks.map(({ minutes }) => minutes)),
    [[225], [180], [180]],
  );
});

test("when time is tight, the primers still come before the first sitting", () => {
  const kinds = tasksOf(plan(emptyProgress(), 21, 270)).map(({ kind }) => kind);
  assert.ok(kinds.includes("problem") && kinds.lastIndexOf("primer") < kinds.indexOf("problem"));
  assert.ok(kinds.lastIndexOf("primer") < kinds.indexOf("mock"));
});

test("with no time for every primer, those that the papers use most are kept, in their order", () => {
  const primers = tasksOf(plan(emptyProgress(), 7, 120)).map(named);
  assert.deepEqual(primers, ["primer learn/1", "primer learn/3"]);
});

test("one missed exercise brings back that exercise alone", () => {
  const progress = emptyProgress();
  for (const part of keysIn("learn").slice(0, 6)) answer(progress, part, !part.endsWith("1.4"));
  const own = tasksOf(plan(progress, 70, 300)).filter(({ problem }) => problem?.id === "learn/1");
  assert.deepEqual(
    own.map(({ kind, parts, minutes }) => [kind, parts.map(({ label }) => label), minutes]),
    [["review", ["1.4"], 10]],
  );
});

test("short time goes to the weak topic, and a known topic needs no primer", () => {
  const progress = emptyProgress();
  sit(progress, MOCK_1, (part) => (part.includes("#2.") ? 0 : 5));
  const made = plan(progress, 14, 210);
  assert.deepEqual(
    made.weak.map(({ name }) => name),
    ["svm"],
  );
  assert.deepEqual(
    [...new Set(tasksOf(made).map(named))],
    [`review ${MOCK_1}/2`, "primer learn/3", `problem ${OLD}/3`, `mock ${MOCK_2}`],
  );
  assert.ok(!made.leftOut.map(named).includes("primer learn/1"));
});

test("with room for one mock, it is the one that was never opened", () => {
  const progress = emptyProgress();
  progress.opened.set(MOCK_2, {});
  assert.equal(named(tasksOf(plan(progress, 7, 180)).at(-1)), `mock ${MOCK_1}`);
});

test("a sitting with parts to mark is finished first, and a discarded one is sat again", () => {
  const progress = emptyProgress();
  sit(progress, MOCK_1, (part) => (part.endsWith("2.1") ? undefined : 5));
  assert.equal(named(tasksOf(plan(progress, 28, 300))[0]), `mark ${MOCK_1}`);
  for (const sitting of progress.sittings.values()) sitting.discarded = true;
  assert.ok(
    tasksOf(plan(progress, 28, 300))
      .map(named)
      .includes(`mock ${MOCK_1}`),
  );
});

test("a review waits until it is due", () => {
  const progress = emptyProgress();
  for (const ago of [20, 15, 8, 1]) answer(progress, "learn/1#1.1", ago < 20, NOW - ago * DAY);
  const weekOf = (days) =>
    plan(progress, days, 300).weeks.findIndex(({ tasks }) =>
      tasks.some(({ kind }) => kind === "review"),
    );
  assert.deepEqual([weekOf(70), weekOf(14)], [2, -1]);
});

test("a primer takes its own minutes, or else an hour", () => {
  const problems = [{ ...CATALOG.problems[0], minutes: 30 }, ...CATALOG.problems.slice(1)];
  const wish = { round: "usaaio-1", days: 70, weekly: 600, now: NOW };
  const tasks = tasksOf(schedule({ ...CATALOG, problems }, emptyProgress(), wish));
  const timeFor = (id) => minutesOf(tasks.filter(({ problem }) => problem?.id === id));
  assert.deepEqual(["learn/1", "learn/2"].map(timeFor), [30, 60]);
});

test("each round has its own lessons and mocks, and the easiest mock comes first", () => {
  const [EASY, SECOND] = ["usaaio/2027/mock-3", "usaaio/2027/mock-round-2"];
  const catalog = {
    ...CATALOG,
    papers: [
      ...CATALOG.papers,
      ...[EASY, SECOND].map((id) => ({ id, contest: "usaaio", mock: true, minutes: 135 })),
    ],
    problems: [
      ...CATALOG.problems,
      { ...problem("learn", 30, "numpy", 2, 1), level: "round-2" },
      { ...problem("learn", 31, "numpy", 2, 1), level: "ioai" },
      problem(EASY, 1, "numpy", 4, 1),
      problem(SECOND, 1, "numpy", 4, 4),
    ],
  };
  const planned = (round) =>
    tasksOf(schedule(catalog, emptyProgress(), { round, days: 200, weekly: 600, now: NOW }))
      .map(named)
      .filter((name, index, all) => /mock|learn\/3\d/.test(name) && name !== all[index - 1]);
  assert.deepEqual(
    planned("usaaio-1"),
    [EASY, MOCK_1, MOCK_2].map((id) => `mock ${id}`),
  );
  assert.deepEqual(planned("usaaio-2"), ["primer learn/30", `mock ${SECOND}`]);
  assert.deepEqual(planned("ioai"), ["primer learn/30", "primer learn/31"]);
});
