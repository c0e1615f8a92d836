// The documents view: what is on show and chosen in it. `commands.js` has what can be done there.

import { fill } from "../dom.js";
import { Reader } from "../reader.js";
import { inOrder, same, spanOf } from "../text.js";
import { DocumentView } from "../view.js";
import { commands } from "./commands.js";
import { barOf, footer, marksIn, title } from "./drawing.js";
import { confirm } from "./edits.js";
import { EntityList } from "./entity_list.js";
import { Lease } from "./lease.js";
import { drawListing, Mentions, Occurrences, Terms } from "./listing.js";
import { examplesSeen, isUnconfirmed, mainEntities } from "./main_entities.js";
import { pointerHandlers } from "./pointer.js";
import { Progress } from "./progress.js";
import { Sight } from "./sight.js";

export class DocumentsView extends DocumentView {
  /** @type {import("./work.js").Work | null} */
  work = null;
  /** @type {Span} */
  passage = null;
  /** @type {Span | null} A mention. */
  current = null;
  active = null; // The entity of the last mention chosen,
  previous = null; // and the one before that.
  /** @type {import("./listing.js").Listing | null} In the text's place. */
  listing = null;
  /** @type {Choosing | null} */
  choosing = null;
  mains = { left: [], count: 0, listing: null };
  isLast = false; // No further passage was to be had.
  message = "";
  warning = "";

  /**
   * @param {HTMLElement} element
   * @param {Setting} setting
   */
  constructor(element, setting) {
    super(element, setting);
    this.setting = setting;
    this.reader = new Reader(element.querySelector(".reader"), pointerHandlers(this));
    this.entityList = new EntityList(element.querySelector("aside"), this);
    this.progress = new Progress(this);
    this.lease = new Lease(this);
    this.sight = new Sight(this.reader);
    this.reader.element.addEventListener("scroll", () => this.#look() && this.drawFooter());
    addEventListener("pagehide", () => this.work && !this.isLast && this.remember());
  }

  get passageState() {
    return this.work.saved.passages.find((state) => same(spanOf(state), this.passage));
  }

  get passageName() {
    const { passages } = this.work.saved;
    return passages.length > 1
      ? `passage ${passages.indexOf(this.passageState) + 1}`
      : "the document";
  }

  /** What an action changes: the row of a list, the selected words, or the current mention. */
  get subjects() {
    if (this.listing) return this.listing.row?.spans ?? [];
    return [this.cursor.span ?? this.current].filter(Boolean);
  }

  get isOnMainEntity() {
    return Boolean(this.listing) && this.listing === this.mains.listing;
  }

  enter() {
    return this.waiting(() => this.progress.resume());
  }

  actions() {
    return commands(this);
  }

  async waiting(work) {
    if (!this.busy) this.message = this.warning = "";
    return super.waiting(work);
  }

  /** @param {Span} passage */
  open(passage, seconds) {
    Object.assign(this, { passage, current: null, listing: null, choosing: null, isLast: false });
    this.mains = { left: [], count: 0, listing: null };
    if (this.reader.text !== this.work.text) this.active = this.previous = null;
    this.cursor.place(null);
    this.stopwatch.start(seconds);
    this.remember();
    this.reader.load(this.work.text);
    this.reader.frame(passage);
    this.reader.showFrom(passage, marksIn(this));
    this.sight.watch(passage);
  }

  remember() {
    this.memory.set("place", {
      id: this.work.text.id,
      token: this.passage[0],
      isBlind: this.work.isBlind,
      seconds: this.stopwatch.seconds,
    });
  }

  goTo(token) {
    document.querySelector("main").focus();
    return this.waiting(() => this.progress.goTo(this.work.text.id, token));
  }

  /** A long document begins with its main entities, until this person has been through them. */
  begin() {
    if (this.work.isBlind || this.memory.get(`begun ${this.work.text.id}`)) return;
    const left = mainEntities(this.work);
    this.mains = { left, count: left.length, listing: null };
    this.#showMain();
  }

  /** @param {PastSave["mains"]} mains */
  returnToMain({ left: [entity, ...left], count }) {
    if (!this.work.labels.entities.has(entity)) return;
    this.memory.set(`begun ${this.work.text.id}`, null);
    this.listing = new Terms(entity);
    this.mains = { left, count, listing: this.listing };
  }

  confirmMain() {
    const { entity, shown } = this.listing;
    if (this.sight.isTooSoon)
      return this.tell("This entity has only just come up. Look at it first.");
    const list = this.element.querySelector(".rows");
    const { bottom } = list.getBoundingClientRect();
    const seen = shown.filter(
      (_, n) => list.children[n].getBoundingClientRect().bottom <= bottom + 1,
    );
    const step = confirm(this.work.labels, examplesSeen(this.work, seen), entity);
    if (step.placed.length) this.work.apply(step);
    return this.waiting(async () => {
      await this.nextMain();
      this.message = `${step.says}.`;
    });
  }

  async nextMain(passedOver = 0) {
    await this.progress.save();
    this.mains.left.splice(0, passedOver);
    this.#showMain();
  }

  #showMain() {
    const { mains, work } = this;
    while (mains.left.length && !isUnconfirmed(work, mains.left[0])) mains.left.shift();
    this.listing = mains.listing = mains.left.length ? new Terms(mains.left.shift()) : null;
    if (!this.listing) this.memory.set(`begun ${work.text.id}`, true);
    this.sight.restartClock();
  }

  complete() {
    if (this.sight.isTooSoon)
      return this.tell("This passage has only just come up. Read it first.");
    if (this.sight.hasSeenAll) return this.waiting(() => this.progress.complete());
    this.sight.readOn();
    this.draw();
  }

  /**
   * @param {Step} step
   * @param {Span | null} [chosen] The current mention afterwards.
   */
  apply(step, chosen = this.subjects[0]) {
    this.work.apply(step);
    this.progress.takenBack = null;
    const { labels } = this.work;
    if (!this.listing)
      this.#choose(chosen && (labels.at(chosen) ?? labels.beside(chosen, 1))?.span);
    this.tell(`${step.says}. ${step.remark ?? ""}`.trim());
  }

  /** @param {Span | null} span A mention, or other words. */
  point(span, reveal = false) {
    this.#choose(span);
    this.tell("");
    if (reveal && span) this.reader.reveal(span);
  }

  step(by) {
    if (this.listing) {
      this.listing.move(by);
      return this.draw();
    }
    const from = this.subjects[0] ?? [by > 0 ? this.passage[0] : this.passage[1], 0];
    this.point(this.work.labels.beside(from, by)?.span ?? this.current, true);
  }

  turn(by) {
    if (this.listing) this.listing.turn(by);
    else this.reader.element.scrollTop += by * 0.85 * this.reader.element.clientHeight;
    this.draw();
  }

  arrow(event) {
    if (!this.work || this.busy) return false;
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (this.listing && by) this.step(by);
    if (this.listing) return Boolean(by);
    if (!this.cursor.span && this.current && event.shiftKey && event.key.startsWith("Arrow"))
      this.cursor.place(this.current);
    if (!this.cursor.move(event, this.work.text, (this.current ?? this.passage)[0])) return false;
    this.current = this.work.labels.at(this.cursor.span)?.span ?? null;
    this.tell("");
    this.reader.reveal(this.cursor.span);
    return true;
  }

  nextDispute() {
    const spans = this.work.saved.disputes.map(({ mention }) => spanOf(mention)).sort(inOrder);
    const from = this.subjects[0];
    this.showText(spans.find((span) => from && inOrder(span, from) > 0) ?? spans[0]);
  }

  /** Ask for an entity, or with null, stop asking. */
  choose(choosing) {
    this.choosing = choosing;
    this.entityList.leave();
    if (choosing) this.entityList.search.focus();
    this.draw();
  }

  /** An entity was picked, in the list or by one of its mentions. */
  pick(entity) {
    const { choosing, listing } = this;
    if (this.busy) return;
    this.choosing = null;
    this.entityList.leave();
    if (choosing) return choosing.then(entity);
    this.active = entity;
    this.show(new Mentions(entity, listing && this.mains.listing));
  }

  /** @param {Span} [span] The row to begin on. */
  show(listing, span) {
    this.listing = listing;
    listing?.update(this.work.labels);
    if (span)
      listing.index = Math.max(
        0,
        listing.rows.findIndex(({ spans }) => same(spans[0], span)),
      );
    this.tell("");
  }

  /** @param {Span} [span] */
  showText(span) {
    this.listing = null;
    this.point(span ?? null, true);
  }

  say(message) {
    this.message = `${this.message} ${message}`.trim();
  }

  warn(warning) {
    this.warning = warning;
  }

  /** Say just this, and draw. */
  tell(message) {
    this.message = message;
    this.draw();
  }

  drawBusy() {
    this.element.querySelector("aside").ariaBusy = "true";
    this.drawFooter();
  }

  drawSettled() {
    this.warning = this.notice ?? this.warning;
    this.lease.reset();
    this.draw();
    setTimeout(() => this.lease.renew(), 200); // After the passage has been painted.
  }

  drawFooter(actions = this.actions()) {
    fill(this.element.querySelector("footer"), footer(this, actions));
  }

  draw() {
    const { work, listing } = this;
    const part = (selector) => this.element.querySelector(selector);
    listing?.update(work.labels);
    if (work) this.reader.paint(marksIn(this), this.cursor.span);
    this.#drawListing(part(".listing"));
    const actions = this.actions();
    fill(part(".title"), ...title(this, actions));
    fill(part(".tools"), barOf(actions, "tools"));
    this.entityList.draw();
    this.drawFooter(actions);
    if (this.#look()) this.drawFooter();
    part("aside").ariaBusy = `${this.busy}`;
  }

  #drawListing(element) {
    const { listing } = this;
    const scrolled = element.querySelector(".rows")?.scrollTop;
    element.hidden = !listing;
    this.reader.element.inert = Boolean(listing);
    if (!listing) return fill(element);
    const onPick = (index) => {
      listing.index = index;
      if (listing instanceof Occurrences) listing.toggle();
      this.draw();
    };
    fill(element, drawListing(listing, this.work, { onPick, onTurn: (by) => this.turn(by) }));
    element.querySelector(".rows").scrollTop = scrolled;
    element.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  #look() {
    return Boolean(this.work) && !this.listing && !this.element.hidden && this.sight.look();
  }

  /** @param {Span | null | undefined} span */
  #choose(span) {
    const mention = this.work.labels.at(span);
    this.current = mention ? span : null;
    this.cursor.place(mention ? null : span);
    if (mention && mention.entity !== this.active)
      [this.previous, this.active] = [this.active, mention.entity];
  }
}
