// Carrying a correction through the document. A contract repeats its words, and the model its errors.

/** @import { Labels } from "./labels.js" */
import * as edits from "./edits.js";
import { isPointing, occurrences, wording } from "./wording.js";

const offers = new WeakMap(); // Finding one goes through the whole text.

/**
 * The step that does to the other uses of some words what the last step did to one, if there are
 * any. It overrules no person, and what it decides is `bulk` until somebody reads it.
 * @type {(labels: Labels) => (Step & {uses: number}) | null}
 */
export function carried(labels) {
  if (!offers.has(labels)) offers.set(labels, offer(labels));
  return offers.get(labels);
}

/** @param {Labels} labels */
function offer(labels) {
  const { text, steps } = labels;
  const { span, entity } = steps.at(-1)?.placed?.at(-1) ?? {};
  if (!span || steps.at(-1).isConfirmation || isPointing(text, wording(text, span))) return null;
  const home = entity && labels.find(entity);
  const uses = home ? elsewhere(labels, span, home) : guessed(labels, wording(text, span));
  if (!uses.length) return null;
  const step = home ? edits.put(labels, uses, home, "bulk") : edits.remove(labels, uses, "bulk");
  return { ...step, uses: uses.length };
}

/** @type {(labels: Labels, span: Span, entity: string) => Span[]} */
const elsewhere = (labels, span, entity) =>
  occurrences(labels, span, entity, [0, labels.text.length])
    .filter((use) => !use.doubt && labels.at(use.span)?.entity !== entity)
    .map((use) => use.span);

/** @type {(labels: Labels, words: string) => Span[]} */
const guessed = ({ ordered, text }, words) =>
  ordered
    .filter(({ span, source }) => source === "guessed" && wording(text, span) === words)
    .map(({ span }) => span);
