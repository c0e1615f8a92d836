// The overview: progress, the model, agreement, contradictions, timing, retraining and export.

import { call, Refused, request } from "./api.js";
import { chart } from "./chart.js";
import { dispute } from "./dispute.js";
import { counted, fill, h, notice } from "./dom.js";

const REFRESH_MILLISECONDS = 3000;
const FORMATS = {
  jsonl: "JSON lines",
  conll: "CoNLL-2012",
  conllu: "CoNLL-U",
  tsv: "WebAnno TSV",
  csv: "CSV of mentions",
  html: "HTML",
};
const TIMES = {
  question: ["First question", 20.66],
  follow_up: ["Follow-up", 12.61],
  mention: ["Each mention, of several", 16.57],
  passage_mention: ["Each mention, in a passage", "–"],
};

export class Overview {
  #format = h(
    "select",
    { ariaLabel: "Format" },
    Object.entries(FORMATS).map(([value, name]) => h("option", { value }, name)),
  );
  #timer = null;
  #shown = null;
  notice = null;

  constructor(element, { annotator }) {
    this.annotator = annotator;
    this.element = element;
  }

  async enter() {
    this.leave();
    const replies = await Promise.all([call("GET", "status"), call("GET", "contradictions")]).catch(
      (error) =>
        fill(this.element, h("div.cards", {}, h("div.card.whole", {}, notice(error.message)))),
    );
    if (!replies) return (this.#shown = null);
    const [status, { contradictions }] = replies;
    this.status = status;
    const content = JSON.stringify([status, contradictions, this.notice]);
    if (content !== this.#shown)
      fill(this.element, h("div.cards", {}, this.#cards(status, contradictions)));
    this.#shown = content;
    this.leave();
    if (!this.element.hidden) this.#timer = setTimeout(() => this.enter(), REFRESH_MILLISECONDS);
  }

  leave() {
    clearTimeout(this.#timer);
  }

  arrow() {
    return false;
  }

  actions() {
    return [
      {
        key: "R",
        enabled: this.status?.retraining === "idle",
        run: () => this.#do(() => call("POST", "retrain")),
      },
      { key: "E", run: () => this.#do(() => this.#export()) },
    ];
  }

  async #do(work) {
    this.notice = null;
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.notice = error.message;
    }
    await this.enter();
  }

  /** @param {Dispute} dispute */
  #settle({ answer_id, mention }, keep) {
    const body = { keep, mention, annotator: this.annotator };
    return this.#do(() =>
      call("POST", `contradictions/${answer_id}?clusters=none`, body).catch((error) => {
        throw error.status === 409 ? new Refused("Someone has settled that already.") : error;
      }),
    );
  }

  async #export() {
    const format = /** @type {HTMLSelectElement} */ (this.#format).value;
    const href = URL.createObjectURL(
      await (await request("GET", `export?format=${format}`)).blob(),
    );
    h("a", { href, download: `labelled.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  #cards(status, contradictions) {
    const { answers, questions_left, model, agreement } = status;
    const disputes = contradictions.flatMap((one) => one.disputes.map((d) => [one.document_id, d]));
    const problems = [this.notice, ...Object.values(status.problems)].filter(Boolean);
    const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);
    return [
      problems.length > 0 && h("div.card.whole", {}, problems.map(notice)),
      tile(
        "Answers",
        answers.toLocaleString("en"),
        ...(status.query === "passage"
          ? [
              h("progress", { value: status.reviewed_tokens, max: status.pool_tokens || 1 }),
              `${status.reviewed_tokens.toLocaleString("en")} of ${counted(status.pool_tokens, "token")} reviewed`,
            ]
          : [
              h("progress", { value: answers, max: answers + questions_left || 1 }),
              `up to ${counted(questions_left, "question")} left`,
            ]),
      ),
      tile(
        "Documents begun",
        status.documents_begun,
        `of ${counted(status.pool_documents, "document")} in the pool`,
      ),
      tile(
        "Model in use",
        model ? `${model.name} v${model.version}` : "–",
        status.dev_f1 === null
          ? model && "not scored yet"
          : `F1 ${status.dev_f1.toFixed(1)} on ${status.measured_on}`,
      ),
      tile(
        "Agreement",
        percent(agreement.observed),
        agreement.questions
          ? `on ${counted(agreement.questions, "question")} asked twice${agreement.pi === null ? "" : `; Scott's π ${agreement.pi.toFixed(2)}`}`
          : "No question has been put to two people.",
      ),
      h(
        "div.card.half",
        {},
        h("h3", {}, "Dev F1 by session"),
        chart(status.sessions, model?.version),
      ),
      h(
        "div.card.half",
        {},
        this.#tools(status),
        h("h3", {}, "Seconds, without idle time"),
        times(status.times),
      ),
      h(
        "div.card.whole",
        {},
        h("h3", {}, counted(disputes.length, "mention in dispute", "mentions in dispute")),
        disputes.length
          ? disputes.map(([id, one]) => dispute(id, one, (keep) => this.#settle(one, keep)))
          : h("p.soft", {}, "All answers agree with each other."),
      ),
    ];
  }

  #tools({ retraining, mlflow }) {
    const [retrain, download] = this.actions();
    const remark = {
      running: "Training. A model that is no worse is then taken up.",
      unavailable: "Retraining from this page is not set up. Ask whoever runs the service.",
    }[retraining];
    return [
      h("h3", {}, "Model and labels"),
      h(
        "div.row",
        {},
        h(
          "button.primary",
          { onclick: retrain.run, disabled: !retrain.enabled },
          "Retrain",
          h("kbd", {}, retrain.key),
        ),
        this.#format,
        h("button", { onclick: download.run }, "Export", h("kbd", {}, download.key)),
        mlflow && h("a", { href: mlflow, target: "_blank", rel: "noreferrer" }, "Open MLflow"),
      ),
      remark && h("p.hint", {}, remark),
    ];
  }
}

function tile(heading, figure, ...notes) {
  return h(
    "div.card",
    {},
    h("h3", {}, heading),
    h("span.figure", {}, figure),
    h("small", {}, notes),
  );
}

function times(measured) {
  const rows = Object.entries(TIMES).map(([name, [label, paper]]) => {
    const own = measured[name];
    return [
      label,
      own?.mean.toFixed(1) ?? "–",
      own?.median.toFixed(1) ?? "–",
      own?.answers ?? 0,
      paper,
    ];
  });
  const line = (cell) => (values) =>
    h(
      "tr",
      {},
      values.map((value) => h(cell, {}, value)),
    );
  return h(
    "table",
    {},
    line("th")(["", "Mean", "Median", "Answers", "The paper's mean"]),
    rows.map(line("td")),
  );
}
