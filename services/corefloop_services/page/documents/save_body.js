// The steps as the decisions of one save.

/** @import { Labels } from "./labels.js" */
import { spanOf, within } from "../text.js";
import { keyOf } from "./labels.js";

/**
 * With a `passage`, the annotator has read it, and accepts all that it shows but for disputes.
 * @type {(labels: Labels, passage: Span | null) => object}
 */
export function decisionsOf(labels, passage) {
  const { text, saved, steps } = labels;
  const merges = steps.flatMap(({ merged }) => merged ?? []);
  const names = [...labels.renamed.values()];
  const placed = new Map(labels.placed);
  const disputed = saved.disputes.map(({ mention }) => spanOf(mention));
  const exempt = passage
    ? disputed.filter((span) => within(span, passage) && !placed.has(keyOf(span)))
    : [];
  const leftOut = new Set(exempt.map(keyOf));
  const groups = new Map();
  for (const { span, entity, source, group } of passage ? labels.within(passage) : []) {
    const key = keyOf(span);
    if (leftOut.has(key)) continue;
    const wasChosen = placed.has(key) && ["marked", "bulk"].includes(source);
    placed.set(key, { span, entity, source: wasChosen ? "marked" : "accepted" });
    if (group) groups.set(group, entity);
  }
  const named = [...placed.values(), ...merges, ...names].map(({ entity }) => labels.find(entity));
  const mentions = [...placed.values(), ...meanings(labels, new Set(named), placed)];
  return {
    mentions: mentions.map(({ span, entity, source }) => ({
      ...text.range(span),
      entity: labels.find(entity),
      source,
    })),
    merges: [...merges, ...[...groups].map(([entity, into]) => ({ entity, into }))],
    names,
    passage: passage && text.range(passage),
    exempt: exempt.map((span) => text.range(span)),
  };
}

/**
 * A second opinion has only the passage's clusters. Its entities' ids mean nothing to colleagues.
 * @type {(labels: Labels, passage: Span) => object}
 */
export function reviewOf(labels, passage) {
  const clusters = new Map();
  for (const { span, entity } of labels.within(passage))
    clusters.set(entity, [...(clusters.get(entity) ?? []), labels.text.range(span)]);
  return {
    passage: labels.text.range(passage),
    clusters: [...clusters.values()],
    second_opinion: true,
  };
}

/**
 * An entity that the model guessed is known by its first mention and by the one that names it.
 * They go along as guesses, so that the id means the same under another model.
 * @type {(labels: Labels, entities: Set<string>, placed: Map<number, Placement>) => Placement[]}
 */
function meanings(labels, entities, placed) {
  const found = new Map();
  for (const entity of entities) {
    const met = new Set();
    for (const { span, source } of labels.of(entity)) {
      const before = labels.placed.has(keyOf(span))
        ? null
        : labels.saved.mentions.get(keyOf(span)).entity;
      const naming = labels.saved.names.get(before)?.named_after;
      const standsForIt = !met.has(before) || (naming && keyOf(naming) === keyOf(span));
      if (standsForIt && source === "guessed" && !placed.has(keyOf(span)))
        found.set(keyOf(span), { span, entity, source });
      met.add(before);
    }
  }
  return [...found.values()];
}
