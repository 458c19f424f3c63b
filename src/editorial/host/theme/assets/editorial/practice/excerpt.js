// Some parts of a problem, with all that must be read before them.
import { all, el } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** A setting that follows a question lies in that part's element, but belongs to the parts after it. @param {HTMLElement[]} pieces */
const withSettingsLifted = (pieces) =>
  pieces.flatMap((piece) => {
    const later = all(piece, ":scope > .ed-question ~ .ed-setting");
    for (const setting of later) setting.remove();
    return [piece, ...later];
  });

/** An earlier part, as something to read. @param {HTMLElement} element @param {Part} part @param {Child} remark */
function asBackground(element, part, remark) {
  for (const facts of all(element, ".ed-question > .ed-part-facts")) facts.remove();
  const name = el("b", {}, `${part.label} ${part.title}`);
  return el(
    "section",
    { className: "ed-background" },
    el("p", { className: "ed-background-title" }, name, " (background: do not answer)"),
    ...all(element, ":scope > :is(.ed-setting, .ed-question)"),
    remark,
  );
}

/**
 * Takes `pieces` apart, and ends with the last of `parts`. `remarkOn` may add to a part that is background.
 * @param {HTMLElement[]} pieces @param {Problem} problem @param {Part[]} parts
 * @param {(element: HTMLElement, part: Part) => Child} [remarkOn]
 */
export function excerpt(pieces, problem, parts, remarkOn) {
  const asked = new Set(parts.map(({ label }) => label));
  const needed = new Set(parts.flatMap(({ needs }) => needs));
  const lifted = withSettingsLifted(pieces);
  const end = lifted.findLastIndex(({ dataset }) => asked.has(dataset.part ?? "")) + 1;
  return lifted.slice(0, end).flatMap((piece) => {
    const part = problem.parts.find(({ label }) => label === piece.dataset.part);
    if (!part || asked.has(part.label)) return piece;
    return needed.has(part.label)
      ? asBackground(piece, part, remarkOn?.(piece, part))
      : all(piece, ".ed-setting");
  });
}
