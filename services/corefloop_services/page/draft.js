// A passage's entities as the reviewer has them so far: a list of {number, spans}. No function here
// changes its arguments, so undo is a stack of earlier lists.

import { among, inOrder, same, spanOf, within } from "./text.js";

/**
 * The mentions inside the passage. Each entity also keeps one outside, which links it to the rest.
 * @type {(found: StoredDocument, passage: Span) => Entity[]}
 */
export function startingDraft({ clusters, confirmed, lone }, passage) {
  const inside = (span) => within(span, passage);
  const confirmedWith = new Map();
  for (const spans of confirmed.map((cluster) => cluster.map(spanOf))) {
    for (const span of spans) confirmedWith.set(`${span}`, spans);
  }
  const entities = [...clusters, ...lone.map((mention) => [mention])]
    .map((cluster) => cluster.map(spanOf))
    .filter((spans) => spans.some(inside))
    .sort((one, other) => inOrder(one[0], other[0]));
  return entities.map((spans, index) => {
    const own = spans.filter(inside);
    const sure = own
      .map((span) => confirmedWith.get(`${span}`))
      .find((known) => known && !known.every(inside));
    const link = (sure ?? spans).find((span) => !inside(span));
    return { number: index + 1, spans: [...own, ...(link ? [link] : [])].sort(inOrder) };
  });
}

/** @type {(draft: Entity[], span: Span) => Entity | undefined} */
export function entityOf(draft, span) {
  return draft.find(({ spans }) => among(spans, span));
}

/** @type {(draft: Entity[]) => number} */
export function freeNumber(draft) {
  return 1 + Math.max(0, ...draft.map(({ number }) => number));
}

/** @type {(draft: Entity[], removed: Span[]) => Entity[]} */
export function without(draft, removed) {
  const gone = new Set(removed.map(String));
  const remaining = (entity) => {
    const spans = entity.spans.filter((span) => !gone.has(`${span}`));
    return spans.length === entity.spans.length ? entity : { ...entity, spans };
  };
  return draft.map(remaining).filter(({ spans }) => spans.length);
}

/**
 * Put the spans, new or not, in the entity with this number, which is made if need be.
 * @type {(draft: Entity[], spans: Span[], number: number) => Entity[]}
 */
export function moved(draft, spans, number) {
  const rest = without(draft, spans);
  const target = rest.find((entity) => entity.number === number);
  const grown = { number, spans: [...(target?.spans ?? []), ...spans].sort(inOrder) };
  return [...rest.filter((entity) => entity !== target), grown].sort((a, b) =>
    inOrder(a.spans[0], b.spans[0]),
  );
}

/**
 * The mention after `span` in reading order, or before it if `by` is -1. It wraps around.
 * @type {(draft: Entity[], span: Span, by: number) => Span}
 */
export function neighbour(draft, span, by) {
  const spans = draft.flatMap((entity) => entity.spans).sort(inOrder);
  const index = spans.findIndex((other) => same(span, other));
  return spans.at(index < 0 ? Math.min(by, 0) : (index + by) % spans.length);
}
