// Tells a returning reader what is due and where they stopped. The home page loads it only for them.
import { all, counted, el, fill } from "./dom.js";
import { reviewsIn } from "./due.js";
import { questionOf } from "./ids.js";
import { sittingAddress } from "./links.js";
import { load, partLink, toolAddress } from "./site.js";
import { askedBy, liveSittings, sittingsOf, titleOf } from "./sitting.js";
import { lastWorkedOn, statesOf } from "./state.js";
import * as store from "./store.js";

/** @param {Catalog} catalog */
function dueLine(catalog) {
  const now = Date.now();
  const reviews = reviewsIn(catalog, store.progress, statesOf(store.progress), now);
  const count = reviews.filter(({ due }) => due <= now).length;
  if (count)
    return [
      "Due now: ",
      el("a", { href: toolAddress("review") }, `review ${counted(count, "part")}`),
    ];
  if (!reviews.length) return ["Nothing is due for review."];
  return [
    `Your next review is on ${new Date(reviews[0].due).toLocaleDateString([], { day: "numeric", month: "long" })}.`,
  ];
}

/** @param {Catalog} catalog */
function stoppedLine(catalog) {
  const [live] = liveSittings(store.progress, Date.now());
  const [id, sitting] = live ?? sittingsOf(store.progress)[0] ?? [];
  const last = lastWorkedOn(store.progress);
  if (sitting && (live || sitting.at > (last?.at ?? 0)))
    return [
      live ? "In progress: " : "You last sat: ",
      el("a", { href: sittingAddress(id) }, titleOf(catalog, sitting.paper)),
    ];
  const [asked] = last ? askedBy(catalog, [questionOf(last)]) : [];
  if (!asked) return [el("a", { href: toolAddress("progress") }, "Your progress")];
  return ["You stopped at ", partLink(asked.problem, asked.facts), `, in ${asked.problem.title}`];
}

const [box] = all(document, ".ed-welcome");
const catalog = await (await load("catalog.json")).json();
const show = () =>
  fill(box, el("p", {}, ...dueLine(catalog)), el("p", {}, ...stoppedLine(catalog)));
store.watch(["events", "answers", "scores", "sittings"], show);
show();
