// The search box. The rest of search, code and data, is loaded when the box opens.
(() => {
  const AT_ONCE = 8;
  const CUTS = [..."ejpu"]; // as in publish/data/search.py
  const here = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  const root = new URL("../../../", here);
  /** @param {string} selector */
  const one = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
  const [toggle, box, input] = ["#__search", ".md-search", ".md-search__input"].map(one);
  const [status, list] = [".md-search-result__meta", ".md-search-result__list"].map(one);
  const invitation = status.textContent;

  /** @type {Map<string, Promise<any>>} */
  const loaded = new Map();

  /** What the script at this address gives. @param {URL} address @returns {Promise<any>} */
  function load({ href }) {
    const loading =
      loaded.get(href) ??
      new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src: href, gives: null });
        script.onload = () => resolve(script.gives);
        script.onerror = () => {
          loaded.delete(href);
          reject(new Error(`${href} could not be loaded`));
        };
        document.head.append(script);
      });
    loaded.set(href, loading);
    return loading;
  }

  let pastTheCache = "";

  /** @type {SearchRead} */
  async function read(name) {
    const suffix = pastTheCache;
    const [pages, file] = await Promise.all(
      ["pages", name].map((part) => load(new URL(`search/${part}.js${suffix}`, root))),
    );
    if (pages.edition === file.edition) return file.data;
    // The site has been published again since one of the two was fetched.
    if (!pastTheCache) {
      pastTheCache = `?${Date.now()}`;
      search();
    }
    throw new Error("the index has changed");
  }

  /** @type {SearchShelves} */
  function shelves([first, second = ""], mayGoOn) {
    const names = ["other"];
    if (/\d/.test(first)) names.push("0");
    if (/[a-z]/.test(first))
      for (const letter of !second && mayGoOn ? ["", ...CUTS] : [second])
        names.push(first + CUTS.filter((cut) => cut <= letter).length);
    return Promise.all(names.map((name) => read(`words/${name}`)));
  }

  /** @returns {Promise<{words: SearchWords, rank: SearchRank, result: SearchResult}>} */
  async function engine() {
    const code = ["words", "rank", "result"].map((name) => load(new URL(`${name}.js`, here)));
    // The data travels with the code, for the longer words typed so far. The query reports a failure.
    const starts = input.value.toLowerCase().match(/\b[a-z]{4}/g) ?? [];
    Promise.allSettled([read("words/other"), ...starts.map((start) => shelves(start, true))]);
    const [words, rank, result] = await Promise.all(code);
    return { words, rank: rank(words, read, shelves), result: result(words, read, root) };
  }

  /** @param {SearchHit[]} hits @param {SearchResult} result */
  function showSome(hits, result) {
    const shown = hits.slice(0, AT_ONCE).map(result);
    list.append(...shown.map(({ item }) => item));
    if (hits.length > AT_ONCE) {
      const item = list.appendChild(document.createElement("li"));
      const more = Object.assign(item.appendChild(document.createElement("button")), {
        className: "ed-more-results",
        textContent: "More results",
      });
      more.onclick = () => {
        showSome(hits.slice(AT_ONCE), result)[0].item.querySelector("a")?.focus();
        item.remove();
      };
    }
    return shown;
  }

  /** @param {SearchHit[]} hits @param {SearchTerm[]} terms */
  function summary(hits, terms) {
    if (!terms.length) return invitation;
    if (!hits.length) return "No page matches";
    const pages = hits.length === 1 ? "1 page" : `${hits.length} pages`;
    const isWhole = hits[0].terms.length === terms.length;
    return isWhole ? pages : `No page has all of these words. ${pages} with some of them`;
  }

  let latest = 0;

  async function search() {
    const mine = ++latest;
    if (input.value && !list.childElementCount) status.textContent = "Searching…";
    try {
      const { words, rank, result } = await engine();
      if (mine !== latest) return;
      const terms = words.terms(input.value);
      const hits = await rank(terms);
      if (mine !== latest) return;
      status.textContent = summary(hits, terms);
      list.replaceChildren();
      await showSome(hits, result)[0]?.explained;
    } catch {
      if (mine !== latest) return;
      status.textContent =
        "Search could not be loaded. Check your connection, and reload the page.";
      list.replaceChildren();
    }
  }

  // On an address with an anchor, Material would close the box just after its script has loaded.
  const flip = toggle.click.bind(toggle);
  toggle.click = () => {};

  /** A click, because Material listens for it too. @param {boolean} isOpen */
  function setOpen(isOpen) {
    if (toggle.checked !== isOpen) flip();
  }

  function opened() {
    search(); // first, so that its files travel while the box is laid out
    input.focus();
  }

  function closed() {
    if (box.contains(document.activeElement)) one(".md-search :focus")?.blur();
    list.replaceChildren();
    latest++;
    const address = new URL(location.href);
    if (!address.searchParams.has("q")) return;
    address.searchParams.delete("q");
    history.replaceState(history.state, "", address);
  }

  /** @param {number} step */
  function moveFocus(step) {
    const stops = [
      input,
      .../** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll("a, button")),
    ];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    stops.at((at + step) % stops.length)?.focus();
  }

  toggle.addEventListener("change", () => (toggle.checked ? opened() : closed()));
  input.addEventListener("focus", () => setOpen(true));
  input.addEventListener("input", search);
  box.addEventListener("reset", () => setTimeout(opened));
  box.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    list.querySelector("a")?.click();
  });
  box.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget instanceof Node && !box.contains(relatedTarget)) setOpen(false);
  });
  // A result on this very page loads nothing new, so the box would stay over it.
  addEventListener("hashchange", () => setOpen(false));
  list.addEventListener("click", ({ target }) => {
    if (/** @type {Element} */ (target).closest("a")?.href === location.href) setOpen(false);
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isTyping = /** @type {Element} */ (event.target).matches(
      "input:not([type=radio], [type=checkbox]), textarea, select",
    );
    if (!toggle.checked) {
      if (isTyping || !["/", "s", "f"].includes(event.key)) return;
      event.preventDefault();
      setOpen(true);
      input.select();
    } else if (event.key === "Escape") setOpen(false);
    else if (step) {
      event.preventDefault();
      moveFocus(step);
    } else if (/^(\S|Backspace)$/.test(event.key)) input.focus();
  });

  input.value ||= new URLSearchParams(location.search).get("q")?.slice(0, input.maxLength) ?? "";
  if (toggle.checked) opened();
  else if (input.value || document.activeElement === input) setOpen(true);
})();
