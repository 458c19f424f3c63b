// How a student stands in each topic. The plan and the class report mean the same by "weak".
import { keyOf } from "./site.js";

/** @typedef {{alone: number, hints: number, missed: number}} Counts */

/** A topic starts as if one part in it had gone this badly, so one result does not settle it. */
const UNKNOWN = 0.4;
const [STRONG, WEAK] = [0.2, 0.5];

/** @returns {Counts} */
export const noCounts = () => ({ alone: 0, hints: 0, missed: 0 });

/** @param {Counts} counts */
export const tried = ({ alone, hints, missed }) => alone + hints + missed;

/** From 0, all solved alone, to 1, all missed. @param {Counts} counts */
export const weakness = (counts) =>
  (counts.missed + counts.hints / 2 + UNKNOWN) / (tried(counts) + 1);

export const isWeak = (counts = noCounts()) => weakness(counts) >= WEAK;
export const isStrong = (counts = noCounts()) => weakness(counts) < STRONG;

/** The parts tried, in all and in each topic. @param {Catalog} catalog @param {Map<string, State>} states */
export function countParts(catalog, states) {
  const total = noCounts();
  /** @type {Map<string, Counts>} */
  const byTopic = new Map();
  for (const problem of catalog.problems) {
    for (const part of problem.parts) {
      const status = states.get(keyOf(problem, part))?.status ?? "none";
      if (status === "none") continue;
      total[status] += 1;
      for (const topic of part.topics) {
        const counts = byTopic.get(topic) ?? noCounts();
        counts[status] += 1;
        byTopic.set(topic, counts);
      }
    }
  }
  return { total, byTopic };
}

/** The weakest first. @param {Catalog} catalog @param {Map<string, Counts>} byTopic */
export function weakTopics(catalog, byTopic) {
  return catalog.topics
    .map((topic) => ({ ...topic, counts: byTopic.get(topic.name) ?? noCounts() }))
    .filter(({ counts }) => isWeak(counts))
    .sort((a, b) => weakness(b.counts) - weakness(a.counts));
}
