// Chooses and orders the work for a round, to fit the time that there is.

/** @typedef {{title: string, url: string, minutes: number, kind: "primer" | "problem" | "mock", problems: Problem[]}} Task */

const PRIMER_MINUTES = 60;
const REVIEW_MINUTES = 45;

/** @type {Record<string, {title: string, takes: (paper: Paper) => boolean}>} */
export const ROUNDS = {
  "usaaio-1": {
    title: "USAAIO Round 1",
    takes: (paper) => paper.contest === "usaaio" && (paper.mock || paper.round === "Round 1"),
  },
  "usaaio-2": {
    title: "USAAIO Round 2",
    takes: (paper) => paper.contest === "usaaio" && !paper.mock,
  },
  ioai: {
    title: "IOAI or a national round",
    takes: (paper) => paper.contest === "ioai" || paper.contest === "national",
  },
};

/** A rough guess that includes reading the editorial. @param {Problem} problem */
const minutesFor = (problem) =>
  5 * Math.ceil((20 * (problem.difficulty ?? 2) + 4 * problem.parts.length) / 5);

/** @param {Catalog} catalog @param {string} round @param {number} minutes @param {(problem: Problem) => boolean} isDone */
export function schedule(catalog, round, minutes, isDone) {
  /** @param {(paper: Paper) => boolean} test */
  const problemsOf = (test) => {
    const papers = new Set(catalog.papers.filter(test).map((paper) => paper.id));
    return catalog.problems.filter((problem) => papers.has(problem.paper) && !isDone(problem));
  };
  /** @param {Task["kind"]} kind @returns {(problem: Problem) => Task} */
  const task = (kind) => (problem) => ({
    title: problem.title,
    url: problem.url,
    kind,
    problems: [problem],
    minutes: kind === "primer" ? PRIMER_MINUTES : minutesFor(problem),
  });

  const primers = problemsOf((paper) => paper.contest === "learn").map(task("primer"));
  const problems = problemsOf((paper) => !paper.mock && ROUNDS[round].takes(paper))
    .sort((a, b) => (a.difficulty ?? 2) - (b.difficulty ?? 2))
    .map(task("problem"));
  /** @type {Task[]} */
  const mocks = catalog.papers
    .filter((paper) => paper.mock && ROUNDS[round].takes(paper))
    .map((paper) => ({
      title: paper.title,
      url: `practice/sit/?paper=${paper.id}`,
      kind: "mock",
      problems: problemsOf((other) => other === paper),
      minutes: (paper.minutes ?? 180) + REVIEW_MINUTES,
    }));
  /** @param {Task} work */
  const needs = (work) =>
    primers.filter((primer) =>
      primer.problems[0].topics.some((topic) => work.problems[0].topics.includes(topic)),
    );

  // When time is short: one mock, the primers, the other mocks, and then the easiest problems.
  const unsat = mocks.filter((mock) => mock.problems.length);
  const chosen = new Set();
  let left = minutes;
  for (const work of [...unsat.slice(0, 1), ...primers, ...unsat.slice(1), ...problems]) {
    if (
      work.minutes > left ||
      (work.kind === "problem" && !needs(work).every((primer) => chosen.has(primer)))
    )
      continue;
    chosen.add(work);
    left -= work.minutes;
  }
  /** Each problem follows the last primer that it needs. @param {Task} work */
  const place = (work) => {
    if (work.kind !== "problem")
      return work.kind === "primer" ? primers.indexOf(work) : primers.length + 1;
    const last = needs(work).at(-1);
    return (
      (last && (work.problems[0].difficulty ?? 2) < 4 ? primers.indexOf(last) : primers.length) +
      0.5
    );
  };
  const everything = [...primers, ...problems, ...unsat].sort((a, b) => place(a) - place(b));
  return {
    tasks: everything.filter((work) => chosen.has(work)),
    leftOut: everything.filter((work) => !chosen.has(work)),
  };
}
