// The documents: how far each has come, and the lead's say over them.

/** @import { Overview } from "./overview.js" */
import { call } from "../api.js";
import { askFor, chosen, confirmed } from "../dialogs.js";
import { counted, fill, h } from "../dom.js";
import { card, input, link, select, table } from "./parts.js";
import { chooseFiles, upload } from "./uploading.js";
import { figure, HOLDING_OUT } from "./wording.js";

const PAGE = 50;
const SHOWN = {
  all: "All",
  unfinished: "Unfinished",
  finished: "Finished",
  prioritised: "To finish first",
  dev: "Dev set",
  removed: "Removed",
};
const STATES = {
  finished: "finished",
  prioritised: "to finish first",
  held_out: "held out",
  removed: "removed",
};

export class Corpus {
  #search = input({
    type: "search",
    placeholder: "Search by id or party",
    ariaLabel: "Search documents",
    oninput: () => this.#turnTo(0),
  });
  #show = select("Show", SHOWN, () => this.#turnTo(0));
  #order = h("div");
  #tools = h("div.row");
  #list = h("div");
  #offset = 0;
  #chosen = new Set(); // Ids, on the page that is shown.
  #documents = [];

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
    const add = h("button.primary", { onclick: () => this.#upload() }, "Add documents…");
    this.element = h(
      "div.cards",
      { hidden: true },
      card("whole", "What annotators are asked", this.#order),
      card("whole", "", h("div.row", {}, add, this.#search, this.#show), this.#tools, this.#list),
    );
  }

  fetch() {
    const query = `search=${encodeURIComponent(this.#search.value)}&show=${this.#show.value}`;
    return Promise.all([
      call("GET", `documents?${query}&offset=${this.#offset}&limit=${PAGE}`),
      call("GET", "progress"),
    ]);
  }

  actions() {
    return [];
  }

  draw([{ documents, total }, { project }]) {
    if (this.#offset && !documents.length) return this.#turnTo(0);
    this.#documents = documents;
    const turn = (label, by) =>
      h(
        "button",
        {
          onclick: () => this.#turnTo(this.#offset + by),
          disabled: this.#offset + by < 0 || this.#offset + by >= total,
        },
        label,
      );
    fill(
      this.#order,
      h(
        "p",
        {},
        project.prioritised
          ? `${counted(project.prioritised, "document")} will be finished first. After that, the model asks what teaches it most.`
          : "The model asks what teaches it most. To have some documents finished first, tick them below.",
      ),
      h("p.hint", {}, project.dev_set.advice),
    );
    fill(
      this.#list,
      total ? this.#table() : h("p.soft", {}, "No document is found."),
      total > PAGE &&
        h(
          "div.row",
          {},
          turn("Previous", -PAGE),
          `${this.#offset + 1} to ${this.#offset + documents.length} of ${figure(total, 0)}`,
          turn("Next", PAGE),
        ),
    );
    this.#drawTools();
  }

  #turnTo(offset) {
    this.#offset = offset;
    this.#chosen.clear();
    this.overview.enter();
  }

  #table() {
    const boxes = new Map(
      this.#documents.map(({ id }) => [
        id,
        input({
          type: "checkbox",
          ariaLabel: id,
          checked: this.#chosen.has(id),
          onchange: ({ target }) => tick([id], target.checked),
        }),
      ]),
    );
    const tick = (ids, checked) => {
      for (const id of ids) {
        boxes.get(id).checked = checked;
        this.#chosen[checked ? "add" : "delete"](id);
      }
      this.#drawTools();
    };
    const all = input({
      type: "checkbox",
      ariaLabel: "All shown",
      onchange: ({ target }) => tick(boxes.keys(), target.checked),
    });
    const state = (one) => [
      one.role !== "pool" && `labelled, for ${one.role}`,
      ...Object.keys(STATES).map((name) => one[name] && STATES[name]),
    ];
    return table(
      [
        [all, ({ id }) => boxes.get(id)],
        [
          "Document",
          ({ id, role }) => (role === "pool" ? link(id, () => this.overview.showText(id)) : id),
          "name",
        ],
        ["Tokens", ({ tokens }) => figure(tokens, 0), "number"],
        [
          "Done",
          ({ done }) => [h("progress", { value: done, max: 1 }), `${Math.floor(100 * done)}%`],
        ],
        ["Questions", ({ questions }) => questions || "", "number"],
        ["By", ({ annotators }) => annotators.join(", ")],
        ["Assigned to", ({ assigned_to }) => assigned_to.join(", ")],
        ["State", (one) => state(one).filter(Boolean).join(", ")],
      ],
      this.#documents,
      (one) => one.removed,
    );
  }

  /** A button undoes its change if all of the ticked documents have it. */
  #drawTools() {
    const ticked = this.#documents.filter(({ id }) => this.#chosen.has(id));
    const ids = ticked.map(({ id }) => id);
    const tool = (label, onclick, disabled = !ids.length) =>
      h("button", { onclick, disabled }, label);
    const toggle = (field, on, off) => {
      const value = !ids.length || !ticked.every((one) => one[field]);
      return tool(value ? on : off, () =>
        this.overview.act(() => this.#change(ids, { [field]: value })),
      );
    };
    fill(
      this.#tools,
      toggle("prioritised", "Finish these first", "Ask what teaches most"),
      tool("Assign…", () => this.overview.act(() => this.#assign(ids))),
      toggle("held_out", "Hold out", "Stop holding out"),
      tool("Replace…", () => this.#upload(ids[0]), ids.length !== 1),
      toggle("removed", "Remove", "Restore"),
      tool("Erase…", () => this.overview.act(() => this.#erase(ids[0])), ids.length !== 1),
    );
  }

  async #change(ids, change) {
    const these = counted(ids.length, "document");
    if (change.held_out && !(await confirmed(`Hold out ${these}?`, HOLDING_OUT, "Hold out")))
      return "";
    await this.overview.direct("PATCH", "documents", { ids, ...change });
    this.#chosen.clear();
    return change.removed
      ? `Removed ${these}. Restore brings back the text and its answers, and Erase destroys them.`
      : `Changed ${these}.`;
  }

  async #erase(id) {
    const { notes } = await this.overview.direct("POST", "erase", { id });
    const field = { required: true, pattern: " *[Ee][Rr][Aa][Ss][Ee] *", autocomplete: "off" };
    if (!(await askFor("Erase for good?", notes.join(" "), "Type “erase”", field, "Erase")))
      return "";
    this.overview.say(`Erasing ${id}…`);
    const done = await this.overview.direct("POST", "erase", { id, confirm: id });
    this.#chosen.clear();
    return done.notes.join("\n");
  }

  async #assign(ids) {
    const { annotators } = await call("GET", "annotators");
    const options = [
      ...annotators
        .filter(({ excluded }) => !excluded)
        .map(({ name }) => ({ label: name, note: "", value: [name] })),
      { label: "Everyone", note: "no assignment", value: [] },
    ];
    const assigned_to = await chosen("Assign to", async (search) => ({
      options: options.filter(({ label }) => label.toLowerCase().includes(search.toLowerCase())),
    }));
    return assigned_to ? this.#change(ids, { assigned_to }) : "";
  }

  async #upload(replaces = null) {
    const files = await chooseFiles(replaces === null);
    if (!files.length) return;
    this.overview.say(`Reading ${counted(files.length, "file")}…`);
    await this.overview.act(() => upload(this.overview, files, replaces));
    this.#turnTo(this.#offset);
  }
}
