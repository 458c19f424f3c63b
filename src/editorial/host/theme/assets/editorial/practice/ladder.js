// Chooses the questions of a drill, from the easiest up.
import { least } from "./bank.js";

/** How far each result moves the level: two right answers go up by one. @type {Record<Status, number>} */
const MOVES = { alone: 0.5, hints: 0, none: 0, missed: -1 };
/** Each time that a template is asked, it counts as this much further from the level. */
const WEAR = 0.6;

/** The easiest level that holds something that the reader has yet to solve alone. @param {Template[]} pool @param {Map<string, State>} states */
export function firstLevel(pool, states) {
  const open = pool.filter(({ part }) => states.get(part)?.status !== "alone");
  return Math.min(...open.map(({ difficulty }) => difficulty), highest(pool));
}

/** @param {Template[]} pool */
const highest = (pool) => Math.max(...pool.map(({ difficulty }) => difficulty));

/** @param {Template[]} pool @param {number} first @param {Turn[]} turns */
export function levelAfter(pool, first, turns) {
  const [low, high] = [Math.min(...pool.map(({ difficulty }) => difficulty)), highest(pool)];
  return Math.floor(
    turns.reduce(
      (level, { status }) => Math.max(low, Math.min(high, level + MOVES[status])),
      first,
    ),
  );
}

/** Near the level, and not the one just asked. The pool's order settles a tie. @param {Template[]} pool @param {number} first @param {Turn[]} turns */
export function nextTemplate(pool, first, turns) {
  const level = levelAfter(pool, first, turns);
  return least(pool, ({ part, difficulty }) => [
    Number(part === turns.at(-1)?.part),
    Math.abs(difficulty - level) + WEAR * turns.filter((turn) => turn.part === part).length,
  ]);
}
