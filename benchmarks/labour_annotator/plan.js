// An annotator who knows the gold of the passage on show, and what a document's terms mean.
// They know nothing of the mentions further on, and pay later for any that they spoil.

import assert from "node:assert/strict";

import { closest } from "../../services/corefloop_services/page/documents/edits.js";
import { keyOf } from "../../services/corefloop_services/page/documents/labels.js";
import {
  doubtfulEntities,
  wordingsToCheck,
} from "../../services/corefloop_services/page/documents/main_entities.js";
import {
  isTerm,
  terms,
  wording,
} from "../../services/corefloop_services/page/documents/wording.js";
import { same, within } from "../../services/corefloop_services/page/text.js";
import { spansOf } from "./entity_page.js";

function grouped(spans, by) {
  const groups = new Map();
  for (const span of spans) groups.set(by(span), [...(groups.get(by(span)) ?? []), span]);
  return groups;
}

export class Annotator {
  #settled = new Map(); // For each gold entity, a mention of it that has been saved.
  #homes = new Map(); // And its entity on the page.

  /** With `isFormer`, each main entity takes a screen, and neither `A` nor the model's links help. */
  constructor(gold, isFormer) {
    this.gold = gold;
    this.isFormer = isFormer;
    this.owners = new Map(gold.flatMap((entity, n) => entity.map((span) => [keyOf(span), n])));
  }

  /** The number of the span's gold entity, if it has one. */
  owner(span) {
    return this.owners.get(keyOf(span));
  }

  correct(page, isOpening) {
    this.page = page;
    this.#homes = new Map([...this.#settled].map(([n, span]) => [n, page.entityAt(span)]));
    const mains = isOpening ? this.#mainEntities() : [];
    const here = this.gold
      .map((spans, n) => [n, spans.filter((span) => this.#isHere(span))])
      .filter(([, spans]) => spans.length);
    for (const entity of mains) this.#checkWordings(entity);
    this.#match(here);
    // A new mention can take the place of a right one, which a second round then restores.
    for (let round = 0; round < 3 && !this.#isRight(here); round++) {
      for (const [n, spans] of here) this.#complete(n, spans);
      for (const span of this.#shown()) this.#removeIfWrong(span);
    }
    assert.ok(this.#isRight(here), `${page.labels.text.id} ${page.passage} is not at its gold`);
    for (const [n, spans] of here) {
      this.#settled.set(n, spans[0]);
      for (const span of spans)
        if (!within(span, page.passage) && page.labels.at(span).source === "guessed")
          page.pin(span);
    }
    page.finish(mains.flatMap((entity) => this.#rows(entity)).map((uses) => uses[0]));
  }

  #isHere([first]) {
    return within([first, first + 1], this.page.passage);
  }

  #shown() {
    const { labels, passage } = this.page;
    return spansOf(labels.overlapping(passage)).filter((span) => this.#isHere(span));
  }

  #isRight(here) {
    return (
      this.#shown().every((span) => this.owner(span) !== undefined) &&
      here.every(([n, spans]) =>
        spans.every(
          (span) => this.#homes.has(n) && this.page.entityAt(span) === this.#homes.get(n),
        ),
      )
    );
  }

  #isHome(entity) {
    return [...this.#homes.values()].includes(entity);
  }

  #mainEntities() {
    const { labels, actions } = this.page;
    if (!this.isFormer) return doubtfulEntities(labels);
    const mains = [...labels.entities.keys()]
      .filter((e) => labels.of(e).length >= 5 && this.#rows(e).some((uses) => uses.length > 1))
      .sort((one, other) => labels.of(other).length - labels.of(one).length)
      .slice(0, 8);
    actions.push(...mains.map(() => ({ do: "confirm", purpose: "screens" })));
    return mains;
  }

  #rows(entity) {
    const { labels } = this.page;
    if (!this.isFormer) return wordingsToCheck(labels, labels.find(entity));
    return terms(labels, labels.find(entity)).filter(([span]) => isTerm(labels.text, span));
  }

  /** The gold entity that most of these are in, or null if most are no mentions. */
  #meaning(spans) {
    const groups = grouped(spans, (span) => this.owner(span) ?? null);
    return [...groups].sort((one, other) => other[1].length - one[1].length)[0][0];
  }

  /** A row with few uses is left to its passages, where a correction is one action. */
  #checkWordings(entity) {
    const { page } = this;
    const own = this.#meaning(spansOf(page.labels.of(entity)));
    if (own !== null && !this.#homes.has(own)) this.#homes.set(own, entity);
    for (const uses of this.#rows(entity).filter(({ length }) => length > 3)) {
      const meant = this.#meaning(uses);
      const home = meant === null ? null : (this.#homes.get(meant) ?? this.#largestOf(meant));
      if (home === entity) continue;
      const now = page.moveWording(uses, home);
      if (meant !== null) this.#homes.set(meant, now);
    }
  }

  #largestOf(n) {
    const { entities } = this.page.labels;
    return [...entities.keys()]
      .filter(
        (entity) => !this.#isHome(entity) && this.#meaning(spansOf(entities.get(entity))) === n,
      )
      .sort((one, other) => entities.get(other).length - entities.get(one).length)[0];
  }

  /** Each guessed entity stays as one gold entity at most, the largest overlaps first. */
  #match(here) {
    const pairs = here.flatMap(([n, spans]) =>
      [...this.#overlaps(spans)].map(([entity, shared]) => ({ n, entity, size: shared.length })),
    );
    for (const { n, entity } of pairs.sort((a, b) => b.size - a.size))
      if (!this.#homes.has(n) && !this.#isHome(entity)) this.#homes.set(n, entity);
  }

  #overlaps(spans) {
    const marked = spans.filter((span) => this.page.entityAt(span));
    return grouped(marked, (span) => this.page.entityAt(span));
  }

  #complete(n, spans) {
    const { page } = this;
    if (!page.labels.entities.has(this.#homes.get(n))) this.#begin(n, spans);
    const home = this.#homes.get(n);
    for (const [entity, shared] of this.#overlaps(spans))
      if (!this.#isHome(entity) && this.#inPassage(entity).length === shared.length)
        if (this.owner(page.labels.of(entity)[0].span) === n) page.merge(shared[0], home);
    // Moves come first, since they choose the entity for the additions at no cost.
    const isNew = (span) => Number(!page.entityAt(span));
    for (const span of spans.toSorted((one, other) => isNew(one) - isNew(other))) {
      if (page.entityAt(span) === home) continue;
      if (isNew(span) && (page.active !== home || this.#wrongCut(span))) this.#add(n, span);
      if (page.entityAt(span) !== home) page.put(span, home);
      this.#carry(span);
    }
  }

  /** The mention that `B` would replace, if it is none. */
  #wrongCut(span) {
    const cut = closest(this.page.labels, span);
    return cut && this.owner(cut.span) === undefined ? cut : undefined;
  }

  #add(n, span) {
    this.page.select(span);
    const cut = this.#wrongCut(span);
    if (cut && cut.entity === this.#homes.get(n) && cut.entity !== this.page.entityAt(span))
      this.page.recut(span);
  }

  #inPassage(entity) {
    return this.#shown().filter((span) => this.page.entityAt(span) === entity);
  }

  /** By a split, if that takes several of its mentions and no others. */
  #begin(n, spans) {
    const { page } = this;
    for (const [entity, shared] of this.#overlaps(spans)) {
      const taken = this.#inPassage(entity).filter((span) => keyOf(span) >= keyOf(shared[0]));
      if (shared.length > 1 && taken.length === shared.length)
        return this.#homes.set(n, page.split(taken));
    }
    const span = spans.find((span) => !page.entityAt(span)) ?? spans[0];
    const isNew = !page.entityAt(span);
    if (isNew) page.select(span);
    const entity = page.entityAt(span);
    const first = spansOf(page.labels.of(entity)).find((other) => !same(other, span));
    const isAnothers = this.#isHome(entity) || (first && (this.owner(first) ?? n) !== n);
    this.#homes.set(n, isNew && !isAnothers ? entity : page.start(span, isNew));
    this.#carry(span);
  }

  #removeIfWrong(span) {
    const { page } = this;
    if (!page.entityAt(span) || this.owner(span) !== undefined) return;
    const all = spansOf(page.labels.within(page.passage)).filter(
      (other) => page.entityAt(other) === page.entityAt(span) && `${other}` !== `${span}`,
    );
    const isAllWrong = all.every((other) => this.owner(other) === undefined);
    page.remove(isAllWrong ? [span, ...all] : [span]);
    this.#carry(span);
  }

  /** If it is offered for several uses, and suits what the words mean in this document. */
  #carry(span) {
    const { page } = this;
    const step = !this.isFormer && page.offer;
    if (!step) return;
    const { text } = page.labels;
    const isRemoval = step.placed.at(-1).entity === null;
    const taken = spansOf(step.placed.filter(({ entity }) => isRemoval || entity));
    const suits = (use) => !this.#isHere(use) || this.owner(use) === this.owner(span);
    const isKnown = isRemoval
      ? ![...this.#homes.keys()].some((n) =>
          this.gold[n].some((m) => wording(text, m) === wording(text, span)),
        )
      : isTerm(text, span);
    if (taken.length > 1 && isKnown && taken.every(suits)) page.carry();
  }
}
