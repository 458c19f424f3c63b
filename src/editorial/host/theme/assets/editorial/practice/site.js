// What the tools read from the site: the catalog, and the parts of a problem's page.
import { all, el, fill, warning } from "./dom.js";

/** @param {string} path from the site's root */
export const address = (path) => new URL(`../../../${path}`, import.meta.url).href;

/** @param {string} name */
export const toolAddress = (name) =>
  address(
    `practice/${name}${all(document, "meta[name=ed-page-ending]")[0].getAttribute("content")}`,
  );

/** @param {string} path */
export async function load(path) {
  const response = await fetch(address(path));
  if (!response.ok) throw new Error(`${path} gave status ${response.status}`);
  return response;
}

/** @param {{id: string}} problem @param {{label: string}} part */
export const keyOf = (problem, part) => `${problem.id}#${part.label}`;

/** @param {Catalog} catalog @param {string | null | undefined} paper */
export const problemsOf = (catalog, paper) =>
  catalog.problems.filter((problem) => problem.paper === paper);

/** @param {Problem} problem @param {Part} part */
export const partLink = (problem, part) =>
  el("a", { href: `${address(problem.url)}#${part.anchor}` }, `${part.label} ${part.title}`);

/** @param {(catalog: Catalog, root: HTMLElement) => unknown} tool */
export async function start(tool) {
  const [root] = all(document, "#tool");
  try {
    await tool(await (await load("catalog.json")).json(), root);
  } catch (error) {
    fill(root, notLoaded(error));
  }
}

/** @param {unknown} error */
export const notLoaded = (error) =>
  warning(`This could not be loaded (${error}). Check your connection, and reload the page.`);

/** @param {Document} page @returns {{id: string, parts: Record<string, Spec>}} */
export const specsIn = (page) => JSON.parse(all(page, "#practice")[0].textContent);

/** Loads each thing only once, unless that fails. @template K, V @param {(key: K) => Promise<V>} loader @returns {(key: K) => Promise<V>} */
export function once(loader) {
  /** @type {Map<K, Promise<V>>} */
  const known = new Map();
  return (key) => {
    const value = known.get(key) ?? loader(key);
    known.set(key, value);
    value.catch(() => known.delete(key));
    return value;
  };
}

/** Kept, so that a sitting outlasts the network. */
const textAt = once(async (/** @type {string} */ url) => (await load(url)).text());

/** Its links work from any page. @param {string} html @param {string} url where it was written for */
function parsed(html, url) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const name of ["href", "src"]) {
    for (const link of all(page, `article [${name}]`)) {
      link.setAttribute(name, new URL(link.getAttribute(name) ?? "", address(url)).href);
    }
  }
  return page;
}

/** @param {string} url */
export const pageAt = async (url) => parsed(await textAt(url), url);

/** One variant of a template on the page at `url`. @param {string} url @param {string} anchor @param {number} variant @returns {Promise<{element: HTMLElement, spec: Spec}>} */
export async function variantAt(url, anchor, variant) {
  const variants = JSON.parse(await textAt(`${url.replace(/(\/|\.html)$/, "")}/${anchor}.json`));
  const { html, spec } = variants[variant];
  return { element: all(parsed(`<article>${html}</article>`, url), ".ed-part")[0], spec };
}

/** Makes a piece of a problem's page ready to stand on another. @param {HTMLElement} piece */
export function detached(piece) {
  for (const spare of all(piece, ".headerlink, .ed-fold-code, .ed-fold-primers")) spare.remove();
  for (const named of all(piece, "[id]")) named.removeAttribute("id");
  for (const claim of all(piece, "[data-cell]")) claim.removeAttribute("data-cell");
  return piece;
}

/** A problem's settings and parts, in their order, ready to stand on another page. @param {Problem} problem */
export async function statement(problem) {
  const page = await pageAt(problem.url);
  const pieces = all(page, ".ed-setting:not(.ed-part *), .ed-part").map(detached);
  return { pieces, specs: specsIn(page).parts };
}

/** Takes out of each part all but what it asks, and perhaps its solutions. @param {HTMLElement} script */
export function removeHelp(script, keepsSolutions = false) {
  for (const help of all(
    script,
    `.ed-part > :not(h2, .ed-question, .ed-setting${keepsSolutions ? ", .ed-fold-solution" : ""})`,
  ))
    help.remove();
}
