// The page for sittings. Its address names a stored sitting, something to sit, or nothing yet.
import { briefing } from "./briefing.js";
import { dateAndTime, el, fill, sum, table, warning } from "./dom.js";
import { MINUTES, freshPaper } from "./fresh.js";
import { questionOf } from "./ids.js";
import { askToPersist } from "./keeping.js";
import { paperAddress, sittingAddress } from "./links.js";
import { drawnAddress, isSittingOf, offerIn } from "./offers.js";
import { problemsOf, start } from "./site.js";
import {
  FRESH,
  askedBy,
  currentSection,
  liveSittings,
  questionsOf,
  sittingScores,
  sittingsOf,
  tally,
  tallyText,
  titleOf,
} from "./sitting.js";
import { followSitting } from "./stages.js";
import * as store from "./store.js";

const SHARING =
  "The address of this page names each question and its numbers. Share it, and others sit the same paper.";

/** @param {Catalog} catalog */
function paperList(catalog) {
  const live = liveSittings(store.progress, Date.now());
  const sat = sittingScores(store.progress, catalog, Date.now());
  /** @param {string} paper */
  function history(paper) {
    const [id] = live.find(([, sitting]) => sitting.paper === paper) ?? [];
    if (id) return el("a", { href: sittingAddress(id) }, "In progress");
    const last = sat.find((score) => score.paper === paper);
    return last && el("a", { href: sittingAddress(last.id) }, tallyText(last));
  }
  /** @param {string} paper @param {Part[]} parts @param {number | null} minutes */
  function row(paper, parts, minutes) {
    const link = el("a", { href: paperAddress(paper) }, titleOf(catalog, paper));
    const points = sum(parts.map(({ points }) => points));
    return parts.length ? [[link, `${points}`, `${minutes ?? "not known"}`, history(paper)]] : [];
  }
  const drawn = askedBy(catalog, freshPaper(catalog, store.progress).map(questionOf));
  const rows = catalog.papers
    .filter(({ contest, bank }) => contest !== "learn" && !bank)
    .flatMap(({ id, minutes }) =>
      row(
        id,
        problemsOf(catalog, id).flatMap(({ parts }) => parts),
        minutes,
      ),
    );
  const fresh = row(
    FRESH,
    drawn.map(({ facts }) => facts),
    MINUTES,
  );
  return table(["Paper", "Points", "Minutes", "You"], [...fresh, ...rows]);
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
    const link = el(
      "a",
      { href: sittingAddress(id) },
      `Your report of ${dateAndTime(sitting.sections[0].start)}`,
    );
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
  const drawn = drawnAddress(catalog, new URLSearchParams(location.search), store.progress);
  if (drawn) history.replaceState(null, "", drawn);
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
    const form = await briefing(catalog, offer, (sections) => {
      scrollTo(0, 0);
      follow(running(offer) ?? begin(offer, sections));
    });
    fill(
      root,
      notice,
      el("h2", {}, offer.title),
      !offer.paper && el("p", {}, SHARING),
      earlierReports(catalog, offer),
      form,
    );
  }

  const named = query.get("sitting") ?? "";
  const id = toShow(named) ?? (offer && running(offer));
  if (id) return follow(id);
  await choose(
    named &&
      warning(
        "This browser does not hold that sitting. A sitting stays in the browser in which it was sat.",
      ),
  );
});
