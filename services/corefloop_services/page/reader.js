// A scrolling document with marks on it.
// Blocks stay plain text until they come near the screen, so a long document opens at once.

import { h, tinted } from "./dom.js";
import { within } from "./text.js";

const NEARBY = 400; // Tokens.

export class Reader {
  #drawn = new Map(); // Block -> what it was last drawn with.
  #marks = new Map(); // Block -> its marks.
  #blocks = [];
  #cursor = null;

  /** `onSelect` gets a span; `onClick` a token and the spans marked around it, innermost first. */
  constructor(element, { onSelect, onClick }) {
    this.element = element;
    this.observer = new IntersectionObserver(
      (entries) =>
        entries.forEach((e) => e.isIntersecting && this.#draw(+e.target.getAttribute("data-block"))),
      { root: element, rootMargin: "400px 0px" },
    );
    element.addEventListener("mousedown", () =>
      addEventListener("mouseup", released, { once: true }),
    );
    const released = ({ target }) => {
      const selected = this.takeSelection();
      if (selected) return onSelect(selected);
      if (!element.contains(target)) return;
      const spans = [];
      for (let mark = target; (mark = mark.closest(".mark")); mark = mark.parentElement) {
        spans.push(JSON.parse(mark.dataset.span));
      }
      const token = target.dataset.token ?? spans[0]?.[0];
      if (token !== undefined) onClick(+token, spans);
    };
  }

  /** @param {import("./text.js").Text | null} text */
  load(text) {
    if (text === this.text) return;
    this.text = text;
    this.observer.disconnect();
    this.#drawn.clear();
    this.#marks.clear();
    this.#blocks = (text?.blocks ?? []).map((span, number) => {
      const block = h("p", { dir: "auto" }, text.words(span));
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
   * @param {Mark[]} marks
   * @param {Span} [cursor]
   */
  paint(marks, cursor = null) {
    this.#marks = new Map();
    this.#cursor = cursor;
    for (const mark of marks) {
      for (const block of this.#blocksOf(mark.span)) {
        if (!this.#marks.has(block)) this.#marks.set(block, []);
        this.#marks.get(block).push(mark);
      }
    }
    for (const block of this.#drawn.keys()) this.#draw(block);
  }

  dimOutside(passage) {
    this.text.blocks.forEach((span, n) =>
      this.#blocks[n].classList.toggle("outside", !within(span, passage)),
    );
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
    for (const token of [first, last]) {
      const nearby = [Math.max(0, token - NEARBY), Math.min(this.text.length, token + NEARBY)];
      this.#blocksOf(nearby).forEach((block) => this.#draw(block));
    }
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
    return [+tokens[0].dataset.token, +tokens.at(-1).dataset.token + 1];
  }

  #box(token) {
    const block = this.#blocks[this.text.blockOf[token]];
    return block.querySelector(`[data-token="${token}"]`).getBoundingClientRect();
  }

  /** @param {Span} span */
  #blocksOf([first, end]) {
    const [from, to] = [this.text.blockOf[first], this.text.blockOf[end - 1]];
    return Array.from({ length: to - from + 1 }, (_, n) => from + n);
  }

  #draw(block) {
    const span = this.text?.blocks[block];
    if (!span) return;
    const marks = this.#marks.get(block) ?? [];
    const cursor = this.#cursor?.[0] < span[1] && span[0] < this.#cursor[1] ? this.#cursor : null;
    const signature = JSON.stringify([marks, cursor]);
    if (this.#drawn.get(block) === signature) return;
    this.#drawn.set(block, signature);
    this.#blocks[block].replaceChildren(marked(this.text, span, marks, cursor));
  }
}

/** Marks nest, longest outermost. One that crosses another is drawn in two parts. */
function marked(text, [first, end], marks, cursor) {
  const root = document.createDocumentFragment();
  const open = [];
  const inside = () => open.at(-1)?.element ?? root;
  for (let token = first; token < end; token++) {
    const covering = marks.filter(({ span }) => span[0] <= token && token < span[1]);
    covering.sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);
    while (open.some(({ mark }, depth) => mark !== covering[depth])) {
      const { mark, element } = open.pop();
      element.classList.toggle("continues", mark.span[1] > token);
    }
    if (token > first) inside().append(text.spaceBefore(token));
    for (const mark of covering.slice(open.length)) {
      open.push({ mark, element: inside().appendChild(markElement(mark, token)), height: 0 });
    }
    open.forEach((entry, depth) => {
      entry.height = Math.max(entry.height, Math.min(3, open.length - 1 - depth));
      if (entry.height) entry.element.style.setProperty("--height", entry.height);
    });
    const word = inside().appendChild(h("span", {}, text.words([token, token + 1])));
    word.dataset.token = `${token}`;
    if (cursor && within([token, token + 1], cursor)) word.className = "cursor";
  }
  return root;
}

function markElement({ span, kind, entity }, token) {
  const element = h("span", { className: `mark ${kind}${token > span[0] ? " continued" : ""}` });
  element.dataset.span = JSON.stringify(span);
  element.style.setProperty("--height", "0");
  if (entity) tinted(element, entity).dataset.entity = entity;
  return element;
}
