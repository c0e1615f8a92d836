// The passage view: the model chooses the passage, and leaves out the mentions it is sure of.

import { call } from "./api.js";
import { counted, fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { spanOf } from "./text.js";

const SKIPS_KEPT = 200;

export class PassageView extends Editor {
  nothingToDo = "No passage is left for you";
  guidance = [
    null,
    "Grey mentions are left to the model: pass over them. If an entity began in one, or before the passage, add one such earlier mention.",
  ];

  /** A passage that has been begun stays, even if its lease has lapsed. */
  enter() {
    return this.waiting(async () => {
      const { id, passage } = this.memory.get("passage") ?? {};
      if (id !== undefined && this.hasWorkOn(id, passage)) await this.#show(id, passage);
      else await this.#next();
    });
  }

  ownActions() {
    return [{ key: "X", label: "Skip passage", run: () => this.#skip() }];
  }

  afterSaving() {
    return this.#next();
  }

  afterUndoing(id, passage) {
    return this.#show(id, passage);
  }

  #skip() {
    const skipped = [...this.memory.get("skipped", []), this.work.query];
    this.memory.set("skipped", skipped.slice(-SKIPS_KEPT));
    return this.waiting(() => this.#next());
  }

  async #next() {
    const request = { annotator: this.annotator, kind: "passage" };
    const skip = this.memory.get("skipped", []);
    const [query] = (await call("POST", "select", { ...request, skip })).queries;
    if (query) return this.#show(query.document_id, spanOf(query.passage), query);
    Object.assign(this, { work: null, text: null, earlier: [] });
    this.memory.set("passage", null);
    this.memory.set("skipped", null); // They come round again on the next visit.
    this.reader.load(null);
    fill(this.element.querySelector(".title"), "No document");
  }

  async #show(id, passage, query) {
    this.memory.set("passage", { id, passage });
    await this.open(id, passage, () => ({
      query: query.id,
      draft: query.suggestions.map((spans, n) => ({ number: n + 1, spans: spans.map(spanOf) })),
      exempt: query.exempt.map(spanOf),
    }));
    if (!this.work) return;
    const [first, end] = this.passage;
    const size = `${counted(end - first, "token")}${this.isWhole ? "" : ` of ${this.text.length.toLocaleString("en")}`}`;
    const left = `${counted(this.work.exempt.length, "mention")} left to the model`;
    fill(this.element.querySelector(".title"), [
      h("b", {}, this.text.id),
      h("span.soft", {}, `${size} · ${left}`),
    ]);
  }
}
