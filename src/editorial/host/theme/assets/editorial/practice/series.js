// Shows one question after another, for the drill and the review.
import { all, button, el, fill, warning } from "./dom.js";
import { idOf, questionOf } from "./ids.js";
import { stateOf, watchStates } from "./marks.js";
import "./parsing.js"; // now, so that no question waits for it
import { mountPart } from "./part.js";
import { notebookFor, onePart } from "./script.js";
import { partLink } from "./site.js";
import { askedBy } from "./sitting.js";
import { isSolved } from "./state.js";
import { forgetAnswer } from "./template.js";

/** @typedef {import("./dom.js").Child} Child */
/**
 * @typedef {object} Course
 * @property {(turns: Turn[]) => Item | undefined} next the same for the same turns, so that it can be fetched early
 * @property {(turns: Turn[], asked: Asked) => string} caption
 * @property {(turns: Turn[]) => Child[]} ending
 */
/** @typedef {{turns: Turn[], item: Item, since: number}} Place */

/** A reload, or Back, returns to a question that was set at most this long ago. */
const KEPT_FOR = 60 * 60 * 1000;

/** @param {Turn[]} turns */
export const scoreText = (turns) =>
  `${turns.filter(({ status }) => isSolved(status)).length} of ${turns.length} solved`;

/** @param {Place} place @returns {Status} */
function resultOf({ item, since }) {
  const { status, at } = stateOf(item.part);
  return at >= since ? status : "none";
}

/** @param {Place} place @param {Status} status @returns {Turn[]} */
const turnsAfter = ({ turns, item }, status) => [...turns, { ...item, status }];

/** Enter checks a choice, as it does a number. @param {KeyboardEvent} event */
function checkOnEnter({ key, target }) {
  const part =
    target instanceof HTMLInputElement && target.type === "radio" && target.closest(".ed-part");
  if (part && key === "Enter") all(part, ".ed-actions .ed-primary")[0].click();
}

/** @param {HTMLElement} script @param {boolean} isByKeyboard a phone's keyboard would cover the question */
function moveTo(script, isByKeyboard) {
  const [heading] = all(script, "h2");
  const [input] = isByKeyboard ? all(script, ".ed-question input, .ed-try input") : [];
  heading.tabIndex = -1;
  (input ?? heading).focus({ preventScroll: true });
  heading.scrollIntoView();
}

/** Returns a function that ends the series. @param {HTMLElement} root @param {Catalog} catalog @param {Course} course */
export function runSeries(root, catalog, course) {
  /** @type {Map<string, ReturnType<typeof onePart>>} */
  const prepared = new Map();
  let unmount = () => {};
  /** The question that is wanted now. One that loads too late is dropped. @type {Place | undefined} */
  let wanted;

  /** @param {Item} item */
  const lookUp = (item) => askedBy(catalog, [questionOf(item)])[0];

  /** @param {Item} item @param {number} number */
  function prepare(item, number) {
    const id = idOf(item);
    const script = prepared.get(id) ?? onePart(lookUp(item), number);
    prepared.set(id, script);
    script.catch(() => prepared.delete(id));
    return script;
  }

  /** @param {Place} place */
  function prepareNext(place) {
    prepared.clear();
    for (const status of /** @type {const} */ (["alone", "missed", "none"])) {
      const item = course.next(turnsAfter(place, status));
      if (item) prepare(item, place.turns.length + 2);
    }
  }

  /** @param {Turn[]} turns @param {MouseEvent} [click] */
  function advance(turns, click) {
    const item = course.next(turns);
    if (!item) {
      stop();
      history.replaceState(null, "");
      fill(root, ...course.ending(turns));
      return click && moveTo(root, false);
    }
    forgetAnswer(item);
    show({ turns, item, since: Date.now() }, click);
  }

  /** @param {Place} place @param {MouseEvent} [click] */
  async function show(place, click) {
    wanted = place;
    const loaded = await prepare(place.item, place.turns.length + 1).catch(() => undefined);
    if (wanted !== place) return;
    unmount();
    history.replaceState(place, "");
    if (!loaded) {
      const retry = button("Try again", () => show(place, click));
      return fill(
        root,
        warning("The next question could not be loaded. Check your connection. ", retry),
      );
    }
    unmount = mount(place, loaded);
    if (click) moveTo(root, click.detail === 0);
    // Only once this one is drawn.
    requestAnimationFrame(() => setTimeout(() => wanted === place && prepareNext(place)));
  }

  /** @param {Place} place @param {import("./script.js").Script} loaded */
  function mount(place, { script, posed: [posed] }) {
    const { element, spec, problem, facts } = posed;
    const next = el("button", { type: "button" });
    next.onclick = (click) => advance(turnsAfter(place, resultOf(place)), click);
    function showNext() {
      next.focus({ preventScroll: true });
      next.scrollIntoView({ block: "nearest" });
    }
    function showResult() {
      const status = resultOf(place);
      const isNews = isSolved(status) && !next.className;
      next.textContent = status === "none" ? "Skip" : "Next question";
      next.className = isSolved(status) ? "ed-primary" : "";
      // Later, or the Enter that checked the answer would press this too.
      if (isNews && spec.mode !== "code") setTimeout(showNext);
    }
    all(script, "h2")[0].append(" ", el("small", {}, course.caption(place.turns, posed)));
    script.className = "ed-series";
    script.onkeydown = checkOnEnter;
    const source = el("small", {}, `From ${problem.title}, `, partLink(problem, facts));
    fill(root, script, el("p", { className: "ed-onward ed-no-print" }, source, next));
    const ends = [
      mountPart(element, spec, place.item, notebookFor(undefined, problem)),
      watchStates(showResult),
    ];
    showResult();
    return () => ends.forEach((end) => end());
  }

  function stop() {
    wanted = undefined;
    unmount();
  }

  /** @type {Place | null} */
  const kept = history.state;
  if (kept && Date.now() - kept.since < KEPT_FOR && lookUp(kept.item)) show(kept);
  else advance([]);
  return stop;
}
