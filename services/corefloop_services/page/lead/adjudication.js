// Mentions in dispute, each settled with one key, alone or with all that are like it.

/** @import { Overview } from "./overview.js" */
import { button, DoubleTap } from "../actions.js";
import { call, Refused } from "../api.js";
import { counted, fill, h } from "../dom.js";
import { spanOf } from "../text.js";
import { Namesakes } from "./namesakes.js";
import { card, inContext, more } from "./parts.js";

const MOST = 30;
const keyOf = (dispute) =>
  `${dispute?.answer_id} ${dispute?.mention.start} ${dispute?.mention.end}`;

export class Adjudication {
  element = h("div.cards", { hidden: true });
  #data = { disputes: [], total: 0, shared: { namesakes: [], total: 0 } };
  #index = 0;
  #settlements = [];
  #reopened = null;
  #inSight = null;
  #doubleTap = new DoubleTap();

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
    this.namesakes = new Namesakes(overview, (id, says) => this.#settlements.push({ id, says }));
  }

  get #disputes() {
    return this.#data.disputes;
  }

  async fetch() {
    const [disputes, shared] = await Promise.all([
      call("GET", `disputes?limit=${MOST}`),
      this.namesakes.fetch(),
    ]);
    return { ...disputes, shared };
  }

  actions() {
    const current = this.#disputes[this.#index];
    const step = (key, label, by) => ({
      key,
      label,
      repeats: true,
      enabled: Boolean(this.#disputes[this.#index + by]),
      run: () => {
        this.#index += by;
        this.draw(this.#data);
      },
    });
    const show = () => this.overview.showText(current.document_id, spanOf(current.mention));
    return [
      step("K", "Previous", -1),
      step("J", "Next", 1),
      { key: "Enter", label: "Show in the text", enabled: Boolean(current), run: show },
      { key: "U", label: "Undo", enabled: this.#settlements.length > 0, run: () => this.#undo() },
      ...(current ? this.#sides(current) : []),
    ];
  }

  /** The current dispute stays current when others come or go. */
  draw(data) {
    const current = this.#reopened ?? keyOf(this.#disputes[this.#index]);
    this.#reopened = null;
    this.#data = data;
    const { disputes, total } = data;
    const found = disputes.findIndex((one) => keyOf(one) === current);
    this.#index = found < 0 ? Math.max(0, Math.min(this.#index, disputes.length - 1)) : found;
    fill(
      this.element,
      card(
        "whole",
        counted(total, "mention in dispute", "mentions in dispute"),
        h("div.row", {}, this.actions().slice(0, 4).map(button)),
        disputes.map((one, n) =>
          h(
            n === this.#index ? "div.dispute.current" : "div.dispute",
            {},
            inContext(this.overview, one),
            this.#sides(one).map((side) =>
              n === this.#index ? button(side) : h("button", { onclick: side.run }, side.label),
            ),
          ),
        ),
        total ? more(total - MOST) : h("p.soft", {}, "All answers agree with each other."),
      ),
      this.namesakes.card(data.shared),
    );
    if (keyOf(disputes[this.#index]) !== this.#inSight)
      this.element.querySelector(".current")?.scrollIntoView({ block: "nearest" });
    this.#inSight = keyOf(disputes[this.#index]);
  }

  /** @param {Dispute} dispute */
  #sides(dispute) {
    const one = Object.entries({ earlier: ",", later: "." }).map(([keep, key]) => ({
      key,
      label: `${dispute[keep].annotators.join(", ")}: ${dispute[keep].says}`,
      run: () => this.#settle(dispute, keep, false),
    }));
    const all = Object.entries({ earlier: "<", later: ">" }).map(([keep, key]) => ({
      key,
      label: `${dispute[keep].annotators.join(", ")}: the same for all ${dispute.alike} like it`,
      run: () => this.#settle(dispute, keep, true),
    }));
    return dispute.alike > 1 ? [...one, ...all] : one;
  }

  /** @param {Dispute} dispute */
  async #settle({ answer_id, mention, alike: count, ...sides }, keep, alike) {
    if (this.#doubleTap.isLikely) return;
    const body = { keep, mention, alike, annotator: this.overview.annotator };
    await this.overview.act(async () => {
      const { settlement_id: id } = await call(
        "POST",
        `contradictions/${answer_id}?clusters=none`,
        body,
      ).catch((error) => {
        throw error.status === 409 ? new Refused("Someone has settled that already.") : error;
      });
      const says = alike
        ? `The last ${count} mentions that you settled are in dispute again.`
        : "The last mention that you settled is in dispute again.";
      const key = keyOf({ answer_id, mention });
      this.#settlements = id ? [...this.#settlements, { id, key, says }] : [];
      const what = alike ? `, and ${count - 1} more like it` : "";
      return `Settled: “${mention.text}” ${sides[keep].says}${what}.`;
    });
    this.#doubleTap.watch();
  }

  #undo() {
    this.#doubleTap.forget();
    return this.overview.act(async () => {
      const by = encodeURIComponent(this.overview.annotator);
      await call("DELETE", `answers/${this.#settlements.at(-1).id}?clusters=none&annotator=${by}`);
      const { key = null, says } = this.#settlements.pop();
      this.#reopened = key;
      return says;
    });
  }
}
