// Draws a paper from the templates, in the shape of the first section of USAAIO Round 1.
import { freshVariant, least, shuffled, templatesIn } from "./bank.js";

export const [QUESTIONS, MINUTES] = [20, 60];
/** Half of the questions are worth this much or less, and half are worth more. */
const SHORT_POINTS = 5;

/** No template comes again before each has come once. @param {Catalog} catalog @param {Progress} progress @returns {Item[]} */
export function freshPaper(catalog, progress, random = Math.random) {
  const syllabus = catalog.topics.filter(({ round }) => round === 1).map(({ name }) => name);
  const inSyllabus = templatesIn(catalog).filter(({ topics }) =>
    topics.every((name) => syllabus.includes(name)),
  );
  // The quick questions of a primer are far easier than a contest's.
  const forContest = inSyllabus.filter(({ part }) => !part.startsWith("learn/"));
  const pool = forContest.length ? forContest : inSyllabus;
  /** @type {(Template & {variant: number, pass: number})[]} */
  const drawn = [];
  /** @param {Template} template */
  const uses = ({ part }) => drawn.filter((own) => own.part === part).length;
  /** @param {Template} template */
  const overlap = ({ topics }) =>
    drawn.filter((own) => own.topics.some((name) => topics.includes(name))).length;

  while (drawn.length < QUESTIONS) {
    const left = shuffled(pool, random).filter((own) => uses(own) < own.variants);
    if (!left.length) break;
    const wantsShort =
      drawn.filter(({ points }) => points <= SHORT_POINTS).length * 2 <= drawn.length;
    const next = least(left, (own) => [
      uses(own),
      Number(own.points <= SHORT_POINTS !== wantsShort),
      overlap(own),
    ]);
    drawn.push({
      ...next,
      variant: freshVariant(next, progress, drawn, random()),
      pass: uses(next),
    });
  }
  return drawn
    .sort(
      (a, b) => a.pass - b.pass || syllabus.indexOf(a.topics[0]) - syllabus.indexOf(b.topics[0]),
    )
    .map(({ part, variant }) => ({ part, variant }));
}
