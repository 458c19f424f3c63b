// Takes a stored sitting through its stages: each section against the clock, the pauses, and the report.
import { countdown } from "./clock.js";
import { all, button, el, fill, warning } from "./dom.js";
import { mountQuestion } from "./exam.js";
import { report } from "./report.js";
import { notebookFor, scriptOf } from "./script.js";
import { notLoaded, removeHelp } from "./site.js";
import { currentSection, deadline, questionsOf, titleOf } from "./sitting.js";
import * as store from "./store.js";

/** @typedef {{catalog: Catalog, id: string, sitting: Sitting, paper?: Paper}} Context */
/** @typedef {{children: import("./dom.js").Child[], end?: () => void}} View */

/** @param {string} id */
function discard(id) {
  const sitting = store.get("sittings", id);
  if (
    !sitting ||
    !confirm("Discard this sitting? Its answers are deleted, and it counts for nothing.")
  )
    return;
  store.remove(["answers", "scores"], (own) => own.startsWith(`${id}/`));
  // The entry stays, so that importing an older export does not bring the sitting back.
  store.set("sittings", id, { ...sitting, discarded: true });
}

/** Sets a time of a section to now, if that section is still the current one. @param {string} id @param {number} index @param {"start" | "end"} time */
function stamp(id, index, time) {
  const sitting = store.get("sittings", id);
  const section = sitting?.sections[index];
  if (!sitting || !section || section[time] || section !== currentSection(sitting, Date.now()))
    return;
  const sections = sitting.sections.map((own) =>
    own === section ? { ...own, [time]: Date.now() } : own,
  );
  store.set("sittings", id, { ...sitting, sections });
}

/** `index` is that of the current section, or -1 once the sitting is over. @param {string} id */
function stageOf(id) {
  const sitting = store.get("sittings", id);
  if (!sitting || sitting.discarded) return { name: "gone", index: -1 };
  const section = currentSection(sitting, Date.now());
  if (!section) return { name: "over", index: -1 };
  const index = sitting.sections.indexOf(section);
  return { name: `${section.start ? "in" : "before"} ${index}`, index };
}

/** @param {Sitting} sitting @param {number} index */
const sectionName = (sitting, index) => `Section ${index + 1} of ${sitting.sections.length}`;

/** @param {Section | undefined} closed */
const timeUp = (closed) =>
  closed && !closed.end && warning("Time is up. Your answers were handed in as they stood.");

/** @param {Context} context @param {number} index @returns {View} */
function pause({ id, sitting }, index) {
  const { minutes } = sitting.sections[index];
  return {
    children: [
      timeUp(sitting.sections[index - 1]),
      el("h2", {}, sectionName(sitting, index)),
      el("p", {}, `The last section is closed. This one has ${minutes} minutes.`),
      button("Start the clock", () => stamp(id, index, "start"), "ed-primary"),
      button("Discard", () => discard(id)),
    ],
  };
}

/** @param {Context} context @param {number} index @param {() => void} onTimeUp @returns {Promise<View>} */
async function running({ catalog, id, sitting, paper }, index, onTimeUp) {
  const section = sitting.sections[index];
  const { script, posed } = await scriptOf(catalog, section.questions, id);
  removeHelp(script);
  const isOpen = () => stageOf(id).name === `in ${index}`;
  const shows = posed.map((own) =>
    mountQuestion(own, { mayRun: section.code, notebook: notebookFor(paper, own.problem), isOpen }),
  );
  const showAnswers = () => shows.forEach((show) => show());
  showAnswers();
  const unwatch = store.watch(["answers"], showAnswers);
  const clock = countdown(deadline(section), onTimeUp);
  const finish = () =>
    confirm("Finish now? You cannot change these answers afterwards.") && stamp(id, index, "end");
  const bar = el(
    "div",
    { className: "ed-clock" },
    clock.element,
    el(
      "span",
      {},
      sitting.sections.length > 1 ? sectionName(sitting, index) : titleOf(catalog, sitting.paper),
    ),
    button("Discard", () => discard(id)),
    button("Finish", finish, "ed-primary"),
  );
  script.className = "ed-exam";
  return { children: [bar, script], end: () => [unwatch, clock.stop].forEach((end) => end()) };
}

/** @param {Context} context @returns {Promise<View>} */
async function over(context) {
  const { element, end } = await report(context, () => discard(context.id));
  return { children: [timeUp(context.sitting.sections.at(-1)), element], end };
}

/** Keeps `root` at the sitting's present stage, whichever tab moves it on. @param {HTMLElement} root @param {Catalog} catalog @param {string} id @param {() => unknown} onGone */
export async function followSitting(root, catalog, id, onGone) {
  let shown = "";
  /** @type {View | undefined} */
  let view;

  /** @param {Sitting} sitting @param {number} index */
  function viewOf(sitting, index) {
    const paper = catalog.papers.find((own) => own.id === sitting.paper);
    const context = { catalog, id, sitting, paper };
    if (index < 0) return over(context);
    return sitting.sections[index].start ? running(context, index, update) : pause(context, index);
  }

  async function update() {
    const { name, index } = stageOf(id);
    if (name === shown) return;
    const isMove = shown !== "";
    shown = name;
    view?.end?.();
    const sitting = store.get("sittings", id);
    if (!sitting || name === "gone") return (unwatch(), onGone());
    fill(root);
    const next = await Promise.resolve(viewOf(sitting, index)).catch(
      (error) => /** @type {View} */ ({ children: [notLoaded(error)] }),
    );
    if (name !== shown) return next.end?.();
    view = next;
    fill(root, ...view.children);
    if (isMove) goToTop(root);
  }

  // Every page is fetched now, so that no later stage needs the network.
  await scriptOf(catalog, questionsOf(/** @type {Sitting} */ (store.get("sittings", id))));
  const unwatch = store.watch(["sittings"], update);
  await update();
}

/** @param {HTMLElement} root */
function goToTop(root) {
  const [heading] = all(root, "h2");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
  scrollTo(0, 0);
}
