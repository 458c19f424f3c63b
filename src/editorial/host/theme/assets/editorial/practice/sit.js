// Sitting a paper: the choice of paper, the start, and each section against the clock.
import { answerBox } from "./answer.js";
import { all, button, counted, el, field, fill, sum, table } from "./dom.js";
import { grade } from "./grade.js";
import { showReport } from "./report.js";
import { address, examScript, keyOf, problemsOf, removeHelp, start } from "./site.js";
import { currentSection, deadline, liveSitting, sectionsOf, sittingsOf } from "./sitting.js";
import * as store from "./store.js";

const USUAL_MINUTES = 180;

/** @param {Problem[]} problems */
const points = (problems) =>
  sum(problems.flatMap((problem) => problem.parts.map((part) => part.points)));
/** @param {Record<string, string>} query */
const here = (query) => `?${new URLSearchParams(query)}`;

/** @param {Catalog} catalog */
function paperList(catalog) {
  const rows = catalog.papers.flatMap((paper) => {
    const problems = problemsOf(catalog, paper.id);
    if (paper.contest === "learn" || !problems.length) return [];
    const state = liveSitting(paper.id) ? "In progress" : sittingsOf(paper.id).length ? "Sat" : "";
    return [
      [
        el("a", { href: here({ paper: paper.id }) }, paper.title),
        `${points(problems)}`,
        paper.minutes ? `${paper.minutes}` : "not known",
        state,
      ],
    ];
  });
  return table(["Paper", "Points", "Minutes", "You"], rows);
}

/** @param {Paper} paper @param {Problem[]} problems @param {(id: string) => unknown} show */
function startForm(paper, problems, show) {
  const timed = problems.filter((problem) => problem.minutes);
  const left = (paper.minutes ?? 0) - sum(timed.map((problem) => problem.minutes ?? 0));
  const minutes = el("input", {
    type: "number",
    min: "1",
    max: "100000",
    required: true,
    value: `${left > 0 ? left : USUAL_MINUTES}`,
  });
  const earlier = sittingsOf(paper.id).map(([id, sitting]) =>
    el(
      "li",
      {},
      el(
        "a",
        { href: here({ paper: paper.id, sitting: id }) },
        `Your report of ${new Date(sitting.sections[0].start).toLocaleString()}`,
      ),
    ),
  );
  const form = el(
    "form",
    {},
    el("h2", {}, paper.title),
    el("p", {}, `${counted(problems.length, "problem")}, ${counted(points(problems), "point")}.`),
    ...timed.map((problem) =>
      el(
        "p",
        {},
        `${problem.title}: ${problem.minutes} minutes on its own clock${problem.code ? "" : ", without running code"}.`,
      ),
    ),
    timed.length < problems.length &&
      field(
        left > 0
          ? "Minutes (the official time is filled in)"
          : "Minutes (the official time is not known, so choose)",
        minutes,
      ),
    el("p", {}, el("button", { className: "ed-primary" }, "Start the clock")),
    earlier.length > 0 && el("ul", {}, ...earlier),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const id = liveSitting(paper.id)?.[0] ?? `${paper.id}@${Date.now()}`;
    const sections = sectionsOf(problems, minutes.valueAsNumber);
    sections[0].start = Date.now();
    if (!store.get("sittings", id)) store.set("sittings", id, { paper: paper.id, sections });
    history.replaceState(null, "", here({ paper: paper.id, sitting: id }));
    show(id);
  };
  return form;
}

/** @param {Problem} problem @param {string} sitting @param {boolean} mayRun @param {string} notebook */
async function questions(problem, sitting, mayRun, notebook) {
  const { script, specs } = await examScript(problem);
  removeHelp(script);
  for (const part of all(script, ".ed-part")) {
    const label = part.dataset.part ?? "";
    const spec = specs[label];
    const submit = () => {
      if (spec.mode === "code") return mayRun && box.run(spec, false, notebook);
      const { status, message } = grade(spec, box.read());
      box.say("unclear", status === "unclear" && box.read() && message);
    };
    const box = answerBox(part, spec, `${sitting}/${keyOf(problem, { label })}`, submit);
    if (spec.mode === "code")
      box.actions.prepend(
        mayRun ? button("Run", submit, "ed-primary") : "Run is off in this section.",
      );
    if (spec.mode === "notebook")
      box.actions.append("Solve this in the paper's notebook. You enter its results at the end.");
    if (spec.mode === "number" || spec.mode === "formula") box.element.onchange = submit;
  }
  return script;
}

/** @param {number} milliseconds */
function clockFace(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const [minutes, rest] = [Math.floor(seconds / 60) % 60, seconds % 60].map((n) =>
    `${n}`.padStart(2, "0"),
  );
  return `${Math.floor(seconds / 3600)}:${minutes}:${rest}`;
}

start((catalog, root) => {
  const query = new URLSearchParams(location.search);
  const paper = catalog.papers.find(({ id }) => id === query.get("paper"));
  const problems = problemsOf(catalog, paper?.id);
  if (!paper || !problems.length) return fill(root, paperList(catalog));
  const notebook = address(paper.notebook ?? paper.url);
  let ticking = 0;

  /** @param {string} id */
  const show = async (id) => {
    clearInterval(ticking);
    const sitting = store.get("sittings", id);
    if (sitting?.paper !== paper.id) return fill(root, startForm(paper, problems, show));
    store.watch("sittings", id, () => location.reload());
    const section = currentSection(sitting);
    if (!section) return showReport(root, catalog, paper, id);
    const name = `Section ${sitting.sections.indexOf(section) + 1} of ${sitting.sections.length}`;
    /** @param {Partial<Section>} change */
    const advance = (change) => {
      Object.assign(section, change);
      store.set("sittings", id, sitting);
      scrollTo(0, 0);
      show(id);
    };
    if (!section.start) {
      const next = button("Start the clock", () => advance({ start: Date.now() }), "ed-primary");
      return fill(
        root,
        el("h2", {}, name),
        el("p", {}, `The last section is closed. This one has ${section.minutes} minutes.`),
        next,
      );
    }
    const own = problems.filter((problem) => section.problems.includes(problem.id));
    const scripts = await Promise.all(
      own.map((problem) => questions(problem, id, section.code, notebook)),
    );
    const clock = el("b", { role: "timer", ariaLabel: "Time left" });
    const finish = button(
      "Finish",
      () =>
        confirm("Finish now? You cannot change these answers afterwards.") &&
        advance({ end: Date.now() }),
    );
    const download =
      section.code &&
      paper.notebook &&
      el("a", { className: "ed-button", href: notebook, download: "" }, "Notebook");
    fill(
      root,
      el(
        "div",
        { className: "ed-clock" },
        clock,
        el("span", {}, sitting.sections.length > 1 ? name : paper.title),
        download,
        finish,
      ),
      ...scripts,
    );
    const tick = () =>
      Date.now() < deadline(section)
        ? fill(clock, clockFace(deadline(section) - Date.now()))
        : show(id);
    ticking = setInterval(tick, 500);
    tick();
  };
  return show(liveSitting(paper.id)?.[0] ?? query.get("sitting") ?? "");
});
