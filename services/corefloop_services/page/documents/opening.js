// A document's opening, which says who is who: whether this person has seen it, and the panel of
// doubtful main entities that stands beside it.

/** @import { DocumentsView } from "./view.js" */
import { counted, fill, h, tinted } from "../dom.js";
import { same, spanOf } from "../text.js";
import { confirm } from "./edits.js";
import { doubtfulEntities, wordingsToCheck } from "./main_entities.js";

const CONTEXT = 8; // Tokens on each side, of which the panel shows as many as fit.

export class Opening {
  /** It stands in for the passage, which comes next. Seeing it so does not make it read. */
  isPreface = false;
  /** @type {Span[] | null} The uses of the wording that is chosen in the panel. */
  chosen = null;
  #entities = [];
  /** @type {{entity: string, uses: Span[], element?: HTMLElement}[]} */
  #rows = [];

  /**
   * @param {HTMLElement} element
   * @param {DocumentsView} view
   */
  constructor(element, view) {
    this.element = element;
    this.view = view;
  }

  get isOnShow() {
    const { work, shown } = this.view;
    return work?.saved.passages.length > 1 && same(shown, work.saved.opening);
  }

  get hasDoubts() {
    return this.#rows.length > 0;
  }

  /** Whether the passage is another, and this person has yet to see the opening. */
  get isOwed() {
    const { work, passage, memory, annotator } = this.view;
    const { opening, passages } = work.saved;
    const readers = passages.find((state) => same(spanOf(state), opening)).read_by;
    return !(same(passage, opening) || readers.includes(annotator) || memory.get(this.#key));
  }

  /** Another passage has come on show. A second opinion decides nothing outside its passage. */
  reset() {
    const { labels, isBlind } = this.view.work;
    this.#entities = this.isOnShow && !isBlind ? doubtfulEntities(labels) : [];
    this.chosen = null;
  }

  leave() {
    if (this.isOnShow) this.view.memory.set(this.#key, true);
  }

  /** Only the use that a row shows is confirmed, and only if the row is on the screen. */
  confirm() {
    const { work } = this.view;
    const frame = this.element.getBoundingClientRect();
    const seen = this.#rows.filter(({ element }) => {
      const { top, bottom, height } = element.getBoundingClientRect();
      return height > 0 && frame.top <= top && bottom <= frame.bottom + 1;
    });
    const step = confirm(
      work.labels,
      seen.map(({ uses }) => uses[0]),
    );
    if (step.placed.length) work.apply(step);
  }

  /** Choose the panel's next wording. */
  step() {
    const index = this.#rows.findIndex(({ uses }) => same(uses[0], this.chosen?.[0]));
    this.#choose(this.#rows[(index + 1) % this.#rows.length].uses);
  }

  draw() {
    const { work, choosing, listing } = this.view;
    const entities = [...new Set(this.#entities.map((entity) => work.labels.find(entity)))];
    this.#rows = entities.flatMap((entity) =>
      wordingsToCheck(work.labels, entity).map((uses) => ({ entity, uses })),
    );
    this.element.hidden = !this.hasDoubts || Boolean(choosing || listing);
    const scrolled = this.element.scrollTop;
    fill(
      this.element,
      h("h2", {}, "Is each group one entity?"),
      h("p.hint", {}, "A change to a row takes all uses of its words."),
      this.#rows.map((row, n) => (row.element = this.#row(row, this.#rows[n - 1]))),
    );
    this.element.scrollTop = scrolled;
    this.element.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  get #key() {
    return `begun ${this.view.work.text.id}`;
  }

  #choose(uses) {
    if (this.view.busy) return;
    this.view.point(null);
    this.chosen = uses;
    this.view.draw();
  }

  #row({ entity, uses }, above) {
    const { work } = this.view;
    const [number, words] = [work.number(entity), work.text.words(uses[0])];
    const [before, after] = work.text.around(uses[0], CONTEXT);
    const isFirst = entity !== above?.entity;
    return h(
      "button",
      {
        className: `${isFirst ? "first" : ""} ${same(uses[0], this.chosen?.[0]) ? "current" : ""}`,
        title: `${before}${words}${after} (${counted(uses.length, "use")})`,
        tabIndex: -1,
        onclick: () => this.#choose(uses),
      },
      tinted(h("b.badge", {}, number), number),
      h(
        "span",
        work.text.attributes(before + words + after),
        h("span.before", {}, h("span", {}, before)),
        tinted(h("span.mark.entity", {}, words), number),
        h("span.after", {}, after),
      ),
      h("small", {}, uses.length),
    );
  }
}
