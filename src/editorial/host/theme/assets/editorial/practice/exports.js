// Progress as a file. Every version of the format opens as the current one.
import { COLLECTIONS, FORMATS, VERSION, emptyProgress, isObject } from "./format.js";
import { fromFormat1 } from "./migrate.js";

const NAME = "editorial-progress";
const MOST_BYTES = 20 * 1024 * 1024;

/** @param {string} collection */
const isExported = (collection) => collection !== "device";

/** @param {Progress} progress */
export function toExport(progress) {
  const collections = COLLECTIONS.filter(isExported).map((name) => [
    name,
    Object.fromEntries(progress[name]),
  ]);
  const data = { format: NAME, version: VERSION, ...Object.fromEntries(collections) };
  return JSON.stringify(data, null, 1);
}

/** Throws an error that says what is wrong with the file. @param {Blob} file @returns {Promise<Progress>} */
export async function fromExport(file) {
  if (file.size > MOST_BYTES) throw new Error("it is over the limit of 20 MB");
  const data = await file
    .text()
    .then(JSON.parse)
    .catch(() => null);
  if (data?.format !== NAME) throw new Error("it is not a whole export of progress from this site");
  const { version } = data;
  if (!Number.isInteger(version) || !FORMATS[version])
    throw new Error(`it has format version ${version}, and this site reads 1 to ${VERSION}`);
  const progress = emptyProgress(version);
  for (const name of Object.keys(progress).filter(isExported))
    progress[name] = checked(name, data[name], FORMATS[version][name]);
  return version === 1 ? fromFormat1(progress) : progress;
}

/** @param {string} name @param {any} collection @param {(entry: unknown) => boolean} isEntry */
function checked(name, collection, isEntry) {
  if (!isObject(collection)) throw new Error(`its "${name}" are missing`);
  const entries = Object.entries(collection);
  const damaged = entries.find(([, entry]) => !isEntry(entry));
  if (damaged)
    throw new Error(`the entry "${damaged[0].slice(0, 80)}" of its "${name}" is damaged`);
  return new Map(entries);
}

/** @param {Progress} progress */
export const nameOf = (progress) => progress.settings.get("name")?.text.trim() ?? "";
