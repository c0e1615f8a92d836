// Correcting a passage and marking it complete. `review_card.js` draws the side panel.
// A view adds how a passage is chosen: `enter`, `afterSaving`, `afterUndoing` and `ownActions`.

import { call, documentPath } from "./api.js";
import { fill } from "./dom.js";
import { entityOf, freeNumber, moved, neighbour, without } from "./draft.js";
import { Reader } from "./reader.js";
import { actionsOf, card } from "./review_card.js";
import { inOrder, same, spanOf, Text, within } from "./text.js";
import { DocumentView } from "./view.js";

const UNDO_DEPTH = 100;

export class Editor extends DocumentView {
  /** @type {Work} */
  work = null;
  /** @type {Entity[][]} */
  earlier = []; // Drafts to go back to.
  saved = null; // The id of the review just saved, which can be undone.
  /** @type {Span} */
  current = null; // A mention,
  active = null; // and an entity's number.
  nothingToDo = "";
  guidance = [];

  constructor(element, setting) {
    super(element, setting);
    this.reader = new Reader(element.querySelector(".reader"), {
      onSelect: (span) => this.#point(null, span),
      onClick: (token, [span]) => this.#point(span, span ? null : [token, token + 1]),
    });
  }

  /** @returns {Action[]} */
  ownActions() {
    return [];
  }

  async afterSaving() {}

  /** @type {(id: string, passage: Span) => Promise<void>} */
  async afterUndoing() {}

  actions() {
    return actionsOf(this);
  }

  arrow(event) {
    if (!this.text || !this.cursor.move(event, this.text, (this.current ?? this.passage)[0]))
      return false;
    this.#point(null, this.cursor.span, true);
    return true;
  }

  /** The selected words, or else the current mention. */
  get subject() {
    return this.cursor.span ?? this.current;
  }

  get isWhole() {
    return same(this.passage, [0, this.text.length]);
  }

  get isComplete() {
    return this.reviewed.some((passage) => within(this.passage, passage));
  }

  hasWorkOn(id, passage) {
    return this.memory.get(this.#key(id, passage)) !== null;
  }

  step(by) {
    this.#point(neighbour(this.work.draft, this.current, by), null, true);
  }

  activate(number, reveal = false) {
    this.active = number;
    this.#draw();
    if (reveal)
      this.reader.reveal(this.work.draft.find((entity) => entity.number === number).spans[0]);
  }

  cycle(by) {
    const { draft } = this.work;
    const index = draft.findIndex(({ number }) => number === this.active);
    this.activate(draft.at(index < 0 ? Math.min(by, 0) : (index + by) % draft.length).number);
  }

  moveTo(number = freeNumber(this.work.draft), spans = [this.subject]) {
    [this.current, this.active] = [this.subject, number];
    this.#change(moved(this.work.draft, spans, number));
  }

  merge() {
    this.moveTo(this.active, entityOf(this.work.draft, this.current).spans);
  }

  split() {
    const { spans } = entityOf(this.work.draft, this.current);
    this.moveTo(
      undefined,
      spans.filter((span) => inOrder(span, this.current) >= 0),
    );
  }

  remove() {
    const [removed, next] = [this.current, neighbour(this.work.draft, this.current, 1)];
    this.current = next;
    this.#change(without(this.work.draft, [removed]));
  }

  toggleHeldOut() {
    this.work.heldOut = !this.work.heldOut;
    this.#remember();
    this.#draw();
  }

  undo() {
    if (this.earlier.length) return this.#change(this.earlier.pop(), false);
    return this.waiting(async () => {
      const { answer, id, passage, work } = this.saved;
      await call("DELETE", `answers/${answer}?clusters=confirmed`);
      this.memory.set(this.#key(id, passage), work);
      await this.afterUndoing(id, passage);
      this.notice = "The review is undone. Your corrections are still here, unsaved.";
    });
  }

  complete() {
    this.work.body = {
      document_id: this.text.id,
      annotator: this.annotator,
      passage: this.text.range(this.passage),
      clusters: this.work.draft.map(({ spans }) => spans.map((span) => this.text.range(span))),
      exempt: (this.work.exempt ?? []).map((span) => this.text.range(span)),
      anchored: Boolean(this.work.exempt),
      held_out: this.work.heldOut,
      seconds: this.stopwatch.seconds,
    };
    this.#remember();
    return this.waiting(() => this.#send());
  }

  async #send() {
    const { body, ...work } = this.work;
    const receipt = await call("POST", "review?clusters=confirmed", body).finally(() => {
      this.work = work;
      this.#remember();
    });
    if (receipt.contradicts.length) {
      this.notice =
        "Kept, but its links to text outside the passage contradict earlier answers. Settle that in the overview.";
      return;
    }
    const saved = { answer: receipt.answer_id, id: this.text.id, passage: this.passage, work };
    this.memory.set(this.#key(), null);
    await this.afterSaving();
    Object.assign(this, { saved, notice: "Saved as complete." });
  }

  /** `begin` gives the work to start from, for the document as fetched, unless some is stored. */
  async open(id, passage, begin) {
    const found = await call("GET", documentPath(id, "all"));
    if (this.text?.id !== id) this.text = new Text(found);
    this.passage = passage ?? [0, this.text.length];
    this.reviewed = found.reviewed.map(spanOf);
    this.work = this.memory.get(this.#key()) ?? { seconds: 0, heldOut: false, ...begin(found) };
    Object.assign(this, { earlier: [], saved: null, current: null, active: null });
    this.cursor.place(null);
    this.stopwatch.start(this.work.seconds);
    this.reader.load(this.text);
    this.reader.dimOutside(this.passage);
    this.#draw();
    this.reader.reveal(this.passage);
    if (this.work.body) await this.#send();
  }

  #point(mention, words, reveal = false) {
    if (!this.work) return;
    this.current = mention ?? (words && entityOf(this.work.draft, words) ? words : null);
    this.cursor.place(words);
    this.#draw();
    if (reveal && this.subject) this.reader.reveal(this.subject);
  }

  #change(draft, undoable = true) {
    if (undoable) this.earlier = [...this.earlier, this.work.draft].slice(-UNDO_DEPTH);
    this.work.draft = draft;
    if (!entityOf(draft, this.current)) this.current = null;
    if (!draft.some(({ number }) => number === this.active)) this.active = null;
    this.cursor.place(null);
    this.notice = null;
    this.#remember();
    this.#draw();
  }

  drawBusy() {
    this.#draw();
  }

  drawSettled() {
    this.#draw();
  }

  #key(id = this.text.id, passage = this.passage) {
    return `${this.element.id} ${passage} ${id}`;
  }

  #remember() {
    this.work.seconds = this.stopwatch.seconds;
    this.memory.set(this.#key(), this.work);
  }

  #draw() {
    const side = this.element.querySelector("aside");
    const scrolled = side.querySelector(".choices")?.scrollTop;
    side.ariaBusy = `${this.busy}`;
    fill(side, card(this));
    if (!this.work) return;
    side.querySelector(".choices").scrollTop = scrolled;
    side.querySelector(".choices .current")?.scrollIntoView({ block: "nearest" });
    const kind = (number, span, base = "entity") =>
      `${base}${number === this.active ? " active" : ""}${same(span, this.current) ? " current" : ""}`;
    const marks = this.work.draft.flatMap(({ number, spans }) =>
      spans.map((span) => ({ span, entity: number, kind: kind(number, span) })),
    );
    const left = (this.work.exempt ?? []).filter((span) => !entityOf(this.work.draft, span));
    const exempt = left.map((span) => ({ span, kind: kind(undefined, span, "exempt") }));
    this.reader.paint([...marks, ...exempt], this.cursor.span);
  }
}
