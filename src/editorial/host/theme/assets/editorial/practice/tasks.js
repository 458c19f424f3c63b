// The work that a student has left for a round. `schedule.js` fits it into weeks.
import { sum } from "./dom.js";
import { keyOf, problemsOf } from "./site.js";
import { liveSittings, sittingScores } from "./sitting.js";
import { UNTRIED, statesOf } from "./state.js";
import { countParts, isStrong, isWeak, weakTopics } from "./strengths.js";

/** @typedef {{kind: "primer" | "problem" | "review", problem: Problem, parts: Part[], minutes: number, weak: string[], due?: number}} Study */
/** @typedef {{kind: "mock" | "paper", paper: Paper, minutes: number}} Sit */
/** @typedef {{kind: "mark", title: string, sitting: string, minutes: number}} Marking */
/** @typedef {Study | Sit | Marking} Task */

const PRIMER_MINUTES = 60;
/** For a paper whose official time is not known. */
const PAPER_MINUTES = 180;
const MINUTES_TO_MARK_A_PART = 3;
/** A paper is no longer worth sitting once this share of its parts has been tried. */
const SPOILT = 1 / 4;

/**
 * `round` names the papers that are most like the real thing, and `isOneGo` says that it has one session.
 * `skips` lists the levels of the lessons that it does not need.
 * @type {Record<string, {title: string, round?: string, isOneGo?: boolean, skips: string[], takes: (paper: Paper) => boolean}>}
 */
export const ROUNDS = {
  "usaaio-1": {
    title: "USAAIO Round 1",
    round: "Round 1",
    isOneGo: true,
    skips: ["round-2", "ioai"],
    takes: (paper) =>
      paper.contest === "usaaio" && (paper.mock ? !isRound2(paper) : paper.round === "Round 1"),
  },
  "usaaio-2": {
    title: "USAAIO Round 2",
    round: "Round 2",
    skips: ["ioai"],
    takes: (paper) => paper.contest === "usaaio" && (paper.mock ? isRound2(paper) : !paper.bank),
  },
  ioai: {
    title: "IOAI or a national round",
    skips: [],
    takes: (paper) => paper.contest === "ioai" || paper.contest === "national",
  },
};

/** @param {Paper} paper */
const isRound2 = ({ id }) => id.endsWith("round-2");
/** @param {{paper: string}} problem */
const isPrimer = ({ paper }) => paper.split("/")[0] === "learn";
/** Templates never run out, so they belong to the drill. A primer is still there to be read. @param {Problem} problem */
const isPlanned = (problem) =>
  isPrimer(problem) || problem.parts.some((part) => !("variants" in part));
/** @param {Problem} problem */
export const difficultyOf = (problem) => problem.difficulty ?? 2;
/** @param {Part[]} parts */
const topicsOf = (parts) => [...new Set(parts.flatMap(({ topics }) => topics))];

/** @param {{topics: string[]}[]} items */
function countByTopic(items) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { topics } of items)
    for (const topic of new Set(topics)) counts.set(topic, (counts.get(topic) ?? 0) + 1);
  return counts;
}

/** A rough guess that includes reading the editorial. @param {Problem} problem */
export function minutesPerPart(problem) {
  const count = problem.parts.length;
  if (isPrimer(problem)) return Math.ceil((problem.minutes ?? PRIMER_MINUTES) / count);
  return Math.ceil((20 * difficultyOf(problem) + 4 * count) / count);
}

/** @param {Catalog} catalog @param {Paper} paper */
function minutesToSit(catalog, paper) {
  const sections = problemsOf(catalog, paper.id).map(({ minutes }) => minutes ?? 0);
  return paper.minutes ?? (sections.every(Boolean) ? sum(sections) : PAPER_MINUTES);
}

/** @param {Catalog} catalog @param {Progress} progress @param {string} round @param {number} now */
export function workLeft(catalog, progress, round, now) {
  const states = statesOf(progress);
  const { byTopic } = countParts(catalog, states);
  /** @param {Problem} problem @param {Part} part */
  const stateOf = (problem, part) => states.get(keyOf(problem, part)) ?? UNTRIED;
  /** @param {Problem} problem */
  const untried = (problem) =>
    problem.parts.filter((part) => stateOf(problem, part).status === "none");
  /** @param {Study["kind"]} kind @param {Problem} problem @param {Part[]} parts @returns {Study} */
  const study = (kind, problem, parts) => ({
    kind,
    problem,
    parts,
    minutes: parts.length * minutesPerPart(problem),
    weak: topicsOf(parts).filter((topic) => isWeak(byTopic.get(topic))),
  });

  const papers = catalog.papers.filter(
    (paper) => paper.contest === "learn" || ROUNDS[round].takes(paper),
  );
  const problems = papers
    .flatMap(({ id }) => problemsOf(catalog, id))
    .filter((problem) => isPlanned(problem) && !ROUNDS[round].skips.includes(problem.level ?? ""));
  const taught = topicsOf(problems.flatMap(({ parts }) => parts));
  const examined = countByTopic(
    problems.filter((problem) => !isPrimer(problem)).flatMap(({ parts }) => parts),
  );
  const sat = sittingScores(progress, catalog, now);
  /** @param {Paper} paper */
  function hardness({ id, mock }) {
    const own = mock ? problemsOf(catalog, id).map(difficultyOf) : [0];
    return sum(own) / own.length;
  }
  const toSit = papersToSit(papers, problems, ROUNDS[round], untried)
    .filter(({ id }) => !sat.some(({ paper }) => paper === id))
    .reverse()
    .sort(
      (a, b) =>
        +b.mock - +a.mock ||
        +progress.opened.has(a.id) - +progress.opened.has(b.id) ||
        hardness(b) - hardness(a),
    );
  const whole = new Set([...toSit.map(({ id }) => id), ...sat.map(({ paper }) => paper)]);
  const live = new Set(liveSittings(progress, now).map(([, { paper }]) => paper));
  const fresh = problems
    .filter((problem) => !whole.has(problem.paper))
    .map((problem) => study(isPrimer(problem) ? "primer" : "problem", problem, untried(problem)))
    .filter(({ parts }) => parts.length);
  /** @param {string[]} topics */
  const unlearnt = (topics) => topics.filter((topic) => !isStrong(byTopic.get(topic)));
  const primers = fresh.filter(
    ({ kind, problem }) => kind === "primer" && unlearnt(problem.topics).length,
  );
  const primed = countByTopic(primers.map(({ problem }) => problem));

  return {
    weak: weakTopics(catalog, byTopic).filter(({ name }) => taught.includes(name)),
    /** The last to be sat comes first: unseen mocks, hardest first, other mocks, then past papers. @type {Sit[]} */
    sits: toSit.map((paper) => ({
      kind: paper.mock ? "mock" : "paper",
      paper,
      minutes: minutesToSit(catalog, paper),
    })),
    /** @type {Marking[]} */
    marking: sat
      .filter(({ toMark }) => toMark)
      .map(({ id, title, toMark }) => ({
        kind: "mark",
        title,
        sitting: id,
        minutes: toMark * MINUTES_TO_MARK_A_PART,
      })),
    /** One for each part. */
    reviews: problems
      .filter(({ paper }) => !live.has(paper))
      .flatMap((problem) =>
        problem.parts.flatMap((part) => {
          const { due, status } = stateOf(problem, part);
          if (due === undefined) return [];
          return { ...study("review", problem, [part]), due, isMissed: status === "missed" };
        }),
      ),
    primers,
    problems: fresh.filter(({ kind }) => kind === "problem"),
    /** How many parts of the round's papers a primer prepares for. Primers on one topic share them, and the hardest counts most. @param {Study} primer */
    useOf: ({ problem }) =>
      difficultyOf(problem) *
      sum(
        unlearnt(problem.topics).map(
          (topic) => (examined.get(topic) ?? 0) / (primed.get(topic) ?? 1),
        ),
      ),
    /** @param {Study} task */
    isKnown: (task) => !unlearnt(topicsOf(task.parts)).length,
    /** The primers to read before a problem. @param {Study} task */
    primersFor(task) {
      const topics = task.kind === "problem" ? unlearnt(topicsOf(task.parts)) : [];
      return primers.filter(({ problem }) =>
        problem.topics.some((topic) => topics.includes(topic)),
      );
    },
  };
}

/**
 * Mocks, papers with an official time and the latest paper of a one-session round are sat in one go.
 * @param {Paper[]} papers @param {Problem[]} problems @param {{round?: string, isOneGo?: boolean}} rules @param {(problem: Problem) => Part[]} untried
 */
function papersToSit(papers, problems, { round, isOneGo }, untried) {
  /** @param {Paper} paper */
  const own = (paper) => problems.filter((problem) => problem.paper === paper.id);
  const [latest] = papers
    .filter((paper) => isOneGo && paper.round === round && own(paper).length)
    .sort((a, b) => (b.year ?? 0) - (a.year ?? 0));
  return papers.filter((paper) => {
    const all = sum(own(paper).map(({ parts }) => parts.length));
    const left = own(paper).flatMap(untried).length;
    return (paper.mock || paper.minutes || paper === latest) && all - left < SPOILT * all;
  });
}
