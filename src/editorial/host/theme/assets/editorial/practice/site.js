// What the tools read from the site: the catalog, and the parts of a problem's page.
import { all, el, fill, warning } from "./dom.js";

/** @param {string} path from the site's root */
export const address = (path) => new URL(`../../../${path}`, import.meta.url).href;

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
    fill(
      root,
      warning(`This could not be loaded (${error}). Check your connection, and reload the page.`),
    );
  }
}

/** @param {Document} page @returns {{id: string, parts: Record<string, Spec>}} */
export const specsIn = (page) => JSON.parse(all(page, "#practice")[0].textContent);

/** A problem's settings and parts, in their order, ready to stand on another page. @param {Problem} problem */
export async function statement(problem) {
  const page = new DOMParser().parseFromString(await (await load(problem.url)).text(), "text/html");
  const pieces = all(page, ".ed-setting:not(.ed-part *), .ed-part");
  for (const piece of pieces) {
    for (const spare of all(piece, ".headerlink, .ed-fold-code, .ed-fold-primers")) spare.remove();
    for (const named of all(piece, "[id]")) named.removeAttribute("id");
    for (const claim of all(piece, "[data-cell]")) claim.removeAttribute("data-cell");
    for (const name of ["href", "src"]) {
      for (const link of all(piece, `[${name}]`)) {
        link.setAttribute(name, new URL(link.getAttribute(name) ?? "", address(problem.url)).href);
      }
    }
  }
  return { pieces, specs: specsIn(page).parts };
}

/** The statement under its heading, as a sitting and its report show it. @param {Problem} problem */
export async function examScript(problem) {
  const { pieces, specs } = await statement(problem);
  const heading = el(
    "h2",
    { className: "ed-problem-title" },
    `Problem ${problem.number}: ${problem.title}`,
  );
  return { script: el("div", {}, heading, ...pieces), specs };
}

/** Takes out of each part all but what it asks, and perhaps its solutions. @param {HTMLElement} script */
export function removeHelp(script, keepsSolutions = false) {
  for (const help of all(
    script,
    `.ed-part > :not(h2, .ed-question, .ed-setting${keepsSolutions ? ", .ed-fold-solution" : ""})`,
  ))
    help.remove();
}
