// A class, made from exported files: who is in it, and how each student stands.
import { sum } from "./dom.js";
import { nameOf } from "./exports.js";
import { sittingScores } from "./sitting.js";
import { statesOf } from "./state.js";
import { countParts, weakTopics } from "./strengths.js";

/** @typedef {ReturnType<typeof studentFrom>} Student */

/** @param {Catalog} catalog @param {Progress} progress @param {string} file its name @param {number} now */
export function studentFrom(catalog, progress, file, now) {
  const given = nameOf(progress).replace(/\s+/g, " ");
  const work = [...progress.events, ...progress.answers, ...progress.scores, ...progress.sittings];
  const { total, byTopic } = countParts(catalog, statesOf(progress));
  return {
    name: given || file,
    file,
    /** The name, however it was typed. Empty if the export has none. */
    key: given.normalize("NFKC").toLowerCase(),
    history: new Set(work.map(([id, { at }]) => `${id}@${at}`)),
    /** An export holds no date of its own, so it is as new as its last work. */
    lastActive: work.reduce((last, [, { at }]) => Math.max(last, at), 0),
    total,
    byTopic,
    weak: weakTopics(catalog, byTopic),
    sittings: sittingScores(progress, catalog, now),
  };
}

/** @param {Student} a @param {Student} b */
const shareWork = (a, b) => [...a.history].some((entry) => b.history.has(entry));

/** Files with no name are all called alike, so only the work in them shows whose they are. @param {Student} a @param {Student} b */
function isSame(a, b) {
  if (a.key && b.key) return a.key === b.key;
  return a.history.size || b.history.size ? shareWork(a, b) : a.file === b.file;
}

/** The class with one more export, and what to tell the coach if that added nobody. @param {Student[]} students @param {Student} added */
export function withStudent(students, added) {
  const known =
    students.find(({ key }) => key && key === added.key) ??
    students.find((own) => isSame(own, added));
  const others = students.filter((own) => own !== known);
  const newer = known && known.lastActive > added.lastActive ? known : added;
  const named = [added, known].find((own) => own?.key) ??
    known ?? { key: "", name: unusedName(others, added.name) };
  const student = { ...newer, key: named.key, name: named.name };
  return {
    students: [...others, student].sort((a, b) =>
      a.name.localeCompare(b.name, [], { numeric: true }),
    ),
    note: known && noteOn(known, added, student),
  };
}

/** @param {Student} known @param {Student} added @param {Student} kept */
function noteOn(known, added, kept) {
  const note = `${kept.name} was already here. The newer export, ${kept.file}, is shown.`;
  if (!known.history.size || !added.history.size || shareWork(known, added)) return note;
  return `${note} The two files share no work: if they are from two students, ask one to export under a fuller name.`;
}

/** @param {Student[]} students @param {string} name */
function unusedName(students, name) {
  const taken = new Set(students.map((student) => student.name));
  let unused = name;
  for (let count = 2; taken.has(unused); count++) unused = `${name} (${count})`;
  return unused;
}

/** @param {Catalog} catalog @param {Student[]} students */
export const topicsTried = (catalog, students) =>
  catalog.topics.filter(({ name }) => students.some(({ byTopic }) => byTopic.has(name)));

/** Each weak topic with its students, the one in which they missed most first. @param {Catalog} catalog @param {Student[]} students */
export const helpNeeded = (catalog, students) =>
  catalog.topics
    .map(({ name, title }) => ({
      title,
      who: students.flatMap((student) =>
        student.weak
          .filter((topic) => topic.name === name)
          .map(({ counts }) => ({ name: student.name, counts })),
      ),
    }))
    .filter(({ who }) => who.length)
    .sort((a, b) => missedBy(b.who) - missedBy(a.who));

/** @param {{counts: {missed: number}}[]} who */
const missedBy = (who) => sum(who.map(({ counts }) => counts.missed));
