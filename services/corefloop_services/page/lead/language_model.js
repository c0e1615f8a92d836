// Having a language model label passages, and how right its labels are.

import { call } from "../api.js";
import { confirmed } from "../dialogs.js";
import { counted, fill, h } from "../dom.js";
import { card, input, table, tile } from "./parts.js";
import { figure } from "./wording.js";

const ROUTE = "language-model";

export class LanguageModel {
  #fields = {
    url: input({ type: "url", required: true, size: 24, placeholder: "http://127.0.0.1:8080/v1" }),
    model: input({ required: true, size: 12, maxLength: 100 }),
    passages: input({ type: "number", required: true, min: 1, max: 1e6, value: 20 }),
    tokens: input({ type: "number", min: 1, max: 1e10, placeholder: "no limit" }),
  };
  #submit = h("button", {}, "Start");
  #run = h("div");
  #figures = h("div.figures");

  /** @param {import("./overview.js").Overview} overview */
  constructor(overview) {
    this.overview = overview;
    const { url, model, passages, tokens } = this.#fields;
    const onsubmit = (event) => {
      event.preventDefault();
      overview.act(() => this.#start());
    };
    const form = h(
      "form.row",
      { onsubmit },
      h("label", {}, "Address", url),
      h("label", {}, "Model", model),
      h("label", {}, "Passages", passages),
      h("label", {}, "Most tokens", tokens),
      this.#submit,
    );
    const about =
      "It labels the passages that your own model is least sure of. People then get the places where the two differ, and a random sample of the rest. Any OpenAI-compatible address will do. If that needs a key, whoever runs this server must allow it.";
    this.element = h(
      "div.cards",
      { hidden: true },
      card("whole", "Have a language model label passages", h("p.hint", {}, about), form, this.#run),
      this.#figures,
    );
  }

  fetch() {
    return call("GET", ROUTE);
  }

  actions() {
    return [];
  }

  draw({ run, models, accuracy }) {
    this.#submit.toggleAttribute("disabled", Boolean(run?.progress.is_running));
    fill(this.#run, run && this.#progress(run));
    /** @type {[string, (one: any) => string, string][]} */
    const columns = ["labelled", "skipped", "tokens"].map((name) => [
      name[0].toUpperCase() + name.slice(1),
      (one) => figure(one[name], 0),
      "number",
    ]);
    fill(
      this.#figures,
      accuracy.passages > 0 && tiles(accuracy),
      models.length > 0 &&
        card(
          "whole",
          "Passages, over all runs",
          table([["Model", (one) => one.name, "name"], ...columns], models),
          h("p.hint", {}, "Under People you can see how far it agrees with them, and exclude it."),
        ),
    );
  }

  #progress({ job, progress: { labelled, skipped, declined, is_running }, summary }) {
    const stop = async () => {
      await this.overview.direct("DELETE", ROUTE);
      return "It stops once the replies that are under way have been saved.";
    };
    return [
      is_running && h("progress", { max: job.passages, value: labelled + skipped + declined }),
      h("p", { role: "status" }, `${job.model} at ${job.url}: ${summary}`),
      is_running && h("button", { onclick: () => this.overview.act(stop) }, "Stop"),
    ];
  }

  async #start() {
    const { url, model, passages, tokens } = this.#fields;
    const question = `Text of your documents, your guidelines and some of your team's labels will go to ${url.value}, for up to ${counted(+passages.value, "passage")}.`;
    if (await confirmed("Send text to this address?", question, "Send"))
      await this.overview.direct("POST", ROUTE, {
        url: url.value,
        model: model.value.trim(),
        passages: +passages.value,
        tokens: +tokens.value || null,
      });
    return "";
  }
}

function tiles({ estimate, low, high, sample, sample_read: read, ...counts }) {
  const share = (value) => `${figure(100 * value)}%`;
  return [
    tile(
      "Estimated accuracy",
      estimate === null ? "–" : share(estimate),
      estimate === null
        ? "It comes once someone has read a passage of the sample."
        : `Of the mentions in these passages, with people's corrections. 95% interval: ${share(low)} to ${share(high)}.`,
    ),
    tile(
      "Model-labelled",
      counted(counts.passages, "passage"),
      `Nobody has checked ${figure(counts.unchecked, 0)} of their ${counted(counts.mentions, "mention")}.`,
    ),
    tile(
      "Differences to check",
      figure(counts.doubted_unchecked, 0),
      `The two models differ on ${counted(counts.doubted, "mention")} in all.`,
    ),
    tile("Sample read", `${read} of ${sample}`, "One passage in ten is drawn, to be read in full."),
  ];
}
