// A document's mentions and entities: what the service has, and the unsaved steps on top of that.

import { within } from "../text.js";

/** A number for a span. Numbers sort in reading order. @type {(span: Span) => number} */
export const keyOf = ([first, end]) => first * 2 ** 24 + end;

/** What the service last showed. */
export class Saved {
  /** @type {Map<number, Labelled>} */
  mentions = new Map();
  /** @type {Map<string, EntityName>} */
  names = new Map();
  /** @type {Map<number, {span: Span, chance: number}[]>} What the model would link a span to. */
  partners = new Map();

  /** @param {EntityView} reply */
  update(reply) {
    if (reply.whole) for (const known of [this.mentions, this.partners]) known.clear();
    for (const [own, span, chance] of reply.partners)
      this.partners.set(keyOf(own), [...(this.partners.get(keyOf(own)) ?? []), { span, chance }]);
    for (const span of reply.removed) this.mentions.delete(keyOf(span));
    for (const [span, entity, by, sure, group] of reply.mentions) {
      const [byModel, byRule] = [by === "model-labelled", by === "rule"];
      const source = by === "model-labelled" || by === "rule" ? "guessed" : by; // Nobody has decided it.
      this.mentions.set(keyOf(span), {
        span,
        entity,
        source,
        sure: sure || byRule,
        group,
        byModel,
        byRule,
      });
    }
    this.dropped = reply.dropped;
    for (const name of reply.entities) this.names.set(name.id, name);
    this.version = reply.version;
    this.view = reply.view;
    this.passages = reply.passages;
    this.opening = reply.opening;
    this.disputes = reply.disputes;
    this.heldOut = reply.held_out;
    return this;
  }
}

/** It never changes: a step makes a new one. */
export class Labels {
  /** @type {Map<string, Labelled[]>} Each entity's mentions, in reading order. */
  entities = new Map();
  /** @type {Labelled[]} */
  ordered = [];
  /** @type {Map<number, Placement>} The last word of the steps on each span. */
  placed = new Map();
  /** @type {Map<string, Naming>} The last word of the steps on each entity's name and type. */
  renamed = new Map();
  #mergedInto = new Map();
  #mentions;
  #longest = 1;

  /**
   * @param {import("../text.js").Text} text
   * @param {Saved} saved
   * @param {Step[]} steps
   */
  constructor(text, saved, steps) {
    this.text = text;
    this.saved = saved;
    this.steps = steps;
    for (const { placed = [], merged, named } of steps) {
      for (const placement of placed) this.placed.set(keyOf(placement.span), placement);
      if (named) this.renamed.set(named.entity, named);
      const [entity, into] = merged ? [merged.entity, merged.into].map((id) => this.find(id)) : [];
      if (entity !== into) this.#merge(entity, into);
    }
    this.#dropLoneGuesses();
    this.#mentions = new Map(saved.mentions);
    for (const [key, placement] of this.placed) {
      if (placement.entity === null) this.#mentions.delete(key);
      else this.#mentions.set(key, placement);
    }
    for (const key of Float64Array.from(this.#mentions.keys()).sort()) {
      let mention = this.#mentions.get(key);
      const entity = this.find(mention.entity);
      if (entity !== mention.entity) this.#mentions.set(key, (mention = { ...mention, entity }));
      if (!this.entities.has(entity)) this.entities.set(entity, []);
      this.entities.get(entity).push(mention);
      this.ordered.push(mention);
      this.#longest = Math.max(this.#longest, mention.span[1] - mention.span[0]);
    }
  }

  /** An entity's id after the merges. */
  find(entity) {
    while (this.#mergedInto.has(entity)) entity = this.#mergedInto.get(entity);
    return entity;
  }

  /** @param {Span | null} span */
  at(span) {
    return span ? this.#mentions.get(keyOf(span)) : undefined;
  }

  of(entity) {
    return this.entities.get(entity) ?? [];
  }

  /** @param {Span} range */
  overlapping([first, end]) {
    return this.ordered
      .slice(this.#indexOf(keyOf([first - this.#longest, 0])), this.#indexOf(keyOf([end, 0])))
      .filter(({ span }) => span[1] > first);
  }

  /** @param {Span} range */
  within(range) {
    return this.overlapping(range).filter(({ span }) => within(span, range));
  }

  /**
   * The mention after `span` in reading order, or before it if `by` is -1.
   * @type {(span: Span, by: number) => Labelled | undefined}
   */
  beside(span, by) {
    return this.ordered[by > 0 ? this.#indexOf(keyOf(span) + 1) : this.#indexOf(keyOf(span)) - 1];
  }

  name(entity) {
    const [{ name }, saved] = [this.given(entity), this.saved.names.get(entity)];
    if (name) return name;
    if (saved && this.at(saved.named_after)?.entity === entity && !saved.is_typed)
      return saved.name;
    const mentions = this.of(entity);
    const best = mentions.find(({ span }) => span[1] - span[0] > 1) ?? mentions[0];
    return best ? this.text.excerpt(best.span) : (saved?.name ?? "");
  }

  type(entity) {
    return this.given(entity).type;
  }

  /** What people have typed. The name is empty if it comes from a mention. @returns {Naming} */
  given(entity) {
    const saved = this.saved.names.get(entity);
    const name = saved?.is_typed ? saved.name : "";
    return this.renamed.get(entity) ?? { entity, name, type: saved?.type ?? "" };
  }

  /**
   * Two people who start the same entity from one version give it the same id, and so agree.
   * @param {Span} first
   */
  unusedId(first) {
    let id = `n${first[0]}-${first[1]}.${this.saved.version}`;
    while (this.entities.has(id) || this.#mergedInto.has(id) || this.renamed.has(id)) id += "a";
    return id;
  }

  /** As in the service, `into` keeps its typed name and its type, and takes those that it lacks. */
  #merge(entity, into) {
    const [gone, kept] = [this.given(entity), this.given(into)];
    if (this.renamed.delete(entity) || gone.name || gone.type)
      this.renamed.set(into, {
        entity: into,
        name: kept.name || gone.name,
        type: kept.type || gone.type,
      });
    this.#mergedInto.set(entity, into);
  }

  /** Words that were guessed to go with a selected mention are let go when that moves on. */
  #dropLoneGuesses() {
    for (const [key, { entity, follows }] of this.placed)
      if (follows && this.find(this.placed.get(keyOf(follows)).entity) !== this.find(entity))
        this.placed.delete(key);
  }

  #indexOf(key) {
    let [low, high] = [0, this.ordered.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (keyOf(this.ordered[middle].span) < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
