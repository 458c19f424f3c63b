// A sitting's sections and their clocks. Only start times are stored, so a reload changes nothing.
import * as store from "./store.js";

/** @param {Section} section */
export const deadline = (section) => section.end || section.start + section.minutes * 60_000;

/** The section that is running or is next; none once the sitting is over. @param {Entries["sittings"]} sitting */
export const currentSection = (sitting) =>
  sitting.sections.find((section) => !section.start || Date.now() < deadline(section));

/** The newest first. @param {string} paper */
export const sittingsOf = (paper) =>
  [...store.entries("sittings")].filter(([, sitting]) => sitting.paper === paper).reverse();

/** @param {string} paper */
export const liveSitting = (paper) =>
  sittingsOf(paper).find(([, sitting]) => currentSection(sitting));

/** Each problem with a time of its own is a section, and the others share one. @param {Problem[]} problems @param {number} shared minutes */
export function sectionsOf(problems, shared) {
  /** @type {Map<string, Section>} */
  const sections = new Map();
  for (const { id, minutes, code } of problems) {
    const name = minutes ? id : "";
    const section = sections.get(name) ?? {
      problems: [],
      minutes: minutes ?? shared,
      code: false,
      start: 0,
      end: 0,
    };
    sections.set(name, {
      ...section,
      problems: [...section.problems, id],
      code: section.code || code,
    });
  }
  return [...sections.values()];
}
