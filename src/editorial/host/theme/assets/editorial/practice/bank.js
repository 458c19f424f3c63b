// The site's templates, and which of their variants a reader has met.
import { parseId } from "./ids.js";
import { keyOf } from "./site.js";
import { questionsOf, sittingsOf } from "./sitting.js";

const USUAL_DIFFICULTY = 2;

/** Those of a mock are kept for its sitting. @param {Catalog} catalog @returns {Template[]} */
export function templatesIn(catalog) {
  const mocks = new Set(catalog.papers.filter(({ mock }) => mock).map(({ id }) => id));
  return catalog.problems
    .filter(({ paper }) => !mocks.has(paper))
    .flatMap((problem) =>
      problem.parts.flatMap(({ label, variants, difficulty, points, topics }) =>
        variants
          ? {
              part: keyOf(problem, { label }),
              variants,
              difficulty: difficulty ?? USUAL_DIFFICULTY,
              points,
              topics,
            }
          : [],
      ),
    );
}

/** What the reader has done on a part outside sittings, the oldest first. @param {Progress} progress @param {string} part */
export function workOn(progress, part) {
  const typed = [...progress.answers.keys()]
    .filter((id) => id.startsWith(part))
    .map((id) => ({ ...parseId(id), at: progress.answers.get(id)?.at ?? 0 }));
  return [...progress.events.values(), ...typed]
    .filter((work) => work.part === part)
    .sort((a, b) => a.at - b.at);
}

/** The variants that the reader has worked on or sat, the oldest first. @param {Progress} progress @param {string} part */
function met(progress, part) {
  const sat = sittingsOf(progress).flatMap(([, sitting]) =>
    questionsOf(sitting)
      .filter(({ problem, label }) =>
        label === undefined
          ? part.startsWith(`${problem}#`)
          : part === keyOf({ id: problem }, { label }),
      )
      .map(({ variant }) => ({ variant, at: sitting.sections[0].start })),
  );
  return [...workOn(progress, part), ...sat]
    .sort((a, b) => a.at - b.at)
    .map(({ variant }) => variant ?? 0);
}

/**
 * A variant that the reader has not met, or else the one met longest ago.
 * @param {Pick<Template, "part" | "variants">} template @param {Progress} progress
 * @param {Item[]} shown just now, whether or not anything was stored @param {number} luck from 0 to 1
 */
export function freshVariant({ part, variants }, progress, shown, luck) {
  const recent = shown.filter((item) => item.part === part).map(({ variant }) => variant ?? 0);
  const order = [...met(progress, part), ...recent];
  const first = Math.floor(luck * variants);
  const numbers = Array.from({ length: variants }, (_, step) => (first + step) % variants);
  return least(numbers, (variant) => [order.lastIndexOf(variant)]);
}

/** The first of those with the smallest costs, compared in order. @template T @param {T[]} items @param {(item: T) => number[]} costs */
export const least = (items, costs) =>
  withCosts(items, costs).reduce((best, next) => (byCosts(next, best) < 0 ? next : best)).item;

/** A copy, the smallest costs first. @template T @param {T[]} items @param {(item: T) => number[]} costs */
export const sortedBy = (items, costs) =>
  withCosts(items, costs)
    .sort(byCosts)
    .map(({ item }) => item);

/** @template T @param {T[]} items @param {(item: T) => number[]} costs */
const withCosts = (items, costs) => items.map((item) => ({ item, own: costs(item) }));

/** @param {{own: number[]}} a @param {{own: number[]}} b */
function byCosts(a, b) {
  const at = a.own.findIndex((cost, index) => cost - b.own[index]);
  return at < 0 ? 0 : a.own[at] - b.own[at];
}

/** @template T @param {T[]} items @param {() => number} random */
export const shuffled = (items, random) => sortedBy(items, () => [random()]);
