// What follows from the stored sittings. Only start times are stored, so a reload changes no clock.
import { sum } from "./dom.js";
import { idOf, parseId } from "./ids.js";
import { keyOf } from "./site.js";

/** Stands for the paper in a sitting of questions from several problems. */
export const FRESH = "fresh";

/** @param {Section} section */
export const deadline = (section) => section.end || section.start + section.minutes * 60_000;

/** The section that is running or is next; none once the sitting is over. @param {Sitting} sitting @param {number} now */
export const currentSection = (sitting, now) =>
  sitting.sections.find((section) => !section.end && (!section.start || now < deadline(section)));

/** The newest first, without those that were discarded. @param {Progress} progress */
export const sittingsOf = (progress) =>
  [...progress.sittings]
    .filter(([, sitting]) => !sitting.discarded)
    .sort(([, a], [, b]) => b.sections[0].start - a.sections[0].start);

/** @param {Progress} progress @param {number} now */
export const liveSittings = (progress, now) =>
  sittingsOf(progress).filter(([, sitting]) => currentSection(sitting, now));

/** @param {Sitting} sitting */
export const questionsOf = (sitting) => sitting.sections.flatMap(({ questions }) => questions);

/** @param {Catalog} catalog @param {string} paper */
export const titleOf = (catalog, paper) =>
  paper === FRESH
    ? "A fresh paper"
    : (catalog.papers.find(({ id }) => id === paper)?.title ?? paper);

/** The parts that the questions stand for, as far as the site has them. @param {Catalog} catalog @param {Question[]} questions @param {string} [sitting] @returns {Asked[]} */
export function askedBy(catalog, questions, sitting) {
  return questions.flatMap(({ problem: id, label, variant }) => {
    const problem = catalog.problems.find((own) => own.id === id);
    if (!problem) return [];
    return problem.parts
      .filter((facts) => label === undefined || facts.label === label)
      .filter((facts) => (variant ?? 0) < (facts.variants ?? Infinity))
      .map((facts) => {
        const item = { part: keyOf(problem, facts), variant };
        return { ...item, id: idOf(item, sitting), problem, facts };
      });
  });
}

/** @param {Progress} progress @param {Asked[]} asked */
export function tally(progress, asked) {
  const scores = asked.flatMap(({ id }) => progress.scores.get(id) ?? []);
  return {
    points: +sum(scores.map(({ points }) => points)).toFixed(2),
    of: +sum(asked.map(({ facts }) => facts.points)).toFixed(2),
    toMark: asked.length - scores.length,
  };
}

/** @param {ReturnType<typeof tally>} total */
export const tallyText = ({ points, of, toMark }) =>
  `${points} of ${of}` + (toMark ? ` (${toMark} to mark)` : "");

/** The time ran out, and nothing was answered or marked: it counts for nothing. @param {Progress} progress @param {string} id */
export function isAbandoned(progress, id) {
  /** @param {string} own */
  const isOwn = (own) => own.startsWith(`${id}/`);
  return (
    !progress.sittings.get(id)?.sections.some(({ end }) => end) &&
    ![...progress.answers.keys()].some(isOwn) &&
    ![...progress.scores].some(([own, { by }]) => isOwn(own) && by !== "blank")
  );
}

/** The sittings that are over and that count, the newest first. @param {Progress} progress @param {number} now */
export const finishedSittings = (progress, now) =>
  sittingsOf(progress).filter(
    ([id, sitting]) => !currentSection(sitting, now) && !isAbandoned(progress, id),
  );

/** Each finished sitting with its score. @param {Progress} progress @param {Catalog} catalog @param {number} now */
export const sittingScores = (progress, catalog, now) =>
  finishedSittings(progress, now).map(([id, sitting]) => ({
    id,
    paper: sitting.paper,
    title: titleOf(catalog, sitting.paper),
    start: sitting.sections[0].start,
    ...tally(progress, askedBy(catalog, questionsOf(sitting), id)),
  }));

/** Each score as an event, dated when its answer was handed in and not when it was marked. @param {Progress} progress @returns {import("./state.js").Happening[]} */
export function resultsOfSittings(progress) {
  const counted = new Map(finishedSittings(progress, Infinity));
  return [...progress.scores].flatMap(([id, score]) => {
    const { sitting = "", part, variant } = parseId(id);
    const section = counted
      .get(sitting)
      ?.sections.find(({ questions }) => questions.some((question) => asks(question, part)));
    if (!section || score.of === undefined) return [];
    return { kind: "sat", part, variant, at: deadline(section), miss: missIn(score, score.of) };
  });
}

/** @param {Question} question @param {string} part */
const asks = ({ problem, label }, part) =>
  label === undefined ? part.startsWith(`${problem}#`) : part === keyOf({ id: problem }, { label });

/** @param {Score} score @param {number} of @returns {Reason | undefined} */
function missIn({ points, by }, of) {
  if (by === "blank") return "blank";
  if (points < of) return by === "self" ? "self" : "wrong";
}
