// The stored format: which collections there are, and what an entry of each must hold.

export const VERSION = 2;

/** @typedef {(value: any) => boolean} Test */
/** @type {Test} */ const isText = (value) => typeof value === "string";
/** @type {Test} */ const isFlag = (value) => typeof value === "boolean";
/** @type {Test} */ const isAmount = (value) =>
  Number.isFinite(value) && value >= 0 && value < 8e15;
/** @type {Test} */ const isCount = (value) => isAmount(value) && Number.isInteger(value);
/** @type {Test} */ export const isObject = (value) => value?.constructor === Object;
/** @param {unknown[]} values @returns {Test} */
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
/** @param {Test} test @returns {Test} */
const optional = (test) => (value) => value === undefined || test(value);
/** @param {Test} test @returns {Test} */
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
/** @param {Record<string, Test>} fields @returns {Test} */
function holding(fields) {
  const tests = Object.entries(fields);
  return (value) => isObject(value) && tests.every(([name, test]) => test(value[name]));
}
/** @param {Record<string, Test>} fields */
const entry = (fields) => holding({ ...fields, at: isAmount });
/** @param {Record<string, Test>} fields what a section holds beside its clock @returns {Test} */
function sectionsWith(fields) {
  const clock = { minutes: isAmount, code: isFlag, start: isAmount, end: isAmount };
  const areSections = listOf(holding({ ...fields, ...clock }));
  return (value) => areSections(value) && value.length > 0;
}

const status = oneOf("alone", "hints", "missed", "none");
const variant = optional(isCount);
const MARK = { points: isAmount, of: optional(isAmount), ticks: listOf(isAmount) };
/** @type {Record<string, Record<string, Test>>} */
const EVENT_FIELDS = {
  attempt: { right: isFlag },
  help: { seen: oneOf("hint", "solution", "option") },
  self: MARK,
  status: { status },
};
const EVENTS = Object.entries(EVENT_FIELDS).map(([kind, fields]) =>
  entry({ kind: oneOf(kind), part: isText, variant, ...fields }),
);
const isQuestion = holding({ problem: isText, label: optional(isText), variant });

/** For each version, the test of an entry in each of its collections. @type {Record<number, Record<string, Test>>} */
export const FORMATS = {
  1: {
    marks: entry({ status }),
    help: entry({ seen: oneOf("hint", "solution") }),
    answers: entry({ text: isText }),
    scores: entry({ ...MARK, by: oneOf("machine", "self") }),
    sittings: entry({ paper: isText, sections: sectionsWith({ problems: listOf(isText) }) }),
    opened: entry({}),
    settings: entry({ text: isText }),
  },
  2: {
    events: (value) => EVENTS.some((test) => test(value)),
    answers: entry({ text: isText, reasoning: optional(isText) }),
    scores: entry({ ...MARK, by: oneOf("machine", "self", "blank") }),
    sittings: entry({
      paper: isText,
      sections: sectionsWith({ questions: listOf(isQuestion) }),
      discarded: optional(isFlag),
    }),
    opened: entry({}),
    settings: entry({ text: isText }),
    device: entry({}),
  },
};
export const COLLECTIONS = /** @type {Collection[]} */ (Object.keys(FORMATS[VERSION]));

/** An empty map for each collection of a version. @returns {any} */
export const emptyProgress = (version = VERSION) =>
  Object.fromEntries(Object.keys(FORMATS[version]).map((name) => [name, new Map()]));
