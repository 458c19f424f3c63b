// Format 1 kept a mark for each part. Here it becomes events that give the same states.
import { emptyProgress } from "./format.js";
import { parseId } from "./ids.js";

/** An event's ID follows from its entry, so migrating twice adds nothing. @param {Record<string, Map<string, any>>} old @returns {Progress} */
export function fromFormat1(old) {
  /** @type {Progress} */
  const progress = {
    ...emptyProgress(),
    answers: old.answers,
    opened: old.opened,
    settings: old.settings,
  };
  /** @param {string} part @param {number} at @param {Deed} deed */
  const add = (part, at, deed) =>
    progress.events.set(`${deed.kind}/${part}@${at}`, { part, ...deed, at });

  for (const [part, { seen, at }] of old.help) add(part, at, { kind: "help", seen });
  for (const [part, { status, at }] of old.marks) add(part, at, { kind: "status", status });
  // These have no `of`, so they change no state: the marks above already hold their effect.
  for (const [id, { points, by, ticks, at }] of old.scores) {
    if (parseId(id).sitting) progress.scores.set(id, { points, by, ticks, at });
    else add(id, at, { kind: "self", points, ticks });
  }
  for (const [id, { paper, sections, at }] of old.sittings)
    progress.sittings.set(id, { paper, sections: sections.map(withQuestions), at });
  return progress;
}

/** @param {Omit<Section, "questions"> & {problems: string[]}} section @returns {Section} */
const withQuestions = ({ problems, ...clock }) => ({
  questions: problems.map((problem) => ({ problem })),
  ...clock,
});
