// A scrolling document with marks on it.
// Blocks stay plain text until they come near the screen, so a long document opens at once.

import { h } from "./dom.js";
import { marked } from "./marking.js";

const NEARBY = 400; // Tokens,
const SCREEN = 1000; // and more than a laptop can show.
const DENSITIES = 5; // The style sheet sets a passage more tightly in each.
const LEAD_IN = 60; // Pixels of the text before a passage, if there is room.

const spanAt = (element) => JSON.parse(element.closest(".mark")?.dataset.span ?? "null");

export class Reader {
  #drawn = new Map(); // Block -> what it was last drawn with.
  #near = new Set(); // The blocks on or near the screen.
  /** @type {(range: Span) => Mark[]} */
  #marksIn = () => [];
  #blocks = [];
  #frame = h("div.frame");
  #fitted = ""; // The heights of the pane and the frame, when they were last fitted.
  #mayFit = false;
  #cursor = null;

  /**
   * `onSelect` gets a span; `onClick` a token and the spans marked around it, innermost first.
   * For an editable mark, `onRemove` gets its span, and `onDrag` also what it was dropped on.
   * Each gets the gesture last.
   * @param {HTMLElement} element
   * @param {Record<string, Function>} handlers
   */
  constructor(element, { onSelect, onClick, onRemove, onDrag }) {
    this.element = element;
    this.observer = new IntersectionObserver((entries) => entries.forEach((e) => this.#moved(e)), {
      root: element,
      rootMargin: "400px 0px",
    });
    const released = (pressed, { target, shiftKey, detail }) => {
      const around = [];
      for (let mark = target; (mark = mark?.closest?.(".reader .mark")); mark = mark.parentElement)
        around.push(spanAt(mark));
      const gesture = { shiftKey, detail, marked: around };
      document.body.classList.remove("dragging");
      if (pressed.matches(".cross"))
        return pressed === target && onRemove(spanAt(pressed), gesture);
      if (pressed.matches(".tag") && pressed !== target) {
        const id = target.closest?.("[data-id]")?.dataset.id;
        return onDrag(spanAt(pressed), { id, span: around[0] }, gesture);
      }
      const ends = [pressed, target].map((word) => +word.dataset?.token);
      const between = Math.abs(ends[0] - ends[1]) > 0 && [Math.min(...ends), Math.max(...ends) + 1];
      const selected = this.takeSelection() ?? between; // A browser can lose a drag over a mark's edge.
      if (selected) return onSelect(selected, gesture);
      const token = element.contains(target) ? (target.dataset.token ?? around[0]?.[0]) : undefined;
      if (token !== undefined) onClick(+token, around, gesture);
    };
    element.addEventListener("mouseover", ({ target }) => {
      element.querySelector(".hovered")?.classList.remove("hovered");
      /** @type {HTMLElement} */ (target).closest(".mark")?.classList.add("hovered");
    });
    element.addEventListener("mousedown", (event) => {
      const pressed = /** @type {HTMLElement} */ (event.target);
      if (event.button) return;
      if (pressed.matches(".tag, .cross")) event.preventDefault();
      if (event.shiftKey || event.defaultPrevented) getSelection().removeAllRanges(); // Or Shift extends it.
      document.body.classList.toggle("dragging", pressed.matches(".tag"));
      addEventListener("mouseup", (up) => released(pressed, up), { once: true });
    });
  }

  /** @param {import("./text.js").Text | null} text */
  load(text) {
    if (text === this.text) return;
    this.text = text;
    this.observer.disconnect();
    this.#drawn.clear();
    this.#near.clear();
    this.#frame.replaceChildren();
    this.#marksIn = () => [];
    this.#blocks = (text?.blocks ?? []).map((span, number) => {
      const words = text.words(span);
      const block = h("p", text.attributes(words), words);
      const speaker = text.speakers?.[span[0]];
      block.dataset.block = `${number}`;
      if (speaker && speaker !== text.speakers[span[0] - 1]) block.dataset.speaker = speaker;
      this.observer.observe(block);
      return block;
    });
    this.element.replaceChildren(...this.#blocks);
    this.element.scrollTop = 0;
  }

  /**
   * @param {Mark[] | ((range: Span) => Mark[])} marks All of them, or those that touch a range.
   * @param {Span} [cursor]
   */
  paint(marks, cursor = null) {
    this.#marksIn = Array.isArray(marks)
      ? ([first, end]) => marks.filter(({ span }) => span[0] < end && first < span[1])
      : marks;
    this.#cursor = cursor;
    for (const block of this.#near) this.#draw(block);
  }

  /**
   * Set a passage off from the text around it, with these marks. Text elsewhere is plain again.
   * @param {Span} passage
   * @param {string} name What the frame calls it.
   * @param {(range: Span) => Mark[]} marks
   */
  frame([first, end], name, marks) {
    const frame = this.#frame;
    const blocks = this.blocksOf([first, end]).map((number) => this.#blocks[number]);
    frame.replaceWith(...frame.children);
    blocks[0].before(frame);
    frame.append(...blocks);
    frame.dataset.name = name;
    frame.classList.toggle("begins", first > 0);
    frame.classList.toggle("ends", end < this.text.length);
    [this.#fitted, this.#mayFit] = ["", end - first < SCREEN];
    const screen = this.blocksOf([Math.max(0, first - 1), Math.min(end, first + SCREEN)]);
    for (const block of [...this.#drawn.keys()].filter((drawn) => !screen.includes(drawn))) {
      this.#drawn.delete(block);
      this.#blocks[block].replaceChildren(this.text.words(this.text.blocks[block]));
      this.observer.unobserve(this.#blocks[block]); // So that it is reported, if it stays near.
      this.observer.observe(this.#blocks[block]);
    }
    this.#near = new Set(screen);
    this.paint(marks);
  }

  /**
   * Bring a new frame into the pane, set as tightly as it must be to fit. One that cannot fit is
   * left easy to read. Later this acts only if a frame that is in place has come to overflow.
   */
  fit() {
    const [frame, pane] = [this.#frame, this.element];
    const heights = () => `${pane.clientHeight} ${frame.offsetHeight}`;
    const top = () => frame.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    const room = () => pane.clientHeight - frame.offsetHeight;
    if (!pane.clientHeight || this.#fitted === heights()) return;
    if (!this.#fitted || (-1 <= top() && top() <= LEAD_IN + 1 && top() > room())) {
      const fits = (density) => ((frame.dataset.density = `${density}`), room() >= 0);
      const densities = Array.from({ length: this.#mayFit ? DENSITIES : 0 }, (_, n) => n);
      if (!densities.some(fits)) fits(0);
      pane.scrollTop += top() - Math.min(LEAD_IN, Math.abs(room()) / 2);
    }
    this.#fitted = heights();
  }

  showsEndOf(block) {
    const { bottom } = this.#below(block);
    return 0 < bottom && bottom <= this.element.clientHeight + 8;
  }

  /** Scroll on towards the end of a block, by a screen at most if it has begun. */
  bringUp(block) {
    this.#drawAround(this.text.blocks[block][0]);
    const { top, bottom } = this.#below(block);
    const hasBegun = top < 10 && bottom > 0;
    this.element.scrollTop += hasBegun ? 0.85 * this.element.clientHeight : top;
  }

  /**
   * Hide the text that is not near the span, which saves laying it out.
   * @param {Span} span
   */
  narrowTo([first, end]) {
    this.text.blocks.forEach((span, n) => {
      this.#blocks[n].hidden = span[1] < first - NEARBY || span[0] > end + NEARBY;
    });
  }

  /** Centre the span, unless it is in sight and `always` is not set. False if it does not fit. */
  reveal(span, always = false) {
    const [first, last] = [span[0], span[1] - 1];
    for (const token of [first, last]) this.#drawAround(token);
    const [top, bottom] = [this.#box(first).top - 16, this.#box(last).bottom + 16];
    const frame = this.element.getBoundingClientRect();
    if (always || top < frame.top || bottom > frame.bottom) {
      this.element.scrollTop += Math.min(
        top - frame.top,
        (top + bottom - frame.top - frame.bottom) / 2,
      );
    }
    return bottom - top <= frame.height;
  }

  /** The tokens that the browser's selection touches, if any. The selection is then cleared. */
  takeSelection() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.rangeCount) return null;
    const range = selection.getRangeAt(0);
    const touches = ({ firstChild: word }) =>
      range.intersectsNode(word) &&
      !(word === range.startContainer && range.startOffset === word.length) &&
      !(word === range.endContainer && range.endOffset === 0);
    const tokens = [...this.element.querySelectorAll("[data-token]")].filter(touches);
    if (!tokens.length) return null;
    selection.removeAllRanges();
    return [+tokens[0].getAttribute("data-token"), +tokens.at(-1).getAttribute("data-token") + 1];
  }

  /** @param {IntersectionObserverEntry} entry */
  #moved({ target, isIntersecting }) {
    const block = +target.getAttribute("data-block");
    target.classList.toggle("nearby", isIntersecting);
    if (isIntersecting) this.#near.add(block);
    else this.#near.delete(block);
    if (isIntersecting) this.#draw(block);
  }

  #drawAround(token) {
    const nearby = [Math.max(0, token - NEARBY), Math.min(this.text.length, token + NEARBY)];
    this.blocksOf(nearby).forEach((block) => this.#draw(block));
  }

  /** How far a block's edges are below the top of the pane. */
  #below(block) {
    const [own, frame] = [this.#blocks[block], this.element].map((e) => e.getBoundingClientRect());
    return { top: own.top - frame.top, bottom: own.bottom - frame.top };
  }

  #box(token) {
    const block = this.#blocks[this.text.blockOf[token]];
    return block.querySelector(`[data-token="${token}"]`).getBoundingClientRect();
  }

  /** @param {Span} span */
  blocksOf([first, end]) {
    const [from, to] = [this.text.blockOf[first], this.text.blockOf[end - 1]];
    return Array.from({ length: to - from + 1 }, (_, n) => from + n);
  }

  #draw(block) {
    const span = this.text?.blocks[block];
    if (!span) return;
    this.#blocks[block].classList.add("nearby");
    const marks = this.#marksIn(span);
    const cursor = this.#cursor?.[0] < span[1] && span[0] < this.#cursor[1] ? this.#cursor : null;
    const signature = JSON.stringify([marks, cursor]);
    if (this.#drawn.get(block) === signature) return;
    this.#drawn.set(block, signature);
    this.#blocks[block].replaceChildren(marked(this.text, span, marks, cursor));
  }
}
