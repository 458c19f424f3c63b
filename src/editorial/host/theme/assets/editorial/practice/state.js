// From what happened to how each part stands. Nothing else decides a state.
import { parseId } from "./ids.js";
import { resultsOfSittings } from "./sitting.js";

/** @typedef {Item & {at: number} & (Deed | {kind: "sat", miss?: Reason})} Happening */
/** @typedef {{at: number, variant?: number, seen: Help}} Seen */
/** @typedef {State & {source?: Happening["kind"], isFirstMiss?: boolean}} Standing */

const HOUR = 60 * 60 * 1000;
/** One go at a part lasts this long. Then its help is forgotten. */
const ONE_GO = 20 * HOUR;
/** Each gap is a little short of whole days, so that a part is due at the reader's usual hour. */
const GAPS = [1, 3, 7, 21].map((days) => (24 * days - 4) * HOUR);

export const STATUSES = {
  none: "Not tried",
  alone: "Solved alone",
  hints: "Solved with hints",
  missed: "Missed",
};
/** @type {State} */
export const UNTRIED = { status: "none", at: 0, reviews: 0 };

/** @param {Status | undefined} status */
export const isSolved = (status) => status === "alone" || status === "hints";
/** @param {State} state @param {number} now */
export const isDue = (state, now) => state.due !== undefined && state.due <= now;

/** The state of every part that has a history, by its key. @param {Progress} progress @returns {Map<string, State>} */
export function statesOf(progress) {
  /** @type {Map<string, Happening[]>} */
  const histories = new Map();
  for (const event of [...progress.events.values(), ...resultsOfSittings(progress)]) {
    if (!histories.has(event.part)) histories.set(event.part, []);
    histories.get(event.part)?.push(event);
  }
  return new Map([...histories].map(([part, history]) => [part, stateAfter(history)]));
}

/** The part that the reader last worked on, outside a sitting. @param {Progress} progress @returns {(Item & {at: number}) | undefined} */
export function lastWorkedOn(progress) {
  const typed = [...progress.answers]
    .map(([id, { at }]) => ({ ...parseId(id), at }))
    .filter(({ sitting }) => !sitting);
  const last = [...progress.events.values(), ...typed].sort(byTime).at(-1);
  return last && { part: last.part, variant: last.variant, at: last.at };
}

/** @param {{at: number}} a @param {{at: number}} b */
const byTime = (a, b) => a.at - b.at;
/** @param {{at: number, variant?: number}} earlier @param {{at: number, variant?: number}} later */
const isSameGo = (earlier, later) =>
  earlier.variant === later.variant && later.at - earlier.at < ONE_GO;

/** @param {Happening[]} history @returns {State} */
function stateAfter(history) {
  /** @type {Standing} */
  let standing = UNTRIED;
  /** @type {Seen[]} */
  let help = [];
  for (const event of withoutRevisedMarks(history.sort(byTime))) {
    if (event.kind === "help") help = [...help.filter(({ at }) => event.at - at < ONE_GO), event];
    else
      standing = next(
        standing,
        event,
        help.filter((own) => isSameGo(own, event)).map(({ seen }) => seen),
      );
  }
  const { status, at, variant, reason, reviews } = standing;
  return { status, at, variant, reason, reviews, due: postponed(standing.due, help) };
}

/** A checklist is ticked a line at a time, so only the last mark of a go counts. @param {Happening[]} history */
function withoutRevisedMarks(history) {
  const marks = history.filter(({ kind }) => kind === "self");
  const revised = new Set(
    marks.filter((mark, index) => marks.slice(index + 1).some((later) => isSameGo(mark, later))),
  );
  return history.filter((event) => !revised.has(event));
}

/** A review waits until the solution is forgotten, unless it can have new numbers. @param {number | undefined} due @param {Seen[]} help */
function postponed(due, help) {
  const read = help.findLast(({ seen, variant }) => seen !== "hint" && variant === undefined);
  return due && read ? Math.max(due, read.at + ONE_GO) : due;
}

/** @param {Standing} before @param {Happening} event @param {Help[]} help seen in this go @returns {Standing} */
function next(before, event, help) {
  switch (event.kind) {
    case "status":
      if (event.status === "missed") return missed(before, event, "hand");
      return { status: event.status, at: event.at, reviews: 0 };
    case "attempt":
      if (event.right) return afterRight(before, event, help);
      // Trying other answers just after a success takes nothing away.
      if (isSolved(before.status) && isSameGo(before, event)) return before;
      return missed(before, event, "wrong");
    case "sat":
      return event.miss ? missed(before, event, event.miss) : afterRight(before, event, help);
    case "self":
      return afterSelfMark(before, event, help);
    default:
      return before;
  }
}

/** @param {Standing} before @param {Happening & Mark} event @param {Help[]} help */
function afterSelfMark(before, event, help) {
  if (event.of === undefined) return before;
  if (event.points < event.of) return missed(before, event, "self");
  if (before.source === "attempt" && isSameGo(before, event)) return before;
  // The checklist stands in the solution, so the mark is for the work done before that was opened.
  const opened = help.indexOf("solution");
  return afterRight(before, event, opened < 0 ? help : help.slice(0, opened));
}

/** @param {Standing} before @param {Happening} event @param {Help[]} help @returns {Standing} */
function afterRight(before, event, help) {
  const isRepeat =
    isSolved(before.status) && before.variant === event.variant && !isDue(before, event.at);
  if (isRepeat && help.length) return before;
  const giveaway = help.find((seen) => seen !== "hint");
  if (giveaway) return missed(before, event, giveaway);
  const status = help.length ? "hints" : "alone";
  const { at, variant, kind } = event;
  return { status, at, variant, source: kind, ...reviewAfter(before, event, status) };
}

/** @param {Standing} before @param {Happening} event @param {Status} status @returns {{reviews: number, due?: number}} */
function reviewAfter(before, event, status) {
  const isSlip = before.isFirstMiss && status === "alone" && isSameGo(before, event);
  if (isSlip) return { reviews: 0 };
  if (!isDue(before, event.at)) return { reviews: before.reviews, due: before.due };
  const reviews = status === "alone" ? before.reviews + 1 : before.reviews;
  return { reviews, due: reviews < GAPS.length ? event.at + GAPS[reviews] : undefined };
}

/** @param {Standing} before @param {Happening} event @param {Reason} reason @returns {Standing} */
function missed(before, event, reason) {
  const { at, variant, kind } = event;
  const wasClear = before.due === undefined || (before.isFirstMiss && isSameGo(before, event));
  const isFirstMiss = kind === "attempt" && wasClear;
  return {
    status: "missed",
    at,
    variant,
    reason,
    reviews: 0,
    due: at + GAPS[0],
    source: kind,
    isFirstMiss,
  };
}
