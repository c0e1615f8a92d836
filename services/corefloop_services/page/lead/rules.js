// House rules: those in force, annotators' proposals, and the service's suggestions.

import { call } from "../api.js";
import { confirmed } from "../dialogs.js";
import { counted, fill, h } from "../dom.js";
import { askForRule, timesCorrected } from "../house_rules.js";
import { card } from "./parts.js";
import { when } from "./wording.js";

export class Rules {
  element = h("div.cards", { hidden: true });
  #suggested = { key: null, suggestions: [] };

  /** @param {import("./overview.js").Overview} overview */
  constructor(overview) {
    this.overview = overview;
  }

  /** Suggestions take long to work out, and change only with the answers or the rules. */
  async fetch() {
    const [{ rules }, { answers }] = await Promise.all([call("GET", "rules"), call("GET", "status")]);
    const key = JSON.stringify([rules, answers]);
    if (key !== this.#suggested.key)
      this.#suggested = { key, ...(await call("GET", "rules/suggestions")) };
    return { rules, suggestions: this.#suggested.suggestions };
  }

  actions() {
    return [{ key: "N", run: () => this.overview.act(() => askForRule(this.overview)) }];
  }

  draw({ rules, suggestions }) {
    const { overview } = this;
    const button = (label, work) => h("button", { onclick: () => overview.act(work) }, label);
    const row = (rule, note, ...buttons) =>
      h("div.version", {}, h("div.row", {}, h("b", {}, rule.sentence), h("small", {}, note), buttons));
    const made = (rule) => {
      const accepted = rule.changed_by === rule.author ? "" : `, accepted by ${rule.changed_by}`;
      return `Rule ${rule.id}, by ${rule.author}${accepted}, ${when(rule.changed_at)}`;
    };
    const review = (rule) => button("Review…", () => askForRule(overview, rule));
    const having = (state) => rules.filter((rule) => rule.state === state);
    const inForce = having("in force").map((rule) =>
      row(rule, made(rule), button("Take back…", () => this.#takeBack(rule))),
    );
    const proposed = having("proposed").map((rule) =>
      row(rule, made(rule), review(rule), button("Decline", () => this.#decline(rule))),
    );
    const suggested = suggestions.map((rule) =>
      row(rule, timesCorrected(rule), review(rule), button("Decline", () => this.#decline(rule))),
    );
    const none = "When people keep making one correction, its rule is offered here.";
    fill(
      this.element,
      proposed.length > 0 && card("whole", "Proposed by annotators", proposed),
      card(
        "whole",
        "House rules",
        h("p.hint", {}, "A rule decides about a wording in every document, with no retraining."),
        inForce,
        h("div.row", {}, button(["New rule…", h("kbd", {}, "N")], () => askForRule(overview))),
      ),
      card("whole", "Suggested", suggested.length ? suggested : h("p.soft", {}, none)),
    );
  }

  async #takeBack({ id, sentence }) {
    const question = `${sentence} Passages that people read under this rule, and that have its words, will be offered again.`;
    if (!(await confirmed("Take this rule back?", question, "Take it back"))) return "";
    const { passages } = await this.overview.direct("DELETE", `rules/${id}`);
    return `Rule ${id} is taken back.${passages ? ` To be read again: ${counted(passages, "passage")}.` : ""}`;
  }

  async #decline({ id, kind, wordings, sentence }) {
    if (id) await this.overview.direct("DELETE", `rules/${id}`);
    else await this.overview.direct("POST", "rules/decline", { kind, wordings });
    this.#suggested.key = null;
    return `Declined: ${sentence}`;
  }
}
