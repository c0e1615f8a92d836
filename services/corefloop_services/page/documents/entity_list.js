// The document's entities, at the side: those of the passage first, then the rest by size.

/** @import { DocumentsView } from "./view.js" */
import { counted, fill, h, tinted } from "../dom.js";

const MOST_ROWS = 60;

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
    this.heading = element.querySelector("h2");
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
    const { work, passage, choosing, active } = this.view;
    this.heading.textContent =
      choosing?.prompt ?? counted(work?.labels.entities.size ?? 0, "entity", "entities");
    this.heading.classList.toggle("asking", Boolean(choosing));
    if (!work) return fill(this.list);
    const here = new Set(work.labels.within(passage).map(({ entity }) => entity));
    const all = work.bySize().filter(this.#matching());
    const sought = all.filter((entity) => `${work.number(entity)}` === this.search.value.trim());
    const first = choosing && all.includes(choosing.likely) ? [choosing.likely] : [];
    this.#rows = [
      ...new Set([...sought, ...first, ...all.filter((e) => here.has(e)), ...all]),
    ].slice(0, Math.max(MOST_ROWS, here.size));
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

  /** By number, name, type, or the words of any mention. */
  #matching() {
    const { work } = this.view;
    const { labels, text } = work;
    const sought = this.search.value.trim().toLowerCase();
    const has = (words) => words.toLowerCase().includes(sought);
    return (entity) =>
      !sought ||
      `${work.number(entity)}` === sought ||
      has(labels.name(entity)) ||
      has(labels.type(entity)) ||
      labels.of(entity).some(({ span }) => has(text.words(span)));
  }

  #row(entity, isCurrent, isHere) {
    const { work } = this.view;
    const [number, name] = [work.number(entity), work.labels.name(entity)];
    const row = h(
      "button",
      {
        className: `${isCurrent ? "current" : ""} ${isHere ? "here" : ""}`,
        title: name,
        tabIndex: -1,
        onclick: () => this.view.pick(entity),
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
    else if (event.key === "Enter" && this.#rows[this.#index])
      this.view.pick(this.#rows[this.#index]);
    else if (event.key === "Escape") this.view.choose(null);
    else return;
    event.preventDefault();
    event.stopPropagation();
    if (by) this.draw();
  }
}
