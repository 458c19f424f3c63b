// The page for sittings. Its address names a stored sitting, something to sit, or nothing yet.
import { briefing } from "./briefing.js";
import { dateAndTime, el, fill, sum, table, warning } from "./dom.js";
import { askToPersist } from "./keeping.js";
import { isSittingOf, offerIn, paperAddress, sittingAddress } from "./offers.js";
import { scriptOf } from "./script.js";
import { problemsOf, start } from "./site.js";
import { askedBy, currentSection, liveSittings, questionsOf, sittingScores, sittingsOf, tally, tallyText } from "./sitting.js";
import { followSitting } from "./stages.js";
import * as store from "./store.js";

/** @param {Catalog} catalog */
function paperList(catalog) {
  const live = liveSittings(store.progress, Date.now());
  const sat = sittingScores(store.progress, catalog, Date.now());
  /** @param {Paper} paper */
  function history(paper) {
    if (live.some(([, sitting]) => sitting.paper === paper.id)) return "In progress";
    const last = sat.find((score) => score.paper === paper.id);
    return last && el("a", { href: sittingAddress(last.id) }, tallyText(last));
  }
  const rows = catalog.papers.flatMap((paper) => {
    const parts = problemsOf(catalog, paper.id).flatMap((problem) => problem.parts);
    if (paper.contest === "learn" || !parts.length) return [];
    const link = el("a", { href: paperAddress(paper.id) }, paper.title);
    return [[link, `${sum(parts.map(({ points }) => points))}`, `${paper.minutes ?? "not known"}`, history(paper)]];
  });
  return table(["Paper", "Points", "Minutes", "You"], rows);
}

/** @param {Pick<Offer, "id" | "sections">} offer */
const sittingsFor = (offer) =>
  sittingsOf(store.progress).filter(([, sitting]) => isSittingOf(sitting, offer));

/** @param {Pick<Offer, "id" | "sections">} offer */
const running = (offer) =>
  sittingsFor(offer).find(([, sitting]) => currentSection(sitting, Date.now()))?.[0];

/** @param {Catalog} catalog @param {Offer} offer */
function earlierReports(catalog, offer) {
  const links = sittingsFor(offer).map(([id, sitting]) => {
    const total = tally(store.progress, askedBy(catalog, questionsOf(sitting), id));
    const link = el("a", { href: sittingAddress(id) }, `Your report of ${dateAndTime(sitting.sections[0].start)}`);
    return el("li", {}, link, `: ${tallyText(total)}`);
  });
  return links.length > 0 && el("ul", {}, ...links);
}

/** An earlier report holds the solutions, so it waits while its paper is sat again. @param {string} id */
function toShow(id) {
  const named = store.get("sittings", id);
  if (!named || named.discarded) return;
  return running({ id: named.paper, sections: named.sections }) ?? id;
}

/** @param {Offer} offer @param {Section[]} sections */
function begin(offer, [first, ...rest]) {
  const now = Date.now();
  const id = `${offer.id}@${now}`;
  store.set("sittings", id, { paper: offer.id, sections: [{ ...first, start: now }, ...rest] });
  askToPersist();
  return id;
}

start(async (catalog, root) => {
  const query = new URLSearchParams(location.search);
  const offer = offerIn(catalog, query);

  /** @param {string} id */
  function follow(id) {
    query.set("sitting", id);
    history.replaceState(null, "", `?${query}`);
    return followSitting(root, catalog, id, () => {
      query.delete("sitting");
      history.replaceState(null, "", `?${query}`);
      scrollTo(0, 0);
      return choose(el("p", { role: "status" }, "The sitting was discarded."));
    });
  }

  /** @param {import("./dom.js").Child} notice */
  async function choose(notice) {
    if (!offer) {
      const show = () => fill(root, notice, paperList(catalog));
      store.watch(["sittings", "scores"], show);
      return show();
    }
    const { posed } = await scriptOf(catalog, offer.sections.flatMap(({ questions }) => questions));
    const form = await briefing(catalog, offer, posed, (sections) => {
      scrollTo(0, 0);
      follow(running(offer) ?? begin(offer, sections));
    });
    fill(root, notice, el("h2", {}, offer.title), earlierReports(catalog, offer), form);
  }

  const named = query.get("sitting") ?? "";
  const id = toShow(named) ?? (offer && running(offer));
  if (id) return follow(id);
  await choose(named && warning("This browser does not hold that sitting. A sitting stays in the browser in which it was sat."));
});
