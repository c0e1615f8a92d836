// The question view: ask, follow up, send, undo. `question_card.js` draws its side panel.

import { DoubleTap } from "./actions.js";
import { call, documentPath } from "./api.js";
import { counted, fill, h } from "./dom.js";
import { numbered } from "./numbering.js";
import { card, actionsOf, marksOf } from "./question_card.js";
import { Reader } from "./reader.js";
import {
  answerBody,
  compact,
  newReply,
  objection,
  offer,
  scopeAfter,
  setAccepted,
} from "./reply.js";
import { among, same, spanOf, Text } from "./text.js";
import { DocumentView } from "./view.js";

const UNDO_DEPTH = 20;
const MOST_ON_A_SCREEN = 1000; // Tokens.

export class QuestionView extends DocumentView {
  /** @type {Entity[]} The confirmed ones. */
  entities = [];
  answered = 0;
  #doubleTap = new DoubleTap();
  #clickedIn = null;

  constructor(element, setting) {
    super(element, setting);
    const handlers = {
      onSelect: (span) => this.select(span),
      onClick: (...at) => this.#click(...at),
    };
    this.near = new Reader(element.querySelector(".near"), handlers);
    this.far = new Reader(element.querySelector(".far"), handlers);
    /** @type {Reply} */
    this.reply = this.memory.get("reply");
    this.history = this.memory.get("history", []);
    this.stopwatch.seconds = this.reply?.seconds ?? 0;
    addEventListener("pagehide", () => element.hidden || this.#remember());
    addEventListener("resize", () => element.hidden || this.#showPair());
    element.querySelector("aside").addEventListener("click", (e) => this.#screen(e), true);
  }

  enter() {
    return this.waiting(async () => {
      this.text = null; // A review may have changed its entities.
      if (!this.reply?.touched) return this.#next();
      await this.#show(this.reply, this.stopwatch.seconds);
      if (this.reply.body) await this.#send();
    });
  }

  actions() {
    return actionsOf(this);
  }

  arrow(event) {
    if (this.busy || !this.reply || this.reply.step === "verdict") return false;
    const from = this.reply.offered[this.reply.current] ?? this.reply.proform;
    const step = this.text.step(event.key);
    if (this.reply.step === "boundaries" && step) {
      const [first, end] = this.cursor.span;
      const moved = event.shiftKey ? [first, end + step] : [first + step, end];
      if (0 <= moved[0] && moved[0] < moved[1] && moved[1] <= this.text.length)
        this.cursor.place(moved);
    } else if (this.reply.step === "boundaries" || !this.cursor.move(event, this.text, from[0])) {
      return false;
    }
    this.#changed(this.cursor.span);
    return true;
  }

  /** @param {Verdict} verdict */
  judge(verdict) {
    const { reply, protocol } = this;
    if (this.#doubleTap.isLikely) {
      this.notice = "This question has only just come up. Read it first.";
      return this.#drawCard();
    }
    reply.timing = [reply.timing.reduce((a, b) => a + b, this.stopwatch.lap())];
    Object.assign(reply, { verdict, scope: scopeAfter(verdict, protocol), accepted: [] });
    if (reply.scope === "none") return this.save(false);
    offer(reply, this.known(), protocol);
    this.#changed();
  }

  /** None for a second opinion: they would give away the first. */
  get shownEntities() {
    return this.reply.query.second_opinion ? [] : this.entities;
  }

  /** The mentions that earlier answers tie to the entity in question. */
  known() {
    const { proform, verdict, query } = this.reply;
    const own = [proform, ...(verdict === "yes" ? [spanOf(query.candidate)] : [])];
    return this.shownEntities.flatMap(({ spans }) =>
      own.some((s) => among(spans, s)) ? spans : [],
    );
  }

  /** @param {Reply["step"]} step */
  goTo(step) {
    Object.assign(this.reply, { step, offered: [], accepted: [] });
    this.cursor.place(step === "boundaries" ? this.reply.proform : null);
    this.#changed();
    this.#showPair();
  }

  keepBoundaries() {
    if (same(this.cursor.span, spanOf(this.reply.query.candidate)))
      return this.#changed(null, "B cannot be A.");
    this.reply.proform = this.cursor.span;
    this.goTo("verdict");
  }

  /** Words were selected, by mouse or by cursor. */
  select(span) {
    if (this.busy || !span || !this.reply || this.reply.step === "verdict") return;
    this.cursor.place(this.reply.step === "boundaries" ? span : null);
    if (this.reply.step === "boundaries") return this.#changed();
    const problem = objection(this.reply, span, this.protocol);
    if (problem) return this.#changed(null, problem);
    this.#accept(span, true);
    this.#changed();
  }

  /** With `moveOn`, the next suggestion becomes the current one. */
  toggle(span, moveOn = false) {
    this.#accept(span, !among(this.reply.accepted, span));
    this.jump(moveOn && this.reply.current + 1 < this.reply.offered.length ? 1 : 0);
  }

  acceptAll() {
    this.reply.accepted = [...this.reply.offered];
    this.reply.timing.push(this.stopwatch.lap());
    this.#changed();
  }

  jump(by) {
    const { reply } = this;
    reply.current = (reply.current + by + reply.offered.length) % reply.offered.length;
    this.cursor.place(null);
    this.#changed(reply.offered[reply.current]);
  }

  async save(complete) {
    const { reply } = this;
    if (reply.step === "mentions") {
      const last = reply.timing.length > 1 ? reply.timing.pop() : 0;
      reply.timing.push(last + this.stopwatch.lap());
    }
    reply.body = {
      ...answerBody(reply, this.text, this.protocol, complete),
      annotator: this.annotator,
    };
    reply.touched = true;
    this.#remember();
    await this.waiting(() => this.#send());
    this.#doubleTap.watch();
  }

  undo() {
    this.#doubleTap.forget();
    return this.waiting(async () => {
      const { answer, query } = this.history.at(-1);
      const receipt = await call(
        "DELETE",
        `answers/${answer}?clusters=confirmed&annotator=${encodeURIComponent(this.annotator)}`,
      ).finally(() => this.history.pop());
      if (this.text?.id === query.document_id)
        this.entities = numbered(receipt.clusters, this.entities);
      this.answered = Math.max(0, this.answered - 1);
      this.notice = "Your answer to this question is undone.";
      await this.#show({ ...newReply(query), touched: true });
    });
  }

  async #send() {
    const { query, body } = this.reply;
    const receipt = await call("POST", "answer?clusters=confirmed", body).finally(
      () => delete this.reply.body,
    );
    this.history = [...this.history, { answer: receipt.answer_id, query }].slice(-UNDO_DEPTH);
    this.answered++;
    this.entities = numbered(receipt.clusters, this.entities);
    if (receipt.contradicts.length && !query.second_opinion) {
      this.notice =
        "Part of your last answer contradicts an earlier one. Undo it, or settle it in the overview.";
    }
    await this.#next();
  }

  async #next() {
    this.reply = null;
    this.#remember();
    const { queries } = await call("POST", "select", { annotator: this.annotator });
    if (queries.length) await this.#show(newReply(compact(queries[0])));
  }

  async #show(reply, seconds = 0) {
    const id = reply.query.document_id;
    if (this.text?.id !== id) {
      const found = await call("GET", documentPath(id, "confirmed"));
      this.text = new Text(found);
      this.entities = numbered(found.confirmed);
    }
    this.reply = reply;
    this.cursor.place(reply.step === "boundaries" ? reply.proform : null);
    this.stopwatch.start(seconds);
    if (this.element.hidden) this.stopwatch.pause();
  }

  #accept(span, accepted) {
    setAccepted(this.reply, span, accepted);
    if (accepted) this.reply.timing.push(this.stopwatch.lap());
  }

  /** A double click on Yes would end on whichever button the next step has in its place. */
  #screen(click) {
    if (click.detail < 2) this.#clickedIn = this.reply?.step;
    else if (this.#clickedIn === "verdict" && this.reply?.step !== "verdict")
      click.stopPropagation();
  }

  #click(token, spans) {
    if (this.busy || !this.reply || this.reply.step === "verdict") return;
    const offered = spans.find((span) => among(this.reply.offered, span));
    if (offered) return this.toggle(offered);
    this.cursor.place([token, token + 1]);
    this.#changed();
  }

  drawBusy() {
    this.#drawCard();
  }

  drawSettled() {
    if (!this.text) this.reply = null; // Its document was refused.
    this.#remember();
    this.#draw();
    this.#showPair();
  }

  #changed(reveal = null, notice = null) {
    this.reply.touched = true;
    this.notice = notice;
    this.#remember();
    this.#draw();
    if (reveal) this.near.reveal(reveal);
  }

  #remember() {
    this.memory.set("reply", this.reply && { ...this.reply, seconds: this.stopwatch.seconds });
    this.memory.set("history", this.history);
  }

  #draw() {
    const text = this.reply ? this.text : null;
    const title = text && [
      h("b", {}, text.id),
      h(
        "span.soft",
        {},
        `${counted(text.length, "token")} · ${counted(this.entities.length, "known entity", "known entities")}`,
      ),
    ];
    fill(this.element.querySelector(".title"), title ?? "No document");
    this.near.load(text);
    if (this.far.text !== text) this.far.load(null);
    if (text) {
      const marks = marksOf(this);
      for (const reader of [this.near, this.far])
        if (reader.text) reader.paint(marks, this.cursor.span);
    }
    this.#drawCard();
  }

  #drawCard() {
    const side = this.element.querySelector("aside");
    side.ariaBusy = `${this.busy}`;
    fill(side, card(this));
    side.querySelector(".choices .current")?.scrollIntoView({ block: "nearest" });
  }

  /** One pane if both fit in it; else the candidate gets a second pane above. */
  #showPair() {
    this.far.element.hidden = true;
    if (!this.reply || this.near.text !== this.text) return;
    const [proform, candidate] = [this.reply.proform, spanOf(this.reply.query.candidate)];
    const both = [Math.min(proform[0], candidate[0]), Math.max(proform[1], candidate[1])];
    if (both[1] - both[0] < MOST_ON_A_SCREEN && this.near.reveal(both)) return;
    this.far.load(this.text);
    this.far.narrowTo(candidate);
    this.far.element.hidden = false;
    this.far.paint(marksOf(this), this.cursor.span);
    this.far.reveal(candidate, true);
    this.near.reveal(proform, true);
  }
}
