// The entries in localStorage. Each has its own key, so two tabs never overwrite each other's work.
// Every function here throws when the browser's storage is blocked, or too full for it.
import { FORMATS, VERSION, emptyProgress } from "./format.js";
import { address } from "./site.js";

/** @typedef {[collection: Collection, id: string, entry: object | undefined]} Change no entry means a removal */

// Sites on one origin share localStorage, so a key names its site. Those of format 1 did not.
const SITE = encodeURIComponent(new URL(address("")).pathname);
/** @type {Record<number, string>} */
const PREFIXES = { 1: "editorial.1/", 2: `editorial.2/${SITE}/` };

/** What a key holds now. Nothing if the key is not ours. @param {string} key @returns {Change | undefined} */
export function read(key, version = VERSION) {
  if (!key.startsWith(PREFIXES[version])) return;
  const [collection, ...id] = key.slice(PREFIXES[version].length).split("/");
  if (!Object.hasOwn(FORMATS[version], collection)) return;
  const entry = parsed(localStorage.getItem(key));
  const isSound = FORMATS[version][collection](entry);
  return [/** @type {Collection} */ (collection), id.join("/"), isSound ? entry : undefined];
}

/** @param {string | null} text */
function parsed(text) {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}

export function readAll(version = VERSION) {
  const progress = emptyProgress(version);
  for (const key of Object.keys(localStorage)) {
    const [collection, id, entry] = read(key, version) ?? [];
    if (collection && entry) progress[collection].set(id, entry);
  }
  return progress;
}

/** Makes all the changes, or none. @param {Change[]} changes */
export function write(changes) {
  /** @type {[string, string | null][]} */
  const before = [];
  try {
    for (const [collection, id, entry] of changes) {
      const key = `${PREFIXES[VERSION]}${collection}/${id}`;
      const old = localStorage.getItem(key);
      put(key, entry ? JSON.stringify(entry) : null);
      before.push([key, old]);
    }
  } catch (error) {
    for (const [key, old] of before.reverse()) put(key, old);
    throw error;
  }
}

/** @param {string} key @param {string | null} text */
function put(key, text) {
  if (text === null) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
}
