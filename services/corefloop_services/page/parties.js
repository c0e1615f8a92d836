// Finding a company or a person in every document, and saying which of them are one.

import { call, Refused } from "./api.js";
import { chosen } from "./dialogs.js";
import { counted, fill, h, notice } from "./dom.js";
import { card, input, link } from "./lead/parts.js";
import { spanOf } from "./text.js";

const PAGE = 50; // Entities, and further mentions of one.
const HINT = "Type a name or a defined term, such as Norrel or the Supplier, and press Enter.";

export class PartiesView {
  #words = input({
    type: "search",
    maxLength: 300,
    ariaLabel: "A company or a person",
    placeholder: "A company or a person",
  });
  #results = h("div.cards");
  #offset = 0;
  #round = 0;

  /**
   * @param {HTMLElement} element
   * @param {Setting} setting
   */
  constructor(element, { annotator, memory, mayLead }) {
    this.element = element;
    this.annotator = annotator;
    this.memory = memory;
    this.mayLead = mayLead;
    this.#words.value = memory.get("find", "");
    const onsubmit = (event) => {
      event.preventDefault();
      this.#turnTo(0);
    };
    const form = h("form.row", { onsubmit }, this.#words, h("button.primary", {}, "Find"));
    fill(element, form, this.#results);
  }

  enter() {
    this.#words.select();
    this.#words.focus();
    return this.#show();
  }

  leave() {}

  arrow() {
    return false;
  }

  actions() {
    return [];
  }

  #turnTo(offset) {
    this.#offset = offset;
    this.memory.set("find", this.#words.value.trim());
    this.element.scrollTo(0, 0);
    return this.#show();
  }

  /** The service must know who asks, to keep a second opinion blind. */
  #call(method, path, query = {}, body = undefined) {
    return call(method, `${path}?${new URLSearchParams({ ...query, by: this.annotator })}`, body);
  }

  /** Make any change, and then show the results as they are now. */
  async #show(change = async () => "") {
    const [round, words] = [++this.#round, this.memory.get("find", "")];
    let said = "";
    const refused = (error) => {
      if (!(error instanceof Refused)) throw error;
      said = `${error.cause}`;
    };
    this.element.ariaBusy = "true";
    await change().then((message) => (said = message), refused);
    const page = { words, offset: this.#offset, limit: PAGE };
    const found = words && (await this.#call("GET", "find", page).catch(refused));
    const log = await this.#call("GET", "parties/decisions").catch(refused);
    if (round !== this.#round) return;
    this.element.ariaBusy = "false";
    const parties = new Map();
    for (const one of found?.entities ?? [])
      parties.set(one.party, [...(parties.get(one.party) ?? []), one]);
    const nothing = words ? `No document has an entity called “${words}”.` : HINT;
    fill(
      this.#results,
      notice(said),
      !parties.size && !said && h("p.soft", {}, nothing),
      [...parties.values()].map((entities) => this.#party(entities)),
      found?.total > PAGE && this.#pages(found.total),
      log?.decisions.length > 0 && this.#decisions(log.decisions),
    );
  }

  #party(entities) {
    const [{ name, party }] = entities;
    const documents = new Set(entities.map(({ document_id }) => document_id));
    const join = h("button", { onclick: () => this.#join(name, party) }, "Same party as…");
    const about = h("small", {}, `${counted(documents.size, "document")} · ${party}`);
    return card(
      "whole",
      "",
      h("div.row", {}, h("h2", { dir: "auto" }, name), about, this.mayLead && join),
      entities.map((entity) => this.#entity(entity, documents.size > 1)),
    );
  }

  #entity(entity, mayPart) {
    const { document_id: id, name, terms, party, mentions, contexts } = entity;
    const open = (mention) => {
      this.memory.set("place", { id, token: mention.token_start, span: spanOf(mention) });
      location.hash = "documents";
    };
    const line = ([before, after], n) => {
      const onclick = entity.in_pool ? () => open(mentions[n]) : null;
      const words = h("button.mark.entity", { onclick, disabled: !onclick }, mentions[n].text);
      return h("p.excerpt", { dir: "auto" }, `…${before}`, words, `${after}…`);
    };
    const more = async () => {
      const query = { words: party, document: id, contexts: contexts.length + PAGE };
      const { entities } = await this.#call("GET", "find", query);
      const same = entities.find((one) => one.mentions[0].start === mentions[0].start);
      if (same) element.replaceWith(this.#entity(same, mayPart));
      else this.#show();
    };
    const part = () => this.#decide("parties/part", { party, documents: [id] });
    const called = [name, ...terms.filter((term) => term !== name).map((term) => `“${term}”`)];
    const element = h(
      "div.found",
      {},
      h(
        "div.row",
        {},
        entity.in_pool ? link(id, () => open(mentions[0])) : id,
        h("b", { dir: "auto" }, called.join(" = ")),
        h("small", {}, counted(mentions.length, "mention")),
        this.mayLead && mayPart && h("button", { onclick: part }, "Another party"),
      ),
      contexts.map(line),
      mentions.length > contexts.length && link("More mentions", more),
    );
    return element;
  }

  async #join(name, party) {
    const other = await chosen(`Which party is the same as ${name}?`, async (words) => {
      const hasWords = /[\p{L}\p{N}]/u.test(words);
      const query = { words: words.slice(0, 300), contexts: 0 };
      const { entities } = hasWords ? await this.#call("GET", "find", query) : { entities: [] };
      const firsts = entities.filter((one, n) => one.party !== entities[n - 1]?.party);
      const options = firsts
        .filter((one) => one.party !== party)
        .map((one) => ({ label: one.name, note: one.document_id, value: one.party }));
      return { options };
    });
    if (other) await this.#decide("parties/join", { parties: [party, other] });
  }

  #decide(path, body) {
    return this.#show(async () => (await this.#call("POST", path, {}, body)).says);
  }

  #pages(total) {
    const turn = (label, offset) => {
      const disabled = offset < 0 || offset >= total;
      return h("button", { onclick: () => this.#turnTo(offset), disabled }, label);
    };
    const [first, end] = [this.#offset, Math.min(this.#offset + PAGE, total)];
    const place = `${first + 1} to ${end} of ${total.toLocaleString("en")}`;
    return h("div.row", {}, turn("Previous", first - PAGE), place, turn("Next", first + PAGE));
  }

  #decisions(decisions) {
    const takeBack = (id) =>
      this.#show(() => this.#call("DELETE", `parties/decisions/${id}`).then(() => "Taken back."));
    const row = ({ id, says, by, time }) =>
      h(
        "div.row",
        {},
        h("span", { dir: "auto" }, says),
        h("small", {}, `${by}, ${new Date(1000 * time).toLocaleDateString()}`),
        this.mayLead && h("button", { onclick: () => takeBack(id) }, "Take back"),
      );
    return card("whole", "Joined and parted", decisions.map(row).reverse());
  }
}
