// Downloading the labels, or every decision.

import { button } from "../actions.js";
import { request } from "../api.js";
import { counted, h } from "../dom.js";
import { card, download, input, select } from "./parts.js";

const FORMATS = {
  jsonl: "JSON lines",
  conll: "CoNLL-2012",
  conllu: "CoNLL-U",
  tsv: "WebAnno TSV",
  csv: "CSV of mentions",
  html: "HTML",
  answers: "CSV of every decision",
};
const SPLITS = { "": "All documents", train: "Training documents", dev: "Dev documents" };

export class Exporting {
  #limits = {
    split: select("Documents", SPLITS),
    guesses: input({ type: "checkbox" }),
    finished: input({ type: "checkbox" }),
  };
  #format = select("Format", FORMATS, () => {
    for (const limit of Object.values(this.#limits))
      limit.disabled = this.#format.value === "answers";
  });

  /** @param {import("./overview.js").Overview} overview */
  constructor(overview) {
    const { split, guesses, finished } = this.#limits;
    this.action = { key: "E", label: "Export", run: () => overview.act(() => this.#download()) };
    this.element = card(
      "whole",
      "Take the labels away",
      h(
        "div.row",
        {},
        this.#format,
        split,
        h("label", {}, guesses, "With the model's guesses"),
        h("label", {}, finished, "Only finished documents"),
        button(this.action),
      ),
    );
  }

  async #download() {
    const [format, { split, guesses, finished }] = [this.#format.value, this.#limits];
    const isTable = format === "answers";
    const limits = `&with_guesses=${guesses.checked}&finished=${finished.checked}${split.value && `&split=${split.value}`}`;
    const response = await request("GET", `export?format=${format}${isTable ? "" : limits}`);
    const count = +response.headers.get("Export-Count");
    const notes = JSON.parse(response.headers.get("Export-Notes"));
    const empty = "The export would be empty: nothing that has been labelled fits these choices.";
    if (!count) return [empty, ...notes].join("\n");
    await download(response, isTable ? "answers.csv" : `labelled.${format}`);
    return [`Exported ${counted(count, isTable ? "decision" : "document")}.`, ...notes].join("\n");
  }
}
