// Which pages match a query, best first.
(() => {
  // Beside the weights in publish/data/search.py, where a word of a title is worth 90.
  const IN_ORDER = 200;
  const WHOLE_NAME = 1000;

  /** @param {SearchWords} words @param {SearchRead} read @param {SearchShelves} shelves @returns {SearchRank} */
  function gives(words, read, shelves) {
    /** The score of each page that has the term. @param {SearchTerm} term */
    async function scores(term) {
      const [own, parts] = await Promise.all([
        shelves(term.plain, term.mayGoOn),
        Promise.all(term.parts.map(scores)),
      ]);
      /** @type {Map<number, number>} */
      const best = new Map();
      /** @param {number} page @param {number} score */
      function offer(page, score) {
        if (score > (best.get(page) ?? 0)) best.set(page, score);
      }
      for (const [word, postings] of own.flatMap(Object.entries)) {
        const likeness = words.likeness(term, words.form(word));
        for (let at = 0, page = 0; likeness && at < postings.length; at += 2)
          offer((page += postings[at]), likeness * postings[at + 1]);
      }
      for (const page of parts[0]?.keys() ?? [])
        offer(page, Math.min(...parts.map((part) => part.get(page) ?? 0)) / 2);
      return best;
    }

    /** "back propagation" is also one word, and a page with that has both terms. @param {SearchTerm[]} terms */
    async function scoresOfEach(terms) {
      const pairs = terms.slice(1).map(({ typed }, at) => words.terms(terms[at].typed + typed)[0]);
      const [found, joined] = await Promise.all(
        [terms, pairs].map((list) => Promise.all(list.map(scores))),
      );
      for (const [at, pages] of joined.entries()) {
        if (/\d/.test(terms[at].typed + terms[at + 1].typed)) continue;
        for (const own of found.slice(at, at + 2))
          for (const [page, score] of pages) own.set(page, Math.max(score, own.get(page) ?? 0));
      }
      return found;
    }

    /** Only their order tells "Round 1 Problem 2" from "Round 2 Problem 1".
     * @param {SearchTerm[]} terms @param {string} name */
    function bonus(terms, name) {
      const typed = terms.flatMap((term) => (term.parts.length ? term.parts : term));
      const named = words.split(name).map(words.form);
      /** @param {SearchTerm} term @param {number} at */
      const isAt = (term, at) => named[at]?.common === term.common;
      const inOrder = typed
        .slice(1)
        .filter((term, before) =>
          named.some((_, at) => isAt(typed[before], at) && isAt(term, at + 1)),
        );
      const isWhole = named.length === typed.length && typed.every(isAt);
      return IN_ORDER * inOrder.length + (isWhole ? WHOLE_NAME : 0);
    }

    return async (terms) => {
      /** @type {[SearchPage[], Map<number, number>[]]} */
      const [pages, found] = await Promise.all([read("pages"), scoresOfEach(terms)]);
      const hits = pages.map((page, number) => ({
        number,
        page,
        terms: terms.filter((_, index) => found[index].has(number)),
        score: found.reduce((total, scores) => total + (scores.get(number) ?? 0), 0),
      }));
      const most = Math.max(1, ...hits.map((hit) => hit.terms.length));
      const best = hits.filter((hit) => hit.terms.length === most);
      for (const hit of best) hit.score += bonus(terms, hit.page[1]) + bonus(terms, hit.page[2]);
      return best.sort((a, b) => b.score - a.score);
    };
  }

  Object.assign(document.currentScript ?? {}, { gives });
})();
