// The document's entities, at the side: those of the passage first, then the rest by size.

/** @import { DocumentsView } from "./view.js" */
import { counted, fill, h, tinted } from "../dom.js";
import { fit } from "./wording.js";

const MOST_ROWS = 60;
const NEW_NAME = Symbol("The row that offers the typed words as a name.");
const NEW_NAME_FIT = 5.5; // Enter must not pick an entity for words in the middle of a mention.

export class EntityList {
  #index = 0; // Among the rows, while the search box is in use.
  #rows = [];

  /**
   * @param {HTMLElement} element
   * @param {DocumentsView} view
   */
  constructor(element, view) {
    this.view = view;
    this.search = element.querySelector("input");
    this.list = element.querySelector(".choices");
    this.heading = element.querySelector(":scope > h2");
    this.search.oninput = this.search.onfocus = () => {
      this.#index = 0;
      this.draw();
    };
    this.search.onkeydown = (event) => this.#pressed(event);
  }

  /** Back to the text, with the whole list. */
  leave() {
    this.search.value = "";
    if (document.activeElement === this.search) document.querySelector("main").focus();
  }

  draw() {
    const { work, shown, choosing, active } = this.view;
    this.heading.textContent =
      choosing?.prompt ?? counted(work?.labels.entities.size ?? 0, "entity", "entities");
    this.heading.classList.toggle("asking", Boolean(choosing));
    if (!work) return fill(this.list);
    const here = new Set(work.labels.within(shown).map(({ entity }) => entity));
    const bySize = work.bySize();
    const first = bySize.filter((entity) => entity === choosing?.likely);
    const all = this.#found([
      ...new Set([...first, ...bySize.filter((e) => here.has(e)), ...bySize]),
    ]);
    this.#rows = all.slice(0, Math.max(MOST_ROWS, here.size));
    const isSearching = document.activeElement === this.search;
    const current = isSearching ? this.#rows[this.#index] : active;
    const more = all.length - this.#rows.length;
    fill(
      this.list,
      this.#rows.map((entity) => this.#row(entity, entity === current, here.has(entity))),
      more > 0 && h("p.hint", {}, `${more.toLocaleString("en")} more: search for them.`),
      !all.length && h("p.hint", {}, "No entity is found."),
    );
    if (isSearching) this.list.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  get #typed() {
    return this.search.value.trim();
  }

  /** Those that have the typed number or fit the typed words, the best first. */
  #found(entities) {
    const [{ work, choosing }, typed] = [this.view, this.#typed];
    if (!typed) return entities;
    const numbered = entities.filter((entity) => `${work.number(entity)}` === typed);
    const fits = new Map(entities.map((entity) => [entity, fit(work.labels, entity, typed)]));
    const isKnown = numbered.length || [...fits.values()].some((n) => n === 0 || n === 1);
    if (choosing && !isKnown) fits.set(NEW_NAME, NEW_NAME_FIT);
    const isOwn = (entity) => Number(entity === choosing?.own); // Two can have one name.
    const ranked = [...fits.keys()]
      .filter((entity) => fits.get(entity) >= 0)
      .sort((a, b) => fits.get(a) - fits.get(b) || isOwn(a) - isOwn(b));
    return [...new Set([...numbered, ...ranked])];
  }

  #pick(row) {
    const [view, choosing, name] = [this.view, this.view.choosing, this.#typed];
    if (row !== NEW_NAME) return view.pick(row);
    if (view.busy) return;
    view.choose(null);
    view.apply(choosing.named(name));
  }

  #row(entity, isCurrent, isHere) {
    const { work, choosing } = this.view;
    const onclick = () => this.#pick(entity);
    if (entity === NEW_NAME)
      return h(
        isCurrent ? "button.here.current" : "button.here",
        { tabIndex: -1, onclick },
        h("span", {}, `${choosing.offer} “${this.#typed}”`),
      );
    const [number, name] = [work.number(entity), work.labels.name(entity)];
    const row = h(
      "button",
      {
        className: `${isCurrent ? "current" : ""} ${isHere ? "here" : ""}`,
        title: name,
        tabIndex: -1,
        onclick,
      },
      tinted(h("b.badge", {}, number), number),
      h("span", {}, name, " ", h("i", {}, work.labels.type(entity))),
      h("small", {}, work.labels.of(entity).length),
    );
    row.dataset.id = entity;
    return row;
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) this.#index = Math.max(0, Math.min(this.#rows.length - 1, this.#index + by));
    else if (event.key === "Enter" && this.#rows[this.#index]) this.#pick(this.#rows[this.#index]);
    else if (event.key === "Escape") this.view.choose(null);
    else return;
    event.preventDefault();
    event.stopPropagation();
    if (by) this.draw();
  }
}
