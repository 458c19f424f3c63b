// One result, and why it matched. A page's methods are never shown, only the reader's own words.
(() => {
  const BEFORE = 60;
  const LENGTH = 190;

  /** @param {string} tag @param {string} className @param {(Node | string)[]} children */
  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), className && { className });
    element.append(...children);
    return element;
  }

  /** @param {string} text @param {number} at */
  function around(text, at) {
    const start = at > BEFORE ? text.lastIndexOf(" ", at - BEFORE) + 1 : 0;
    const end = text.indexOf(" ", start + LENGTH);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  }

  /** @param {SearchWords} words @param {SearchRead} read @param {URL} root @returns {SearchResult} */
  function gives(words, read, root) {
    /** @param {string} text @param {SearchTerm[]} terms */
    const within = (text, terms) => terms.filter((term) => words.spans(text, term).length);

    /** @param {string} text @param {SearchTerm[]} terms */
    function marked(text, terms) {
      const spans = terms.flatMap((term) => words.spans(text, term)).sort(([a], [b]) => a - b);
      const pieces = [];
      let done = 0;
      for (const [start, end] of spans) {
        if (start < done) continue;
        pieces.push(text.slice(done, start), make("mark", "", text.slice(start, end)));
        done = end;
      }
      return [...pieces, text.slice(done)];
    }

    /** The section with the most of the terms; a heading counts for more than the text.
     * @param {SearchSection[]} sections @param {SearchTerm[]} terms */
    function bestSection(sections, terms) {
      const scores = sections.map(
        ([, heading, text]) =>
          within(`${heading} ${text}`, terms).length + within(heading, terms).length / 10,
      );
      return sections[scores.indexOf(Math.max(...scores))] ?? ["", "", ""];
    }

    /** @param {SearchSection[]} sections @param {SearchTerm[]} terms those not in the page's name */
    function reasons(sections, terms) {
      const [anchor, heading, text] = bestSection(sections, terms);
      const [first] = terms.flatMap((term) => words.spans(text, term));
      const quote = around(text, first?.[0] ?? 0);
      const lines = [
        make("p", "", make("b", "", ...marked(heading, terms)), " ", ...marked(quote, terms)),
      ];
      const inText = within(sections.flatMap((section) => section.slice(1)).join(" "), terms);
      const inQuote = within(`${heading} ${quote}`, terms);
      for (const [where, found] of /** @type {const} */ ([
        ["Elsewhere on the page: ", inText.filter((term) => !inQuote.includes(term))],
        ["Among its topics and methods: ", terms.filter((term) => !inText.includes(term))],
      ])) {
        const typed = found.map((term) => term.typed).join(" ");
        if (typed) lines.push(make("p", "", where, make("mark", "", typed)));
      }
      return { anchor, lines };
    }

    return ({ number, page: [address, title, place], terms }) => {
      const article = make("article", "md-search-result__article md-typeset");
      if (place) article.append(make("p", "ed-result-place", ...marked(place, terms)));
      article.append(make("h1", "", ...marked(title, terms)));
      const link = Object.assign(make("a", "md-search-result__link", article), {
        href: new URL(address || ".", root).href,
      });
      const named = within(`${place} ${title}`, terms);
      const rest = terms.filter((term) => !named.includes(term));
      const explained = read(`text/${number}`).then(
        (sections) => {
          const { anchor, lines } = reasons(sections, rest);
          article.append(...lines);
          if (anchor) link.href += `#${anchor}`;
        },
        () => article.append(make("p", "", "Its text could not be loaded.")),
      );
      return { item: make("li", "md-search-result__item", link), explained };
    };
  }

  Object.assign(document.currentScript ?? {}, { gives });
})();
