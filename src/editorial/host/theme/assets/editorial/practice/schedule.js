// Fits the work that is left into the weeks that are left. It reads no clock and no storage.
import { sortedBy } from "./bank.js";
import { sum } from "./dom.js";
import { ROUNDS, difficultyOf, minutesPerPart, workLeft } from "./tasks.js";

/** @typedef {import("./tasks.js").Task} Task */
/** @typedef {import("./tasks.js").Study} Study */
/** @typedef {import("./tasks.js").Sit} Sit */
/** @typedef {ReturnType<typeof workLeft>} Work */
/** @typedef {{day: number, days: number, minutes: number, tasks: Task[]}} Week `day` counts from today. */

const DAY = 24 * 60 * 60 * 1000;
const MINUTES_TO_GO_OVER_A_PAPER = 45;
/** A problem is not begun in a week with less time left than this. */
const SHORTEST_START = 30;
const ORDER_IN_A_WEEK = { mark: 0, review: 1, primer: 2, problem: 2, paper: 3, mock: 4 };

/** @param {Task[]} tasks */
export const minutesOf = (tasks) => sum(tasks.map(({ minutes }) => minutes));
/** @param {Week} week */
const room = (week) => week.minutes - minutesOf(week.tasks);

/**
 * `days` is the number of days before the round, with today, and `weekly` is in minutes.
 * @param {Catalog} catalog @param {Progress} progress
 * @param {{round: string, days: number, weekly: number, now: number}} wish
 */
export function schedule(catalog, progress, { round, days, weekly, now }) {
  const work = workLeft(catalog, progress, round, now);
  const weeks = emptyWeeks(days, weekly);
  const reviews = work.reviews.filter(({ due, isMissed }) => isMissed || due < now + days * DAY);
  /** @type {Task[]} */
  const leftOut = [];
  for (const sit of work.sits) if (!addSitting(weeks, sit, weekly)) leftOut.push(sit);
  for (const week of weeks) addTimeToGoOver(week);
  for (const task of [...work.marking, ...reviews]) {
    const day = Math.min(days - 1, "due" in task ? (task.due - now) / DAY : 0);
    const week = weeks.find((own) => day < own.day + own.days && task.minutes <= room(own));
    (week?.tasks ?? leftOut).push(task);
  }
  const likeRound = catalog.papers.filter((paper) => paper.round === ROUNDS[round].round);
  const wanted = byWorth(work, new Set(likeRound.map(({ id }) => id)));
  const { chosen, filled } = choose(work, wanted, weeks);
  return {
    weeks: filled.map((week) => ({ ...week, tasks: tidied(week.tasks) })),
    leftOut: tidied([...leftOut, ...wanted.filter((task) => !chosen.has(task))]),
    weak: work.weak,
  };
}

/** The last week ends on the eve of the round, so only the first can be short. @param {number} days @param {number} weekly @returns {Week[]} */
function emptyWeeks(days, weekly) {
  const weeks = [];
  for (let end = days; end > 0; end -= 7) {
    const length = Math.min(7, end);
    weeks.unshift({
      day: end - length,
      days: length,
      minutes: Math.floor((weekly * length) / 7),
      tasks: [],
    });
  }
  return weeks;
}

/** As late as it fits, in a week of its own if there is one. @param {Week[]} weeks @param {Sit} sit @param {number} weekly */
function addSitting(weeks, sit, weekly) {
  /** @param {Week} week */
  const fits = (week) => sit.minutes <= room(week);
  const [first] = weeks;
  const taken = minutesOf(weeks.flatMap(({ tasks }) => tasks)) + sit.minutes;
  // A past paper must leave time to learn, and a mock may stretch a short week to the weekly hours.
  if (sit.kind === "paper" && taken > sum(weeks.map(({ minutes }) => minutes)) / 2) return false;
  const stretched = minutesOf(first.tasks) + sit.minutes;
  if (sit.kind === "mock" && !weeks.some(fits) && stretched <= weekly) first.minutes = stretched;
  const week = weeks.findLast((own) => fits(own) && !own.tasks.length) ?? weeks.findLast(fits);
  week?.tasks.push(sit);
  return Boolean(week);
}

/** Each sitting gets time to go over it, as far as its week has any. @param {Week} week */
function addTimeToGoOver(week) {
  const extra = Math.min(MINUTES_TO_GO_OVER_A_PAPER, Math.floor(room(week) / week.tasks.length));
  week.tasks = week.tasks.map((task) => ({ ...task, minutes: task.minutes + extra }));
}

/** 0 for a weak topic, 2 for topics that the student has shown that they know. @param {Work} work @param {Study} task */
function urgency(work, task) {
  if (task.weak.length) return 0;
  return work.isKnown(task) ? 2 : 1;
}

/** What to keep when time is short comes first. @param {Work} work @param {Set<string>} likeRound */
function byWorth(work, likeRound) {
  /** @param {Study} task */
  const weakShare = ({ parts, weak }) =>
    parts.filter(({ topics }) => topics.some((topic) => weak.includes(topic))).length /
    parts.length;
  const problemKeys = (/** @type {Study} */ task) => [
    -weakShare(task),
    +!likeRound.has(task.problem.paper),
    difficultyOf(task.problem),
  ];
  const problems = sortedBy(work.problems, problemKeys);
  const primers = sortedBy(work.primers, (task) => [-work.useOf(task)]);
  return sortedBy([...primers, ...problems], (task) => [urgency(work, task)]);
}

/** Takes each task, with its primers, if the whole still fits. @param {Work} work @param {Study[]} wanted @param {Week[]} weeks */
function choose(work, wanted, weeks) {
  const ordered = sortedBy(wanted, (task) => [urgency(work, task), ...placeInCourse(work, task)]);
  const withPrimers = new Map(wanted.map((task) => [task, [...work.primersFor(task), task]]));
  /** @type {Set<Study>} */
  let chosen = new Set();
  let filled = weeks;
  for (const [task, needed] of withPrimers) {
    // Most of a large catalog is turned away here, without the cost of packing.
    if (minutesOf(needed.filter((own) => !chosen.has(own))) > sum(filled.map(room))) continue;
    const asked = ordered.filter((own) => own === task || chosen.has(own));
    const tasks = new Set(asked.flatMap((own) => withPrimers.get(own) ?? []));
    const packed = pack(weeks, [...tasks]);
    if (packed) [chosen, filled] = [tasks, packed];
  }
  const hurried = hasLatePrimer(filled) && pack(weeks, withPrimersEarly([...chosen]));
  return { chosen, filled: hurried || filled };
}

/** Whether a primer comes in a later week than a sitting. @param {Week[]} weeks */
function hasLatePrimer(weeks) {
  const first = weeks.findIndex(({ tasks }) => tasks.some((task) => "paper" in task));
  return (
    first >= 0 &&
    weeks.slice(first + 1).some(({ tasks }) => tasks.some(({ kind }) => kind === "primer"))
  );
}

/** After the work on weak topics, every primer and then the problems. @param {Study[]} tasks */
function withPrimersEarly(tasks) {
  const urgent = tasks.findLastIndex(({ weak }) => weak.length) + 1;
  return [
    ...tasks.slice(0, urgent),
    ...sortedBy(tasks.slice(urgent), ({ kind }) => [+(kind !== "primer")]),
  ];
}

/** A problem follows the last primer that it needs, and a hard one follows them all. @param {Work} work @param {Study} task */
function placeInCourse(work, task) {
  if (task.kind === "primer") return [work.primers.indexOf(task), 0];
  const difficulty = difficultyOf(task.problem);
  const last = (difficulty < 4 ? work.primersFor(task) : work.primers).at(-1);
  return [last ? work.primers.indexOf(last) : work.primers.length, difficulty];
}

/** The weeks with the tasks added in order, or nothing if they do not fit. A long problem runs on into the next week. @param {Week[]} before @param {Study[]} tasks */
function pack(before, tasks) {
  const weeks = before.map((week) => ({ ...week, tasks: [...week.tasks] }));
  let index = 0;
  for (const task of tasks) {
    const each = minutesPerPart(task.problem);
    let rest = task.parts;
    while (rest.length) {
      const week = weeks[index];
      if (!week) return;
      const least = Math.max(each, Math.min(rest.length * each, SHORTEST_START));
      const parts = rest.slice(0, room(week) < least ? 0 : Math.floor(room(week) / each));
      if (parts.length) week.tasks.push({ ...task, parts, minutes: parts.length * each });
      rest = rest.slice(parts.length);
      if (rest.length) index += 1;
    }
  }
  return weeks;
}

/** In the order in which to do them, with the reviews of one problem together. @param {Task[]} tasks */
function tidied(tasks) {
  /** @type {Map<Task | Problem, Task>} */
  const joined = new Map();
  for (const task of tasks) {
    const earlier = task.kind === "review" && joined.get(task.problem);
    if (task.kind !== "review") joined.set(task, task);
    else if (!earlier || earlier.kind !== "review") joined.set(task.problem, task);
    else
      joined.set(task.problem, {
        ...earlier,
        parts: [...earlier.parts, ...task.parts],
        minutes: earlier.minutes + task.minutes,
      });
  }
  return [...joined.values()].sort((a, b) => ORDER_IN_A_WEEK[a.kind] - ORDER_IN_A_WEEK[b.kind]);
}
