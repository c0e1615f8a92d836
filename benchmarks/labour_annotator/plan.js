// What to correct: one gold entity after another, then the rest.

import assert from "node:assert/strict";

import { keyOf, Labels, Saved } from "../../services/corefloop_services/page/documents/labels.js";
import { Text } from "../../services/corefloop_services/page/text.js";

export const spansOf = (mentions) => mentions.map(({ span }) => span);

/** A subclass has `start`, `split`, `merge`, `complete` and `removeAll`, and records its actions. */
export class Page {
  actions = [];
  active = null;

  constructor(stored, view, gold) {
    this.labels = new Labels(new Text(stored), new Saved().update(view), []);
    this.gold = gold;
    this.owners = new Map(gold.flatMap((entity, n) => entity.map((span) => [keyOf(span), n])));
  }

  /** The number of the span's gold entity, if it has one. */
  owner(span) {
    return this.owners.get(keyOf(span));
  }

  entityAt(span) {
    return this.labels.at(span)?.entity;
  }

  apply(step) {
    this.labels = this.after(step);
  }

  after(step) {
    const { text, saved, steps } = this.labels;
    return new Labels(text, saved, [...steps, step]);
  }
}

export function correct(page) {
  const homes = matched(page);
  // A new mention can take the place of a right one, which a second round then restores.
  for (let round = 0; round < 3 && !isGold(page); round++) {
    page.gold.forEach((spans, n) => {
      if (!page.labels.entities.has(homes.get(n))) homes.set(n, begin(page, n, homes));
      for (const [entity, shared] of overlaps(page, spans))
        if (shared.length > 1 && ![...homes.values()].includes(entity))
          page.merge(shared[0], homes.get(n));
      page.complete(spans, homes.get(n));
    });
    page.removeAll(spansOf(page.labels.ordered).filter((span) => page.owner(span) === undefined));
  }
  assert.ok(isGold(page), `${page.labels.text.id} was not brought to gold`);
  return page;
}

/** Each guessed entity stays as one gold entity at most, the largest overlaps first. */
function matched(page) {
  const pairs = page.gold.flatMap((spans, n) =>
    [...overlaps(page, spans)].map(([entity, shared]) => ({ n, entity, size: shared.length })),
  );
  const homes = new Map();
  for (const { n, entity } of pairs.sort((a, b) => b.size - a.size))
    if (!homes.has(n) && ![...homes.values()].includes(entity)) homes.set(n, entity);
  return homes;
}

function overlaps(page, spans) {
  const shared = new Map();
  for (const span of spans) {
    const entity = page.entityAt(span);
    if (entity) shared.set(entity, [...(shared.get(entity) ?? []), span]);
  }
  return shared;
}

/** By a split, if that takes several of its mentions and none that are right where they are. */
function begin(page, n, homes) {
  for (const [entity, shared] of overlaps(page, page.gold[n])) {
    const all = spansOf(page.labels.of(entity));
    const lastRight = all.findLastIndex((span) => homes.get(page.owner(span)) === entity);
    const taken = shared.filter((span) => lastRight >= 0 && keyOf(span) > keyOf(all[lastRight]));
    if (taken.length > 1) return page.split(all.filter((span) => keyOf(span) >= keyOf(taken[0])));
  }
  return page.start(page.gold[n]);
}

function isGold({ labels, gold }) {
  const canonical = (entities) =>
    entities
      .map((spans) => spans.join(" "))
      .sort()
      .join("\n");
  return canonical([...labels.entities.values()].map(spansOf)) === canonical(gold);
}
