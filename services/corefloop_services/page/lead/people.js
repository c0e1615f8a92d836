// Each person's work, how far each two agree, and excluding someone.

/** @import { Overview } from "./overview.js" */
import { call } from "../api.js";
import { askFor, chosen } from "../dialogs.js";
import { counted, fill, h } from "../dom.js";
import { card, link, table } from "./parts.js";
import { figure, percent, when } from "./wording.js";

const MOST_ANSWERS = 500;
const MOST_CHANGES = 20;

export class People {
  element = h("div.cards", { hidden: true });

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
  }

  fetch() {
    return Promise.all([call("GET", "annotators"), call("GET", `history?limit=${MOST_CHANGES}`)]);
  }

  actions() {
    return [];
  }

  draw([{ annotators, pairs }, { changes }]) {
    fill(
      this.element,
      card(
        "whole",
        "Work",
        this.#work(annotators),
        h(
          "p.hint",
          {},
          "Changes are what someone marked, moved or removed themselves, for each 100 mentions read. A figure far from the others' is worth a look: click a name to see the work.",
        ),
      ),
      card(
        "whole",
        "Agreement",
        pairs.length
          ? agreement(pairs)
          : h(
              "p.soft",
              {},
              "Nothing has gone to two people yet. The workspace's setting “overlap” sends a share to a second annotator.",
            ),
        h(
          "p.hint",
          {},
          "It is of first answers, given without sight of each other. Settling does not change it. A language model is the exception: people saw its labels, and checked the doubtful ones first.",
        ),
      ),
      changes.length > 0 &&
        card(
          "whole",
          "The lead's latest changes",
          changes.map(({ time, by, what }) =>
            h("p", {}, h("small", {}, `${when(time)}: `), `${by} ${what}.`),
          ),
        ),
    );
  }

  #work(annotators) {
    const standing = ({ excluded, excluded_answers: count, excluded_since: since }) =>
      excluded && `${counted(count, "answer")} excluded${since ? `, since ${when(since)}` : ""}`;
    const toggle = (one) =>
      h(
        "button",
        {
          onclick: () =>
            this.overview.act(() => (one.excluded ? this.#include(one) : this.#exclude(one))),
        },
        one.excluded ? "Include" : "Exclude…",
      );
    return table(
      [
        [
          "Name",
          (one) => [link(one.name, () => this.#list(one)), one.role && one.role !== "annotator" && ` (${one.role})`],
          "name",
        ],
        ["Passages", (one) => figure(one.passages, 0), "number"],
        ["Questions", (one) => figure(one.questions, 0), "number"],
        ["Mentions", (one) => figure(one.mentions, 0), "number"],
        ["Hours", (one) => figure(one.hours, 2), "number"],
        ["Changes", (one) => figure(one.changes), "number"],
        ["Last active", (one) => when(one.last_active)],
        ["", standing],
        ["", toggle],
      ],
      annotators,
      (one) => one.excluded,
    );
  }

  async #exclude({ name }) {
    const hint =
      "Their answers leave the labels, the exports and the next model, and they are given no more work. You can undo this. Leave the time empty for all of their work.";
    const since = await askFor(
      `Exclude the work of ${name}?`,
      hint,
      "Since",
      { type: "datetime-local" },
      "Exclude",
    );
    if (since === null) return "";
    const body = { name, excluded: true, since: since ? new Date(since).toISOString() : null };
    const { answers } = await this.overview.direct("PATCH", "annotators", body);
    return `Excluded ${counted(answers, "answer")} of ${name}. The next retraining goes without them.`;
  }

  async #include({ name }) {
    const { answers } = await this.overview.direct("PATCH", "annotators", {
      name,
      excluded: false,
    });
    return `Put back ${counted(answers, "answer")} of ${name}.`;
  }

  async #list({ name }) {
    const { answers } = await call(
      "GET",
      `answers?annotator=${encodeURIComponent(name)}&limit=${MOST_ANSWERS}`,
    );
    const options = answers.map((answer) => ({
      label: answer.document_id,
      note: described(answer),
      value: answer,
    }));
    const answer = await chosen(`The latest work of ${name}`, async (search) => ({
      options: options.filter(({ label }) => label.toLowerCase().includes(search.toLowerCase())),
    }));
    if (answer)
      this.overview.showText(
        answer.document_id,
        answer.is_reading || answer.model_labelled ? undefined : answer.place,
        answer.place?.[0] ?? 0,
      );
  }
}

function described({
  kind,
  model_labelled,
  is_reading,
  settles,
  mentions,
  seconds,
  time,
  withdrawn,
  withdrawn_by,
  excluded,
}) {
  const what =
    kind === "pair"
      ? "a question"
      : settles
        ? "a settlement"
        : is_reading
          ? "a passage"
          : "changes";
  return [
    model_labelled ? "a model-labelled passage" : what,
    !settles && counted(mentions, "mention"),
    seconds && `${figure(seconds, 0)} s`,
    when(time),
    withdrawn ? `withdrawn${withdrawn_by ? ` by ${withdrawn_by}` : ""}` : excluded && "excluded",
  ]
    .filter(Boolean)
    .join(", ");
}

function agreement(pairs) {
  return table(
    [
      ["People", ({ annotators }) => annotators.join(" and "), "name"],
      ["Passages", ({ agreement }) => agreement.passages, "number"],
      ["Mention F1", ({ agreement }) => figure(agreement.mention_f1), "number"],
      ["Link F1 (CoNLL)", ({ agreement }) => figure(agreement.link_f1), "number"],
      ["Questions", ({ agreement }) => agreement.verdicts.questions, "number"],
      ["Same verdict", ({ agreement }) => percent(agreement.verdicts.observed), "number"],
    ],
    pairs,
  );
}
