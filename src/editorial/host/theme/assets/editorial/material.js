// Where we change how Material behaves. This runs before Material's own script.
(() => {
  // It opens its menu and its search with labels, which the keyboard cannot reach.
  for (const label of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("[data-button]")
  )) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      ariaLabel: label.dataset.button,
    });
    button.append(...label.children);
    button.style.cssText = "color: inherit; cursor: pointer; padding: 0; display: block";
    button.addEventListener("click", () => label.click());
    label.append(button);
  }

  // It fetches and indexes the whole site's text on every page. Hold that back until search opens.
  const searchOpened = new Promise((resolve) => {
    if (document.querySelector("#__search:checked, .md-search:focus-within")) resolve(null);
    document.querySelector(".md-search")?.addEventListener("focusin", resolve);
    document.getElementById("__search")?.addEventListener("change", resolve);
  });
  window.XMLHttpRequest = class extends XMLHttpRequest {
    #isForSearch = false;

    /** @param {string} method @param {string | URL} url @param {[boolean?, string?, string?]} rest */
    open(method, url, ...[isAsync = true, ...login]) {
      this.#isForSearch = `${url}`.endsWith("/search_index.json");
      super.open(method, url, isAsync, ...login);
    }

    /** @param {XMLHttpRequestBodyInit} [body] */
    send(body) {
      if (this.#isForSearch) searchOpened.then(() => super.send(body));
      else super.send(body);
    }
  };
})();
