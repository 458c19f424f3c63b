// The screen before a sitting: what it holds, its rules and its notebook, and the start button.
import { all, counted, downloadLink, el, field, sum, warning } from "./dom.js";
import { scriptOf } from "./script.js";
import { address, pageAt } from "./site.js";
import { askedBy } from "./sitting.js";

const USUAL_MINUTES = 180;
const RULE_HEADINGS = "h2#rules, h2#how-to-sit-it, h2#the-conditions";

/** The sections of the paper's own page that hold its rules. @param {Paper} paper */
async function ownRules(paper) {
  const rules = [];
  for (const heading of all(await pageAt(paper.url), RULE_HEADINGS)) {
    let next = heading.nextElementSibling;
    for (; next && !next.matches("h2"); next = next.nextElementSibling) rules.push(next);
  }
  return rules;
}

/** @param {Offer} offer @param {Posed[]} posed */
function generalRules({ sections, paper }, posed) {
  /** @param {(spec: Spec) => boolean} test */
  const has = (test) => posed.some(({ spec }) => test(spec));
  const rules = [
    sections.length > 1 && "The sections are sat in order. You cannot go back to one.",
    "Your answers are saved as you type. When the time is up, they are handed in as they stand.",
    "A wrong answer costs nothing. A blank one scores 0.",
    has(({ graded }) => graded === "reasoning") &&
      "Where a part asks for reasoning, write it in the box or on paper. You mark it afterwards.",
    has(({ mode }) => mode === "code") && "Code that breaks a part's ban scores 0.",
    has(({ mode }) => mode === "notebook") &&
      `Some parts are solved in a notebook.${paper?.notebook ? " Open it before you start." : ""}`,
  ];
  return el("ul", {}, ...rules.map((rule) => rule && el("li", {}, rule)));
}

/** @param {Catalog} catalog @param {Section} section @param {number} index */
function sectionLine(catalog, { questions, minutes, code }, index) {
  const titles = new Set(askedBy(catalog, questions).map(({ problem }) => problem.title));
  const time = minutes ? `${minutes} minutes on its own clock` : "the time that you choose below";
  return el(
    "p",
    {},
    `Section ${index + 1}, ${[...titles].join(", ")}: ${time}${code ? "" : ", without running code"}.`,
  );
}

/** The section whose time the reader may choose: any but a problem with a clock of its own. @param {Catalog} catalog @param {Offer} offer */
const adjustable = (catalog, { sections, paper }) =>
  sections.find(({ questions }) => !paper || !askedBy(catalog, questions)[0]?.problem.minutes);

/** @param {Offer} offer @param {Section} section */
function minutesLabel({ paper }, { minutes }) {
  if (!paper) return "Minutes";
  return minutes
    ? "Minutes (the paper's time is filled in)"
    : "Minutes (the official time is not known, so choose)";
}

/** @param {Catalog} catalog @param {Offer} offer @param {(sections: Section[]) => void} onStart */
export async function briefing(catalog, offer, onStart) {
  const { paper, sections } = offer;
  const questions = sections.flatMap((section) => section.questions);
  const [{ posed }, rules] = await Promise.all([
    scriptOf(catalog, questions),
    paper ? ownRules(paper) : [],
  ]);
  const open = adjustable(catalog, offer);
  const value = `${open?.minutes || USUAL_MINUTES}`;
  const minutes = el("input", { type: "number", min: "1", max: "100000", required: true, value });
  const lost = questions.filter((own) => !askedBy(catalog, [own]).length);
  const points = sum(posed.map(({ facts }) => facts.points));
  const form = el(
    "form",
    {},
    lost.length > 0 &&
      warning(`This link names ${counted(lost.length, "question")} that the site does not have.`),
    el(
      "p",
      {},
      `${counted(posed.length, paper ? "part" : "question")}, ${counted(points, "point")}.`,
    ),
    ...(sections.length > 1
      ? sections.map((section, index) => sectionLine(catalog, section, index))
      : []),
    el("h3", {}, "Rules"),
    generalRules(offer, posed),
    ...rules,
    paper &&
      el(
        "p",
        {},
        paper.notebook && downloadLink("The paper's notebook", address(paper.notebook)),
        el("a", { className: "ed-button", href: address(paper.url) }, "About this paper"),
      ),
    open && field(minutesLabel(offer, open), minutes),
    el(
      "p",
      {},
      el("button", { className: "ed-primary", disabled: !posed.length }, "Start the clock"),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    onStart(
      sections.map((own) => (own === open ? { ...own, minutes: minutes.valueAsNumber } : own)),
    );
  };
  return form;
}
