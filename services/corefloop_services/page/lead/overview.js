// The overview: its tabs, and keeping the one on show up to date.
//
// A panel has an `element`, `fetch` for its data, `draw` to show that, and its `actions`.

import { button } from "../actions.js";
import { call, Refused } from "../api.js";
import { fill, h } from "../dom.js";
import { Adjudication } from "./adjudication.js";
import { Corpus } from "./corpus.js";
import { Flags } from "./flags.js";
import { LanguageModel } from "./language_model.js";
import { People } from "./people.js";
import { Rules } from "./rules.js";
import { Summary } from "./summary.js";
import { Versions } from "./versions.js";

const REFRESH_MILLISECONDS = 3000;

export class Overview {
  #tabs = h("div.tabs");
  #notice = h("p.notice", { role: "status", hidden: true });
  #timer = null;
  #shown = null;
  #round = 0;
  #isBusy = false;
  status = null;

  /**
   * @param {HTMLElement} element
   * @param {Setting} setting
   */
  constructor(element, { annotator, memory, mayLead }) {
    this.element = element;
    this.annotator = annotator;
    this.memory = memory;
    this.mayLead = mayLead;
    const panels = [Adjudication, Flags, People, Corpus, Versions, LanguageModel, Rules];
    const leads = panels.map((Panel) => new Panel(this));
    this.panels = [new Summary(this), ...(mayLead ? leads : [])];
    this.panel = this.panels[memory.get("tab", 0)] ?? this.panels[0];
    fill(
      element,
      this.#tabs,
      this.#notice,
      this.panels.map((panel) => panel.element),
    );
  }

  async enter() {
    this.leave();
    const [round, { panel }] = [this.#round, this];
    try {
      const replies = await Promise.all([call("GET", "status"), panel.fetch()]);
      if (round !== this.#round) return;
      const content = JSON.stringify([this.panels.indexOf(panel), replies]);
      this.status = replies[0];
      if (content !== this.#shown) this.#draw(replies[1]);
      this.#shown = content;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.say(`${error.cause}`);
    }
    if (round === this.#round && !this.element.hidden)
      this.#timer = setTimeout(() => this.enter(), REFRESH_MILLISECONDS);
  }

  leave() {
    this.#round++;
    clearTimeout(this.#timer);
  }

  arrow() {
    return false;
  }

  actions() {
    return [...this.#tabActions(), ...(this.status ? this.panel.actions() : [])];
  }

  /** Do one thing at a time, say what it gives, and show the result. */
  async act(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.element.ariaBusy = "true";
    try {
      const said = await work().catch((error) => {
        if (!(error instanceof Refused)) throw error;
        return error.cause;
      });
      this.#shown = null;
      await this.enter();
      this.say(said);
    } finally {
      this.#isBusy = false;
      this.element.ariaBusy = "false";
    }
  }

  /** A call that the log is to put down to this person. */
  direct(method, path, body) {
    return call(method, `${path}?by=${encodeURIComponent(this.annotator)}`, body);
  }

  say(message) {
    Object.assign(this.#notice, { textContent: message || "", hidden: !message });
  }

  /** Open a document in the documents view, on these words if they are given. @param {Span} [span] */
  showText(id, span, token = span?.[0] ?? 0) {
    this.memory.set("place", { id, token, span, seconds: 0 });
    location.hash = "documents";
  }

  #tabActions() {
    const waiting = (count) => (count ? ` (${count})` : "");
    const labels = [
      "Progress",
      `Disputes${waiting(this.status?.disputes)}`,
      `Flags${waiting(this.status?.flags)}`,
      "People",
      "Corpus",
      "Versions",
      "Language model",
      "Rules",
    ];
    const open = (n) => {
      this.panel = this.panels[n];
      this.memory.set("tab", n);
      this.say("");
      return this.enter();
    };
    return this.mayLead
      ? labels.map((label, n) => ({ key: `${n + 1}`, label, run: () => open(n) }))
      : [];
  }

  #draw(data) {
    const tabs = this.#tabActions().map(button);
    if (this.mayLead)
      tabs.forEach((tab, n) => (tab.ariaPressed = `${this.panels[n] === this.panel}`));
    fill(this.#tabs, tabs);
    for (const panel of this.panels) panel.element.hidden = panel !== this.panel;
    this.panel.draw(data);
  }
}
