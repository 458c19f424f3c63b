// The addresses of the page on which a paper is sat.
import { idOf } from "./ids.js";
import { toolAddress } from "./site.js";

/** @param {string[][]} query */
const sitAddress = (query) => `${toolAddress("sit")}?${new URLSearchParams(query)}`;
/** @param {string} id */
export const sittingAddress = (id) => sitAddress([["sitting", id]]);
/** @param {string} id */
export const paperAddress = (id) => sitAddress([["paper", id]]);
/** @param {Item[]} items @param {number} minutes */
export const listAddress = (items, minutes) =>
  sitAddress([...items.map((item) => ["question", idOf(item)]), ["minutes", `${minutes}`]]);
