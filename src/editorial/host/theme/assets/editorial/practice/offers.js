// What can be sat, and its address: a paper, or a list of questions.
import { sum } from "./dom.js";
import { MINUTES, freshPaper } from "./fresh.js";
import { parseId, questionOf } from "./ids.js";
import { listAddress } from "./links.js";
import { problemsOf } from "./site.js";
import { FRESH, questionsOf, titleOf } from "./sitting.js";

const UNSTARTED = { start: 0, end: 0 };

/** The address of a newly drawn paper, if the query asks for one and the site has templates. @param {Catalog} catalog @param {URLSearchParams} query @param {Progress} progress */
export function drawnAddress(catalog, query, progress) {
  const id = query.get("paper");
  const isWanted = id === FRESH || catalog.papers.some((paper) => paper.bank && paper.id === id);
  const items = isWanted ? freshPaper(catalog, progress) : [];
  return items.length ? listAddress(items, MINUTES) : undefined;
}

/** @param {Catalog} catalog @param {URLSearchParams} query @returns {Offer | undefined} */
export function offerIn(catalog, query) {
  if (query.has("question")) {
    const questions = [...new Set(query.getAll("question"))].map((id) => questionOf(parseId(id)));
    const minutes = Math.max(0, Number(query.get("minutes")) || 0);
    const sections = [{ questions, minutes, code: true, ...UNSTARTED }];
    return { id: FRESH, title: titleOf(catalog, FRESH), sections };
  }
  const paper = catalog.papers.find(({ id }) => id === query.get("paper"));
  const problems = problemsOf(catalog, paper?.id);
  if (paper && problems.length)
    return { id: paper.id, title: paper.title, sections: sectionsOf(paper, problems), paper };
}

/** Each problem with a time of its own is a section, and the others share what is left: 0 if that is unknown. @param {Paper} paper @param {Problem[]} problems @returns {Section[]} */
function sectionsOf(paper, problems) {
  const left = Math.max(0, (paper.minutes ?? 0) - sum(problems.map(({ minutes }) => minutes ?? 0)));
  const shared = problems.filter(({ minutes }) => !minutes);
  return problems
    .filter((problem) => problem.minutes || problem === shared[0])
    .map((first) => {
      const own = first.minutes ? [first] : shared;
      return {
        questions: own.map(({ id }) => ({ problem: id })),
        minutes: first.minutes ?? left,
        code: own.some(({ code }) => code),
        ...UNSTARTED,
      };
    });
}

/** @param {Sitting} sitting @param {Pick<Offer, "id" | "sections">} offer */
export function isSittingOf(sitting, offer) {
  /** @param {Sitting} own */
  const listed = (own) =>
    `${questionsOf(own).map(({ problem, label, variant }) => [problem, label, variant])}`;
  if (sitting.paper !== offer.id) return false;
  return (
    offer.id !== FRESH || listed(sitting) === listed({ paper: FRESH, sections: offer.sections })
  );
}
