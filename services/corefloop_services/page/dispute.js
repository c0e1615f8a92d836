// A mention in dispute, in its context, with a button for each side.

import { h } from "./dom.js";

/** @type {(documentId: string, dispute: Dispute, onKeep: (keep: string) => void) => HTMLElement} */
export function dispute(documentId, { mention, context, ...sides }, onKeep) {
  const side = (keep) =>
    h(
      "div",
      {},
      h("p", {}, h("small", {}, `${sides[keep].annotators.join(", ")}: `), sides[keep].says),
      h("button", { onclick: () => onKeep(keep) }, `Keep the ${keep}`),
    );
  return h(
    "div.dispute",
    {},
    h("b", {}, documentId),
    h(
      "p.excerpt",
      { dir: "auto" },
      context[0],
      h("span.mark.entity", {}, mention.text),
      context[1],
    ),
    side("earlier"),
    side("later"),
  );
}
