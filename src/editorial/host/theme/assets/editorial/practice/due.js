// What is waiting for review.
import { keyOf } from "./site.js";
import { liveSittings, questionsOf } from "./sitting.js";

/** Each part that will come back, the soonest first. A problem that is being sat waits. @param {Catalog} catalog @param {Progress} progress @param {Map<string, State>} states @param {number} now */
export function reviewsIn(catalog, progress, states, now) {
  const sat = liveSittings(progress, now).flatMap(([, sitting]) => questionsOf(sitting));
  return catalog.problems
    .filter(({ id }) => !sat.some(({ problem }) => problem === id))
    .flatMap((problem) =>
      problem.parts.flatMap(({ label, variants }) => {
        const part = keyOf(problem, { label });
        const due = states.get(part)?.due;
        return due === undefined ? [] : { part, variants, due };
      }),
    )
    .sort((a, b) => a.due - b.due);
}
