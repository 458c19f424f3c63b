// The ID of an answer or a score: `SITTING/PROBLEM#LABEL~VARIANT`, where the first and last are optional.

/** @param {Item} item @param {string} [sitting] */
export const idOf = ({ part, variant }, sitting) =>
  `${sitting ? `${sitting}/` : ""}${part}${variant === undefined ? "" : `~${variant}`}`;

/** @param {string} id @returns {Item & {sitting?: string}} */
export function parseId(id) {
  const [, sitting, part, variant] = id.match(/^(?:(.*?@\d+)\/)?(.*?)(?:~(\d+))?$/s) ?? [];
  return { sitting, part, variant: variant ? Number(variant) : undefined };
}

/** @param {Item} item @returns {Question} */
export function questionOf({ part, variant }) {
  const [problem, label = ""] = part.split("#");
  return { problem, label, variant };
}

/** As its page names it. Only a primer has a level. @param {Problem} problem */
export const numbered = ({ level, number }) => `${level ? "Primer" : "Problem"} ${number}`;
