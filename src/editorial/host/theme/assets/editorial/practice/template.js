// A template on its own page: the part, and a button that gives it new numbers.
import { freshVariant, workOn } from "./bank.js";
import { all, button, warning } from "./dom.js";
import { idOf } from "./ids.js";
import { stateOf } from "./marks.js";
import { mountPart } from "./part.js";
import { variantAt } from "./site.js";
import { isDue } from "./state.js";
import * as store from "./store.js";

const KEPT = ":scope > :is(h2, .ed-fold-primers)";

/** A variant that comes round again starts clean. @param {Item} item */
export function forgetAnswer(item) {
  const id = idOf(item);
  if (item.variant !== undefined) store.remove(["answers"], (own) => own === id);
}

/** The heading and the primers are the same in every variant, and links lead to them. @param {HTMLElement} element @param {HTMLElement} variant */
function swap(element, variant) {
  const [heading, ...primers] = all(element, KEPT);
  all(variant, ":scope > h2")[0].replaceWith(heading);
  all(variant, ".ed-question")[0].after(...primers);
  element.replaceChildren(...variant.childNodes);
}

/** @param {HTMLElement} element @param {Spec} first the spec of the page's own variant @param {string} part @param {string} notebook */
export function mountTemplate(element, first, part, notebook) {
  const url = all(document, "#practice")[0].dataset.url ?? "";
  const anchor = all(element, "h2")[0].id;
  const template = { part, variants: first.variants ?? 1 };
  const failure = warning("The new numbers could not be loaded. Check your connection.");
  const control = button("New numbers", () => renew().then(() => control.focus()));
  /** @type {Item[]} */
  const shown = [];
  let unmount = mount(first, { part, variant: 0 });

  /** @param {Spec} spec @param {Item} item */
  function mount(spec, item) {
    shown.push(item);
    const end = mountPart(element, spec, item, notebook);
    all(element, ".ed-actions")[0].append(control);
    return end;
  }

  /** @param {number} variant */
  async function show(variant) {
    const drawn = await variantAt(url, anchor, variant).catch(() => undefined);
    if (!drawn) return all(element, ".ed-try")[0].append(failure);
    unmount();
    swap(element, drawn.element);
    unmount = mount(drawn.spec, { part, variant });
  }

  function renew() {
    const variant = freshVariant(template, store.progress, shown, 0);
    forgetAnswer({ part, variant });
    return show(variant);
  }

  // The reader finds the numbers that they left, unless those were missed and are due again.
  const [last, state] = [workOn(store.progress, part).at(-1), stateOf(part)];
  if (isDue(state, Date.now()) && (last?.at ?? 0) < (state.due ?? 0)) renew();
  else if (last?.variant && last.variant < template.variants) show(last.variant);
}
