// The main entities that the model has doubts about. A few entities have most of a document's
// mentions, so a wording that is put right at the opening is right in every passage.

/** @import { Labels } from "./labels.js" */
import { isPointing, terms, wording } from "./wording.js";

const MOST = 8;
const FEWEST_MENTIONS = 5;
const FEWEST_USES = 3; // A rarer wording is left to its passages, which show more of its context.

/** The largest first. @type {(labels: Labels) => string[]} */
export function doubtfulEntities(labels) {
  return [...labels.entities.keys()]
    .filter((entity) => labels.of(entity).length >= FEWEST_MENTIONS)
    .sort((one, other) => labels.of(other).length - labels.of(one).length)
    .slice(0, MOST)
    .filter((entity) => wordings(labels, entity).some((uses) => isInDoubt(labels, uses)));
}

/**
 * The uses of an entity's commonest wording, and of each that is in doubt.
 * @type {(labels: Labels, entity: string) => Span[][]}
 */
export function wordingsToCheck(labels, entity) {
  return wordings(labels, entity).filter((uses, n) => !n || isInDoubt(labels, uses));
}

/** One line cannot show whether an "it" is right. @type {(labels: Labels, entity: string) => Span[][]} */
function wordings(labels, entity) {
  const { text } = labels;
  return terms(labels, entity).filter(
    (uses) => uses.length >= FEWEST_USES && !isPointing(text, wording(text, uses[0])),
  );
}

/**
 * Nobody has decided any of its uses, and the model is sure of fewer than half.
 * @type {(labels: Labels, uses: Span[]) => boolean}
 */
function isInDoubt(labels, uses) {
  const mentions = uses.map((span) => labels.at(span));
  return (
    mentions.every(({ source }) => source === "guessed") &&
    2 * mentions.filter(({ sure }) => sure).length < mentions.length
  );
}
