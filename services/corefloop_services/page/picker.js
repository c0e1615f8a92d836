// Choosing a document, and a passage of it, to review.

import { call } from "./api.js";
import { counted, fill, h } from "./dom.js";
import { within } from "./text.js";

const PASSAGE = 500; // Tokens, rounded up to a whole block.

export class Picker {
  /** @type {HTMLSelectElement} */
  documents;
  /** @type {HTMLSelectElement} */
  passages;

  constructor(element, onChoose) {
    this.search = element.querySelector("input");
    [this.documents, this.passages] = element.querySelectorAll("select");
    const choose = (passage) => {
      document.querySelector("main").focus();
      onChoose(this.documents.value, passage);
    };
    this.search.oninput = () => this.list(this.id);
    this.documents.onchange = () => choose(null);
    this.passages.onchange = () => choose(JSON.parse(this.passages.value));
  }

  set disabled(disabled) {
    this.documents.disabled = this.passages.disabled = disabled;
  }

  focus() {
    this.documents.focus();
  }

  /** List what matches the search, and `chosen` in any case. Gives the id that is then selected. */
  async list(chosen) {
    const search = this.search.value;
    const { documents, total } = await call(
      "GET",
      `documents?search=${encodeURIComponent(search)}&limit=200`,
    );
    if (search !== this.search.value) return chosen;
    const options = documents.map((entry) => h("option", { value: entry.id }, describe(entry)));
    if (chosen !== undefined && !documents.some(({ id }) => id === chosen))
      options.unshift(h("option", { value: chosen }, chosen));
    const more = total - documents.length;
    fill(
      this.documents,
      options,
      more > 0 && h("option", { disabled: true }, `${more} more: search for them`),
    );
    return (this.documents.value = chosen ?? documents[0]?.id);
  }

  showPassages(text, chosen, reviewed) {
    this.id = text.id;
    const parts = [];
    for (const [first, end] of text.blocks) {
      const last = parts.at(-1);
      if (last && last[1] - last[0] < PASSAGE) last[1] = end;
      else parts.push([first, end]);
    }
    const option = (span, name) => {
      const isDone = reviewed.some((passage) => within(span, passage));
      return h("option", { value: JSON.stringify(span) }, isDone ? `✓ ${name}` : name);
    };
    const passages =
      parts.length > 1
        ? parts.map((span, n) => option(span, `Passage ${n + 1} of ${parts.length}`))
        : [];
    fill(this.passages, option([0, text.length], "Whole document"), passages);
    this.passages.value = JSON.stringify(chosen);
  }
}

function describe({ id, tokens, reviewed_tokens, held_out }) {
  const share = reviewed_tokens
    ? `, ${Math.floor((100 * reviewed_tokens) / tokens)}% reviewed`
    : "";
  return `${id} (${counted(tokens, "token")}${share}${held_out ? ", dev" : ""})`;
}
