// Which entities a long document opens on. A few of them have most of its mentions.

/** @import { Work } from "./work.js" */
import { isTerm, terms } from "./wording.js";

const MOST = 8;
const FEWEST_MENTIONS = 5;

/** The largest that have a name or term, and that nobody has confirmed. @param {Work} work */
export function mainEntities(work) {
  const { labels, text, saved } = work;
  if (saved.passages.length < 2) return [];
  const hasTerm = (entity) =>
    terms(labels, entity).some((spans) => spans.length > 1 && isTerm(text, spans[0]));
  return work
    .bySize()
    .slice(0, 4 * MOST)
    .filter((entity) => labels.of(entity).length >= FEWEST_MENTIONS && hasTerm(entity))
    .slice(0, MOST)
    .filter((entity) => isUnconfirmed(work, entity));
}

/** @param {Work} work */
export function isUnconfirmed({ labels }, entity) {
  return (
    labels.entities.has(entity) && labels.of(entity).every(({ source }) => source === "guessed")
  );
}

/**
 * What confirming a list of terms confirms: the names and terms in it that were on the screen.
 * One line cannot show whether an "it" is right.
 * @type {(work: Work, rows: Row[]) => Span[]}
 */
export function examplesSeen({ text }, rows) {
  return rows.map(({ spans }) => spans[0]).filter((span) => isTerm(text, span));
}
