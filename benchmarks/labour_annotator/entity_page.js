// The actions of the documents view. Their effects come from the page's own code.

import * as edits from "../../services/corefloop_services/page/documents/edits.js";
import { Occurrences } from "../../services/corefloop_services/page/documents/listing.js";
import { Page, spansOf } from "./plan.js";

const key = (name) => ({ do: "press", key: name });

export class EntityPage extends Page {
  #do(step, span, ...actions) {
    this.apply(step);
    this.actions.push(...actions.slice(0, -1), { ...actions.at(-1), says: step.says });
    return (this.active = this.entityAt(span));
  }

  /** Selected words start an entity by themselves, unless the page takes them for another's. */
  start(spans) {
    const missing = spans.filter((span) => !this.entityAt(span));
    const span = missing.find((span) => !this.labels.entities.has(this.#guess(span))) ?? spans[0];
    if (this.entityAt(span)) this.actions.push({ do: "click", span });
    else this.#do(edits.mark(this.labels, span), span, { do: "select", span });
    if (
      missing.includes(span) &&
      this.labels.of(this.entityAt(span)).length === 1 &&
      this.active.startsWith("n")
    )
      return this.active;
    return this.#do(edits.startEntity(this.labels, [span]), span, key("n"));
  }

  split(spans) {
    return this.#do(
      edits.startEntity(this.labels, spans),
      spans[0],
      { do: "click", span: spans[0] },
      key("s"),
    );
  }

  merge(span, into) {
    this.#do(edits.merge(this.labels, this.entityAt(span), into), span, {
      do: "drag",
      span,
      into,
      shift: true,
    });
  }

  /** Moves come first, since they choose the entity for the additions at no cost. */
  complete(spans, entity) {
    const cost = (span) => (this.entityAt(span) ? 0 : this.#guess(span) === entity ? 1 : 2);
    const wrong = spans.filter((span) => this.entityAt(span) !== entity);
    for (const span of wrong.sort((a, b) => cost(a) - cost(b))) {
      if (this.entityAt(span) === entity) continue;
      const step = edits.put(this.labels, [span], entity);
      if (this.entityAt(span)) this.#do(step, span, { do: "drag", span, into: entity });
      else if (this.#guess(span) === entity)
        this.#do(edits.mark(this.labels, span), span, { do: "select", span });
      else {
        if (this.active !== entity)
          this.actions.push({ do: "click", span: this.labels.of(entity)[0].span });
        this.#do(step, span, { do: "select", span, shift: true });
      }
      this.#takeEveryUse(span, entity);
    }
  }

  removeAll(spans) {
    for (const span of spans) {
      const all = spansOf(this.labels.of(this.entityAt(span)));
      const shift = all.length > 1 && all.every((other) => this.owner(other) === undefined);
      if (all.length)
        this.#do(edits.remove(this.labels, shift ? all : [span]), null, {
          do: "remove",
          span,
          shift,
        });
    }
  }

  #guess(span) {
    return edits.mark(this.labels, span).placed.at(-1).entity;
  }

  /** If that takes fewer actions than it saves. Only rows on the list's first page are struck. */
  #takeEveryUse(example, entity) {
    const list = new Occurrences(entity, null, [example], [0, this.labels.text.length]);
    list.update(this.labels);
    const isRight = ({ spans }) => this.owner(spans[0]) === this.owner(example);
    const isThere = ({ spans }) => this.entityAt(spans[0]) === entity;
    const toggled = list.rows.filter((row) => !isThere(row) && row.struck === isRight(row));
    const gained = list.rows.filter((row) => isRight(row) && !isThere(row));
    if (gained.length <= 2 + toggled.length || !toggled.every((row) => list.shown.includes(row)))
      return;
    const chosen = list.rows.filter((row) => row.struck === toggled.includes(row));
    const clicks = toggled.map((row) => ({ do: "toggle", row: list.rows.indexOf(row) }));
    const step = edits.put(
      this.labels,
      chosen.map(({ spans }) => spans[0]),
      entity,
      "bulk",
    );
    this.#do(step, example, key("e"), ...clicks, key("Enter"));
  }
}
