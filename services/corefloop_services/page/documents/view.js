// The documents view: what is on show and chosen in it. `commands.js` has what can be done there.

import { counted, fill } from "../dom.js";
import { RuleOffers } from "../house_rules.js";
import { Reader } from "../reader.js";
import { inOrder, same, spanOf } from "../text.js";
import { DocumentView } from "../view.js";
import { ActionCount } from "./action_count.js";
import { carried } from "./carrying.js";
import { commands } from "./commands.js";
import { barOf, footer, marksIn, title } from "./drawing.js";
import { EntityList } from "./entity_list.js";
import { Lease } from "./lease.js";
import { drawListing, Mentions, Occurrences } from "./listing.js";
import { Opening } from "./opening.js";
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
    this.ruleOffers = new RuleOffers(setting.memory);
    this.reader = new Reader(element.querySelector(".reader"), pointerHandlers(this));
    this.entityList = new EntityList(element.querySelector("aside"), this);
    this.opening = new Opening(element.querySelector(".doubts"), this);
    this.actionCount = new ActionCount(element, this.memory);
    this.progress = new Progress(this);
    this.lease = new Lease(this);
    this.sight = new Sight(this.reader);
    this.reader.element.addEventListener("scroll", () => this.#look() && this.drawFooter());
    addEventListener("resize", () => this.work && !element.hidden && this.draw());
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
    return this.opening.chosen ?? [this.cursor.span ?? this.current].filter(Boolean);
  }

  /** The stretch of text that is set off on the screen. */
  get shown() {
    return this.opening.isPreface ? this.work.saved.opening : this.passage;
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
    Object.assign(this, { passage, isLast: false });
    if (this.reader.text !== this.work.text) this.active = this.previous = null;
    this.stopwatch.start(seconds);
    this.remember();
    this.reader.load(this.work.text);
    this.#bringUp(false);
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

  /** Nobody gets a passage before they have seen the document's opening. */
  begin() {
    if (this.opening.isOwed) this.#bringUp(true);
  }

  /** From the opening to the passage that it stood in for. */
  async leavePreface() {
    await this.progress.save();
    this.opening.leave();
    this.#bringUp(false);
  }

  complete() {
    const { opening, sight } = this;
    if (sight.isTooSoon) return this.tell("This passage has only just come up. Read it first.");
    if (!sight.hasSeenAll) {
      sight.readOn();
      return this.draw();
    }
    opening.confirm();
    opening.leave();
    return this.waiting(() => (opening.isPreface ? this.leavePreface() : this.progress.complete()));
  }

  /**
   * @param {Step} step
   * @param {Span | null} [chosen] The current mention afterwards.
   */
  apply(step, chosen = this.opening.chosen ? null : this.subjects[0]) {
    this.work.apply(step);
    this.progress.takenBack = null;
    const { labels } = this.work;
    if (!this.listing)
      this.#choose(chosen && (labels.at(chosen) ?? labels.beside(chosen, 1))?.span);
    const others = !this.listing && carried(labels)?.uses;
    const offer = others ? ` Press A to do the same to ${counted(others, "other use")}.` : "";
    this.tell(`${step.says}. ${step.remark ?? ""}`.trim() + offer);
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
    const from = this.cursor.span ?? this.current ?? [this.shown[by > 0 ? 0 : 1], 0];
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
    if (!this.cursor.move(event, this.work.text, (this.current ?? this.shown)[0])) return false;
    this.opening.chosen = null;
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
    const { choosing } = this;
    if (this.busy) return;
    this.choosing = null;
    this.entityList.leave();
    if (choosing) return choosing.then(entity);
    this.active = entity;
    this.show(new Mentions(entity));
  }

  /** @param {Span} [span] The row to begin on. */
  show(listing, span) {
    this.listing = listing;
    this.opening.chosen = null;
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
    this.opening.draw();
    const actions = this.actions();
    fill(part(".title"), ...title(this, actions));
    fill(part(".tools"), barOf(actions, "tools"));
    this.entityList.draw();
    this.drawFooter(actions);
    if (work) this.reader.fit();
    if (this.#look()) this.drawFooter();
    part("aside").ariaBusy = `${this.busy}`;
  }

  #bringUp(isPreface) {
    Object.assign(this, { current: null, listing: null, choosing: null });
    this.cursor.place(null);
    this.opening.isPreface = isPreface;
    this.opening.reset();
    this.reader.frame(this.shown, this.opening.isOnShow ? "opening" : "passage", marksIn(this));
    this.sight.watch(this.shown);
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
    this.opening.chosen = null;
    this.current = mention ? span : null;
    this.cursor.place(mention ? null : span);
    if (mention && mention.entity !== this.active)
      [this.previous, this.active] = [this.active, mention.entity];
  }
}
