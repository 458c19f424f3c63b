// The reader's data: read once for each page, written through to the disk, and kept in step with other tabs.
import * as disk from "./disk.js";
import { COLLECTIONS, emptyProgress } from "./format.js";
import { fromFormat1 } from "./migrate.js";

/** @typedef {import("./disk.js").Change} Change */

/** Everything that is stored, for the pure functions to read. Change it only through this module. @type {Progress} */
export const progress = emptyProgress();
/** What the browser refused to keep. It lasts until the page is closed. @type {Map<string, Change>} */
const unsaved = new Map();
/** @type {Set<{collections: Collection[], callback: () => unknown}>} */
const watchers = new Set();
/** What other tabs have changed, and the watchers have yet to hear of. @type {Set<Collection>} */
const pending = new Set();
let isBlocked = false;

export const isFailing = () => isBlocked || unsaved.size > 0;

/** @template {Collection} K @param {K} collection @param {string} id */
export const get = (collection, id) => progress[collection].get(id);

/** The new entry is dated after the old one, even if the clock went back. @template {Collection} K @param {K} collection @param {string} id @param {Entries[K]} entry */
export function set(collection, id, entry, after = get(collection, id)?.at ?? 0) {
  save([[collection, id, { ...entry, at: Math.max(Date.now(), after + 1) }]]);
}

/** Throws, and changes nothing, if it does not all fit. Returns how many entries were taken. @param {Progress} other */
export function merge(other) {
  const changes = newerIn(other);
  try {
    disk.write(changes);
  } catch (cause) {
    throw new Error("this browser's storage is blocked, or has no room for it", { cause });
  }
  changes.forEach(apply);
  announce(COLLECTIONS);
  return changes.length;
}

/** @param {Collection[]} collections @param {(id: string) => boolean} isUnwanted */
export function remove(collections, isUnwanted) {
  save(
    collections.flatMap((name) =>
      [...progress[name].keys()]
        .filter(isUnwanted)
        .map((id) => /** @type {Change} */ ([name, id, undefined])),
    ),
  );
}

export function reset() {
  remove(COLLECTIONS, () => true);
  set("device", "migrated", {});
}

/** Calls back after a change in this tab or another. Returns a function that ends this. @param {Collection[]} collections @param {() => unknown} callback */
export function watch(collections, callback) {
  const watcher = { collections, callback };
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/** @param {Collection[]} changed */
function announce(changed) {
  for (const watcher of [...watchers]) {
    const isConcerned = watcher.collections.some((name) => changed.includes(name));
    if (isConcerned && watchers.has(watcher)) watcher.callback();
  }
}

/** @param {Change} change */
function apply([collection, id, entry]) {
  if (entry) progress[collection].set(id, /** @type {any} */ (entry));
  else progress[collection].delete(id);
}

/** What was refused before is tried again, since there may be room now. @param {Change[]} changes */
function save(changes) {
  for (const change of changes) {
    apply(change);
    unsaved.delete(`${change[0]}/${change[1]}`);
    unsaved.set(`${change[0]}/${change[1]}`, change);
  }
  // Removals go first, since they make room. The rest keep their order.
  const waiting = [...unsaved].sort(
    ([, a], [, b]) => Number(Boolean(a[2])) - Number(Boolean(b[2])),
  );
  try {
    for (const [key, change] of waiting) {
      disk.write([change]);
      unsaved.delete(key);
    }
  } catch {
    // `isFailing` now says so.
  }
  announce(changes.map(([collection]) => collection));
}

/** @param {Progress} other @returns {Change[]} */
const newerIn = (other) =>
  COLLECTIONS.flatMap((name) =>
    [...other[name]]
      .filter(([id, entry]) => entry.at > (get(name, id)?.at ?? -1))
      .map(([id, entry]) => /** @type {Change} */ ([name, id, entry])),
  );

/** Another site on this origin may still use the keys of format 1, so they are copied and never deleted. */
function migrate() {
  if (get("device", "migrated")) return;
  const changes = newerIn(fromFormat1(disk.readAll(1)));
  if (changes.length) save([...changes, ["device", "migrated", { at: Date.now() }]]);
}

function readAfresh() {
  try {
    Object.assign(progress, disk.readAll());
    unsaved.forEach(apply);
    migrate();
  } catch {
    isBlocked = true;
  }
  announce(COLLECTIONS);
}

/** An import in another tab sends thousands of these, so the watchers hear of them together. @param {StorageEvent} event */
function follow({ key }) {
  if (key === null) return readAfresh();
  const change = disk.read(key);
  if (!change) return;
  apply(change);
  unsaved.delete(`${change[0]}/${change[1]}`);
  if (!pending.size) setTimeout(announcePending);
  pending.add(change[0]);
}

function announcePending() {
  const changed = [...pending];
  pending.clear();
  announce(changed);
}

addEventListener("storage", follow);
// A page that comes out of the back/forward cache has missed what happened meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && readAfresh());
readAfresh();
