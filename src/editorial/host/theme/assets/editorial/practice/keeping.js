// Guards the reader's data against loss: exports, a reminder to make one, and an alarm when storage fails.
import { all, button, el, warning } from "./dom.js";
import { nameOf, toExport } from "./exports.js";
import { COLLECTIONS } from "./format.js";
import { liveSittings } from "./sitting.js";
import * as store from "./store.js";

const DAY = 24 * 60 * 60 * 1000;
/** The reminder comes once there are this many new events and scores, and this long after the last. */
const [REMIND_AFTER_ENTRIES, REMIND_AFTER_TIME] = [20, 3 * DAY];

/** @param {string} deed */
const lastTime = (deed) => store.get("device", deed)?.at ?? 0;

export function download() {
  const name =
    nameOf(store.progress) || prompt("Your name, for a coach's report. You may leave it empty.");
  if (name === null) return;
  if (name !== nameOf(store.progress)) store.set("settings", "name", { text: name });
  const words = name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const file = ["progress", ...words, new Date().toISOString().slice(0, 10)].join("-");
  const blob = new Blob([toExport(store.progress)], { type: "application/json" });
  el("a", { href: URL.createObjectURL(blob), download: `${file}.json` }).click();
  store.set("device", "reminded", {});
}

/** Firefox puts the question to the reader, so it is not asked often. */
export function askToPersist() {
  if (Date.now() - lastTime("asked") < 7 * DAY) return;
  store.set("device", "asked", {});
  navigator.storage?.persist(); // a site without HTTPS has no `storage`
}

function needsReminder() {
  const since = lastTime("reminded");
  if (Date.now() - since < REMIND_AFTER_TIME || liveSittings(store.progress, Date.now()).length)
    return false;
  const { events, scores } = store.progress;
  const fresh = [...events.values(), ...scores.values()].filter(({ at }) => at > since);
  return fresh.length >= REMIND_AFTER_ENTRIES;
}

const reminder = el(
  "p",
  { className: "ed-box ed-reminder ed-no-print" },
  "Your progress is kept only in this browser, and some browsers delete it after a week without a visit. ",
  button("Export a copy", download),
  button("Not now", () => store.set("device", "reminded", {})),
);
const alarm = warning(
  "This browser's storage is blocked or full, so new work lasts only until you leave this page. ",
  button("Export it now", download),
);
alarm.classList.add("ed-storage-alarm", "ed-no-print");

/** @param {HTMLElement} notice @param {boolean} isShown */
function toggle(notice, isShown) {
  if (!isShown) notice.remove();
  else if (!notice.isConnected) all(document, "h1")[0].after(notice);
}

// The reminder comes only as a page opens, so it never moves what the reader is working on.
toggle(reminder, needsReminder());
store.watch(["device"], () => toggle(reminder, reminder.isConnected && needsReminder()));
toggle(alarm, store.isFailing());
store.watch(COLLECTIONS, () => toggle(alarm, store.isFailing()));
