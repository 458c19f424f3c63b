// When a word that the reader typed is a word of the site.
(() => {
  const WORD = /[\p{L}\p{N}\p{M}]+/gu;
  const COMPOUND = /[\p{L}\p{N}\p{M}]+(?:[-_–][\p{L}\p{N}\p{M}]+)*/gu;
  const SMALL_WORDS = /^(?:a|an|and|are|do|does|for|how|in|is|of|on|or|s|the|to|what|why|with)$/;
  /** @type {Record<string, string>} Unicode does not take these apart into a letter and a mark. */
  const LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
  /** @type {[RegExp, string][]} British and American spellings meet, and then plurals go. */
  const SPELLINGS = [
    [/(...[iy])z/, "$1s"],
    [/(...)our/, "$1or"],
    [/(cent|met|lit|fib)r(?:e(?=s?$)|(?=ed|ing))/, "$1er"],
    [/(...)ll(?=ed|ing|er|$)/, "$1l"],
    [/(lic|def|off)enc/, "$1ens"],
    [/(..)logue/, "$1log"],
    [/^grey/, "gray"],
    [/^artefact/, "artifact"],
    [/^aeroplane/, "airplane"],
    [/^practis/, "practic"],
    [/^programme(?=s?$)/, "program"],
    [/dgement/, "dgment"],
    [/(..)ies$/, "$1y"],
    [/(ss|x|ch|sh)es$/, "$1"],
    [/(..[^s])s$/, "$1"],
  ];

  /** @param {string} text */
  const plainly = (text) =>
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .replace(/[łøđıßæœ]/g, (letter) => LETTERS[letter]);

  /** @type {Map<string, SearchForm>} */
  const forms = new Map();

  /** @param {string} word */
  function form(word) {
    let found = forms.get(word);
    if (!found) {
      const plain = plainly(word).replace(/[-_–]/g, "");
      const common = SPELLINGS.reduce((text, rule) => text.replace(...rule), plain);
      forms.set(word, (found = { plain, common }));
    }
    return found;
  }

  /** @param {string} text @returns {string[]} */
  const split = (text) => text.match(WORD) ?? [];

  /** @param {string} typed @param {boolean} isLast @returns {SearchTerm} */
  function term(typed, isLast) {
    const parts = split(typed);
    return {
      ...form(typed),
      typed,
      mayGoOn: typed.length > 2 || (isLast && !/\d/.test(typed)),
      parts: parts.length > 1 ? parts.map((part) => term(part, false)) : [],
    };
  }

  /** @param {string} query */
  function terms(query) {
    const spelledOut = query
      .replace(/(\p{L})(20\d\d)/gu, "$1 $2")
      .replace(/\b(r\d)(?=[pq]\d)/gi, "$1 ")
      .replace(/\b(?:r|round-?)(\d)\b(?=.*\d)|(\d\s+)(?:r|round-?)(\d)\b/gi, "$2round $1$3")
      .replace(/\b(?:p|q|problem-?|task ?|question ?)(\d\d?)\b/gi, "problem $1");
    const typed = spelledOut.match(COMPOUND) ?? [];
    const all = typed.map((word, index) => term(word, index === typed.length - 1));
    const telling = all.filter(({ plain }) => plain && !SMALL_WORDS.test(plain));
    return telling.length ? telling : all.filter(({ plain }) => plain);
  }

  /** 1 for the same word, less for one that starts like it. @type {SearchWords["likeness"]} */
  function likeness({ plain, common, mayGoOn }, word) {
    if (common === word.common) return 1;
    const starts = word.plain.startsWith(plain) || (common[4] && word.common.startsWith(common));
    return mayGoOn && starts ? 0.4 : 0;
  }

  /** Where the term stands in the text. @type {SearchWords["spans"]} */
  function spans(text, term) {
    /** @param {RegExp} pattern @returns {[number, number][]} */
    const matching = (pattern) =>
      [...text.matchAll(pattern)]
        .filter(([word]) => likeness(term, form(word)))
        .map((match) => [match.index, match.index + match[0].length]);
    const whole = [matching(WORD), matching(COMPOUND)].find((found) => found.length);
    const parts = whole ? [] : term.parts.map((part) => spans(text, part));
    return whole ?? (parts.every((found) => found.length) ? parts.flat() : []);
  }

  /** @type {SearchWords} */
  const gives = { form, split, terms, likeness, spans };
  Object.assign(document.currentScript ?? {}, { gives });
})();
