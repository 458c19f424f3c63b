// This reader's states, and the way to note what they do.
import { askToPersist } from "./keeping.js";
import { finishedSittings } from "./sitting.js";
import { UNTRIED, statesOf } from "./state.js";
import * as store from "./store.js";

/** @type {Map<string, State> | undefined} */
let known;

/** Calls back when a state may have changed. Returns a function that ends this. @param {() => unknown} callback */
export const watchStates = (callback) =>
  store.watch(["events", "scores", "sittings", "opened"], callback);
// The first watcher, so the others never see old states.
watchStates(() => (known = undefined));

export const states = () => (known ??= statesOf(store.progress));
/** @param {string} part */
export const stateOf = (part) => states().get(part) ?? UNTRIED;
/** @param {string} part */
export const statusOf = (part) => stateOf(part).status;

/** @param {string} part */
const eventsOf = (part) =>
  [...store.progress.events.values()]
    .filter((event) => event.part === part)
    .sort((a, b) => a.at - b.at);

/** @param {Item} item @param {Deed} deed */
export function note({ part, variant }, deed) {
  const id = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
  const after = Math.max(eventsOf(part).at(-1)?.at ?? 0, stateOf(part).at);
  store.set("events", id, { part, variant, ...deed }, after);
  if (deed.kind !== "help") askToPersist();
}

/** @param {Item} item */
export const lastSelfMark = ({ part, variant }) =>
  eventsOf(part)
    .filter((event) => event.kind === "self")
    .findLast((event) => event.variant === variant);

/** Whether the reader has opened the paper or sat it. @param {string} paper */
export const isOpened = (paper) =>
  Boolean(store.get("opened", paper)) ||
  finishedSittings(store.progress, Date.now()).some(([, sitting]) => sitting.paper === paper);

/** A mock stays hidden until the reader has sat it or opened it. @param {Catalog} catalog */
export function visibleProblems(catalog) {
  const hidden = catalog.papers.filter(({ id, mock }) => mock && !isOpened(id)).map(({ id }) => id);
  return catalog.problems.filter((problem) => !hidden.includes(problem.paper));
}
