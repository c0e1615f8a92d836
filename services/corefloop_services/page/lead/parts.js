// The cards and tables that the lead's panels are made of.

import { h } from "../dom.js";
import { spanOf } from "../text.js";

/** `width` is "half" or "whole". */
export const card = (width, heading, ...content) =>
  h(`div.card.${width}`, {}, heading && h("h3", {}, heading), content);

export const tile = (heading, figure, ...notes) =>
  h("div.card", {}, h("h3", {}, heading), h("span.figure", {}, figure), h("small", {}, notes));

export const link = (label, onclick) => h("button.link", { onclick }, label);

/**
 * A column is its heading, a function from a row to its cell, and the class of its cells.
 * @type {(columns: [any, (row: any) => any, string?][], rows: any[], isAside?: (row: any) => boolean) => HTMLElement}
 */
export function table(columns, rows, isAside = () => false) {
  const head = columns.map(([heading, , className = ""]) => h("th", { className }, heading));
  const line = (row) =>
    h(
      isAside(row) ? "tr.aside" : "tr",
      {},
      columns.map(([, cell, className = ""]) => h("td", { className }, cell(row))),
    );
  return h("div.scrolling", {}, h("table", {}, h("tr", {}, head), rows.map(line)));
}

export function select(label, options, onchange = null) {
  const element = Object.assign(document.createElement("select"), { ariaLabel: label, onchange });
  for (const [value, name] of Object.entries(options)) element.add(new Option(name, value));
  return element;
}

export const input = (properties) => Object.assign(document.createElement("input"), properties);

export const more = (count) => count > 0 && h("p.hint", {}, `${count} more come after these.`);

/** What a version does differently. The sentences quote the team's documents. */
export const differences = (sentences) =>
  sentences.length > 0 &&
  h(
    "ul.differences",
    {},
    sentences.map((sentence) => h("li", {}, sentence)),
  );

/** Save a reply as a file. A plain link to its route could not send the token. */
export async function download(response, name) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A disputed or flagged mention among its words, under a link to its place in the document. */
export function inContext(overview, { document_id: id, mention, context: [before, after] }) {
  return [
    h(
      "small",
      {},
      link(id, () => overview.showText(id, spanOf(mention))),
    ),
    h(
      "p.excerpt",
      { dir: "auto" },
      `…${before}`,
      h("span.mark.proform.plain", {}, mention.text),
      `${after}…`,
    ),
  ];
}
