// The actions of release bb43b49's review view, at their fewest: the mouse points, and a key acts.

import { same } from "../../services/corefloop_services/page/text.js";
import { Page } from "./plan.js";

export class ReleasedPage extends Page {
  #place(spans, entity, ...actions) {
    this.apply({ placed: spans.map((span) => ({ span, entity, source: "marked" })) });
    this.actions.push(...actions);
    return (this.active = entity ?? this.active);
  }

  #pick(entity) {
    if (this.active !== entity) this.actions.push("click the entity in the list");
    this.active = entity;
  }

  start(spans) {
    return this.#place([spans[0]], this.labels.unusedId(spans[0]), "click or select", "N");
  }

  split(spans) {
    return this.#place(spans, this.labels.unusedId(spans[0]), "click", "S");
  }

  merge(span, into) {
    this.#pick(into);
    this.apply({ merged: { entity: this.entityAt(span), into } });
    this.actions.push("click", "G");
  }

  complete(spans, entity) {
    for (const span of spans.filter((span) => this.entityAt(span) !== entity)) {
      this.#pick(entity);
      this.#place([span], entity, "click or select", "M");
    }
  }

  /** After a removal, the next mention is the current one, and needs no click. */
  removeAll(spans) {
    let current = null;
    for (const span of spans) {
      this.#place([span], null, ...(same(span, current) ? [] : ["click"]), "Del");
      current = this.labels.beside(span, 1)?.span;
    }
  }
}
