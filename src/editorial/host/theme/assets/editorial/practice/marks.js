// How a part went, and when it comes back for review.
import * as store from "./store.js";

/** Help older than this no longer counts, and a missed part is due again. */
const ATTEMPT = 20 * 60 * 60 * 1000;
export const STATUSES = {
  none: "Not tried",
  alone: "Solved alone",
  hints: "Solved with hints",
  missed: "Missed",
};

/** @param {{at: number}} entry */
const isRecent = (entry) => Date.now() - entry.at < ATTEMPT;
/** @param {string} key */
export const statusOf = (key) => store.get("marks", key)?.status ?? "none";
/** @param {Status | undefined} status */
export const isSolved = (status) => status === "alone" || status === "hints";

/** @param {string} key */
export function isDue(key) {
  const mark = store.get("marks", key);
  return mark?.status === "missed" && !isRecent(mark);
}

/** @param {string} key */
function helpSeen(key) {
  const help = store.get("help", key);
  return help && isRecent(help) ? help.seen : undefined;
}

/** @param {string} key @param {"hint" | "solution"} seen */
export function noteHelp(key, seen) {
  if (helpSeen(key) !== "solution") store.set("help", key, { seen });
}

/** Checking again after a success, with the solution open, takes nothing away. @param {string} key @param {boolean} isRight */
export function noteAnswer(key, isRight) {
  const seen = helpSeen(key);
  const status = !isRight || seen === "solution" ? "missed" : seen ? "hints" : "alone";
  if (!isSolved(statusOf(key)) || status === "alone") store.set("marks", key, { status });
}

/** A mock stays hidden until the reader has sat it or opened it. @param {Catalog} catalog */
export function visibleProblems(catalog) {
  const hidden = new Set(
    catalog.papers
      .filter((paper) => paper.mock && !store.get("opened", paper.id))
      .map((paper) => paper.id),
  );
  return catalog.problems.filter((problem) => !hidden.has(problem.paper));
}
