// The stored format: which collections there are, and what an entry of each must hold.

export const VERSION = 1;
const NAME = "editorial-progress";
export const MOST_BYTES = 20 * 1024 * 1024;

/** @typedef {(value: any) => boolean} Test */
/** @type {Test} */ const isText = (value) => typeof value === "string";
/** @type {Test} */ const isAmount = (value) =>
  Number.isFinite(value) && value >= 0 && value < 8e15;
/** @type {Test} */ const isObject = (value) => value?.constructor === Object;
/** @param {unknown[]} values @returns {Test} */
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
/** @param {Test} test @returns {Test} */
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
/** @param {Record<string, Test>} fields @returns {Test} */
const holding = (fields) => (value) =>
  isObject(value) && Object.entries(fields).every(([name, test]) => test(value[name]));

const isSection = holding({
  problems: listOf(isText),
  minutes: isAmount,
  code: oneOf(true, false),
  start: isAmount,
  end: isAmount,
});
/** @type {Record<keyof Entries, Record<string, Test>>} */
const FIELDS = {
  marks: { status: oneOf("alone", "hints", "missed", "none") },
  help: { seen: oneOf("hint", "solution") },
  answers: { text: isText },
  scores: { points: isAmount, by: oneOf("machine", "self"), ticks: listOf(isAmount) },
  sittings: { paper: isText, sections: (value) => listOf(isSection)(value) && value.length > 0 },
  opened: {},
  settings: { text: isText },
};
export const COLLECTIONS = /** @type {(keyof Entries)[]} */ (Object.keys(FIELDS));

/** @param {keyof Entries} collection @param {unknown} entry */
export const isEntry = (collection, entry) =>
  holding({ ...FIELDS[collection], at: isAmount })(entry);

/** @param {(collection: keyof Entries) => Iterable<[string, unknown]>} entries */
export function toExport(entries) {
  const collections = COLLECTIONS.map((name) => [name, Object.fromEntries(entries(name))]);
  return JSON.stringify(
    { format: NAME, version: VERSION, ...Object.fromEntries(collections) },
    null,
    1,
  );
}

/** Throws an error that says what is wrong with the file. @param {File} file @returns {Promise<Progress>} */
export async function fromExport(file) {
  if (file.size > MOST_BYTES) throw new Error("it is over the limit of 20 MB");
  const data = await file
    .text()
    .then(JSON.parse)
    .catch(() => null);
  if (data?.format !== NAME) throw new Error("it is not a whole export of progress from this site");
  if (data.version !== VERSION)
    throw new Error(
      `it has format version ${data.version}, and this site reads version ${VERSION}`,
    );
  const collections = COLLECTIONS.map((name) => {
    if (!isObject(data[name])) throw new Error(`its "${name}" are missing`);
    const entries = Object.entries(data[name]);
    const damaged = entries.find(([, entry]) => !isEntry(name, entry));
    if (damaged)
      throw new Error(`the entry "${damaged[0].slice(0, 80)}" of its "${name}" is damaged`);
    return [name, new Map(entries)];
  });
  return Object.fromEntries(collections);
}
