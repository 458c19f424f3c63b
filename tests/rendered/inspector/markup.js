// What the author typed for the build does not reach the reader.

import { fault } from "./faults.js";

const VERBATIM = "code, pre, samp, kbd, .ed-editor";
const SIGNS = Object.entries({
  TeX: /\\[a-zA-Z]{2,}|\\[()[\]]|[_^]\{|\$\$|\$[^\s\d$][^$]*\$|\$\d[^$]*[^\s$]\$/,
  Markdown: /`|\*\*|(^|\s)(\*|__?)[a-z][^*_]*\S\2(\W|$)|\]\(|\]\{|^\s*#{1,6} |\|\s*:?---/im,
  "a block or an embed": /\/\/\/(\s|$)|--8<--|^\s*!!! /m,
  "HTML or a template": /<\/[a-z]+>|&#?\w+;|\{\{|\{%|\[object \w+\]/,
  "a placeholder": /[\p{Private_Use}\ufffd]|claimno\d/u,
});

/** @param {Survey} survey */
export function* rawMarkup({ pieces, places }) {
  for (const { kind, node, place } of pieces) {
    if (kind !== "text" && kind !== "symbol") continue;
    const text = node.textContent ?? "";
    const sign = SIGNS.find(([, pattern]) => pattern.test(text));
    if (sign && !place.element.closest(VERBATIM))
      yield fault("markup", node, `shows ${sign[0]}: ${text.match(sign[1])?.[0].slice(0, 30)}`);
  }
  for (const { element } of places) {
    if (element.matches("merror, .ed-broken")) yield fault("markup", element, "is not typeset");
  }
}
