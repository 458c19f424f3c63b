// The reader's data. Each entry has its own key in localStorage, so two tabs never overwrite each other's work.
import { all, el, warning } from "./dom.js";
import { COLLECTIONS, VERSION, isEntry } from "./format.js";
import { address } from "./site.js";

const PREFIX = `editorial.${VERSION}/`;
/** What the browser refused to keep. It lasts until the page is closed. @type {Map<string, string>} */
const unsaved = new Map();
const alarm = warning(
  "This browser's storage is blocked or full, so new work lasts only until you leave this page. ",
);
alarm.append(
  el("a", { href: address("practice/progress/") }, "My progress"),
  " can export what was saved, and make room.",
);
alarm.classList.add("ed-storage-alarm");

/** @template T @param {() => T} action */
function attempt(action) {
  try {
    return action();
  } catch {
    if (!alarm.isConnected) all(document, "h1")[0].after(alarm);
  }
}

/** @template {keyof Entries} K @param {K} collection @param {string} id @returns {Entry<K> | undefined} */
export function get(collection, id) {
  const key = `${PREFIX}${collection}/${id}`;
  const text = unsaved.get(key) ?? attempt(() => localStorage.getItem(key));
  try {
    const entry = JSON.parse(text ?? "null");
    return isEntry(collection, entry) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** @template {keyof Entries} K @param {K} collection @param {string} id @param {Entries[K]} entry */
export function set(collection, id, entry, at = Date.now()) {
  const key = `${PREFIX}${collection}/${id}`;
  const text = JSON.stringify({ ...entry, at });
  unsaved.set(key, text);
  attempt(() => {
    localStorage.setItem(key, text);
    unsaved.delete(key);
  });
}

/** @param {string} prefix */
const keysUnder = (prefix) =>
  [...(attempt(() => Object.keys(localStorage)) ?? []), ...unsaved.keys()]
    .filter((key) => key.startsWith(prefix))
    .sort();

/** @template {keyof Entries} K @param {K} collection @returns {Map<string, Entry<K>>} */
export function entries(collection) {
  const prefix = `${PREFIX}${collection}/`;
  const found = new Map();
  for (const id of keysUnder(prefix).map((key) => key.slice(prefix.length))) {
    const entry = get(collection, id);
    if (entry) found.set(id, entry);
  }
  return found;
}

/** Where both sides have an entry, the newer one stays. Returns how many were taken. @param {Progress} progress */
export function merge(progress) {
  let taken = 0;
  for (const collection of COLLECTIONS) {
    for (const [id, entry] of progress[collection]) {
      if (entry.at <= (get(collection, id)?.at ?? -1)) continue;
      set(collection, id, entry, entry.at);
      taken += 1;
    }
  }
  return taken;
}

export function reset() {
  for (const key of keysUnder(PREFIX)) attempt(() => localStorage.removeItem(key));
  unsaved.clear();
}

/** Calls back when another tab changes this entry. @param {keyof Entries} collection @param {string} id @param {() => unknown} callback */
export function watch(collection, id, callback) {
  addEventListener("storage", ({ key }) => key === `${PREFIX}${collection}/${id}` && callback());
}
