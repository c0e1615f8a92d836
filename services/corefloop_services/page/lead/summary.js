// Progress: how much is done, how good the model is, and whether to go on.

/** @import { Overview } from "./overview.js" */
import { button } from "../actions.js";
import { call } from "../api.js";
import { counted, fill, h, notice } from "../dom.js";
import { chart } from "./chart.js";
import { Exporting } from "./exporting.js";
import { card, differences, table, tile } from "./parts.js";
import { figure, percent, when } from "./wording.js";

const STEPS = [
  "Gathering the answers",
  "Checking them",
  "Saving a snapshot",
  "Training",
  "Scoring",
  "Registering",
];
const TIMES = {
  question: ["First question", 20.66],
  follow_up: ["Follow-up", 12.61],
  mention: ["Each mention, of several", 16.57],
  passage_mention: ["Each mention, in a passage", null],
};

export class Summary {
  #figures = h("div.figures");

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
    this.exporting = new Exporting(overview);
    this.element = h("div.cards", { hidden: true }, this.#figures, this.exporting.element);
  }

  fetch() {
    return call("GET", "progress");
  }

  actions() {
    const { overview } = this;
    const run = () => overview.act(async () => void (await call("POST", "retrain")));
    const enabled = overview.mayLead && ["idle", "starting"].includes(overview.status.retraining);
    return [{ key: "R", label: "Retrain", style: "primary", enabled, run }, this.exporting.action];
  }

  draw(progress) {
    const { status } = this.overview;
    const { project } = progress;
    const problems = Object.values(status.problems);
    fill(
      this.#figures,
      problems.length > 0 && card("whole", "", problems.map(notice)),
      done(status, project),
      corrections(project.corrections),
      model(status, project.learning.points),
      agreement(status.passage_agreement),
      labelRates(progress.labels),
      card("half", "Does more labelling help?", curve(status, project)),
      card(
        "half",
        "Retraining",
        this.#retraining(progress),
        h("h3", {}, "Seconds, without idle time"),
        times(status.times),
      ),
    );
  }

  #retraining(progress) {
    const { activity } = progress;
    const last = progress.project.last_session;
    const { status, mayLead } = this.overview;
    const mlflow = (place, label) =>
      status.mlflow &&
      h("a", { href: status.mlflow + place, target: "_blank", rel: "noreferrer" }, label);
    const isRunning = activity || status.retraining === "running";
    const hint = mayLead ? retrainingHint(status, progress) : "Only a lead can retrain.";
    return [
      h("div.row", {}, button(this.actions()[0]), mlflow("", "Open MLflow")),
      isRunning && h("div.activity", {}, activity ? step(activity) : h("p", {}, "Starting…")),
      hint && h("p.hint", {}, hint),
      last?.outcome &&
        h(
          "p.outcome",
          {},
          h("small", {}, `${when(last.ended)}: `),
          [last.outcome, ...last.left_out, ""].join(" "),
          mlflow(`/#/${last.mlflow_run}`, "Its run in MLflow"),
        ),
      last && [differences(last.differences), h("p.verdict", {}, usedNow(last, status, mayLead))],
    ];
  }
}

function retrainingHint({ retraining }, { waits_for_start, found_nothing_new }) {
  if (retraining === "starting")
    return waits_for_start
      ? "corefloop is still starting. The retraining will begin as soon as it is ready."
      : "corefloop is still starting. If you press Retrain now, it will begin as soon as it can.";
  if (retraining === "unavailable")
    return "Retraining from this page is not set up. Ask whoever runs the service.";
  return found_nothing_new && "Nothing had changed since the last session, so nothing was trained.";
}

function usedNow({ version, version_in_use: inUse }, { model }, mayLead) {
  if (model && model.name !== "live")
    return `Version ${version} is not in use here: this service serves ${model.name}.`;
  if (!inUse) return "MLflow does not say which version is in use. Ask whoever runs the service.";
  if (version === inUse) return `Version ${version} is in use.`;
  const choice = mayLead ? " You can choose it under Versions." : "";
  return `Version ${version} is not in use; version ${inUse} is.${choice}`;
}

function step({ number, doing, done, total }) {
  const within = total
    ? ` (${doing.split(", ").at(-1)} ${done} of ${/epoch$/.test(doing) ? "at most " : ""}${total})`
    : "";
  return [
    h("p", {}, `Step ${number} of ${STEPS.length}: ${STEPS[number - 1]}${within}`),
    h("progress", { value: number - 1 + (total && done / total), max: STEPS.length }),
  ];
}

function done(status, { finished, documents }) {
  const { answers, reviewed_tokens: read, pool_tokens, questions_left } = status;
  const byPassage = status.query === "passage";
  return tile(
    "Documents finished",
    `${figure(finished, 0)} of ${figure(documents, 0)}`,
    h(
      "progress",
      byPassage
        ? { value: read, max: pool_tokens || 1 }
        : { value: answers, max: answers + questions_left || 1 },
    ),
    `${counted(answers, "answer")}; `,
    byPassage
      ? `${figure(read, 0)} of ${counted(pool_tokens, "token")} read`
      : `up to ${counted(questions_left, "question")} left`,
  );
}

function corrections([latest, previous]) {
  return tile(
    "Corrections",
    figure(latest?.per_100_mentions, 0),
    latest
      ? `for each 100 mentions in the last ${counted(latest.passages, "passage")}, before the model learnt them`
      : "No passage has been read yet.",
    previous && `; ${figure(previous.per_100_mentions, 0)} in the ${previous.passages} before`,
  );
}

function model({ model, dev_f1, is_own_dev, measured_on }, points) {
  const point = model?.name === "live" && points.find(({ version }) => version === model.version);
  const score = point
    ? `F1 ${figure(point.f1)}${point.high ? ` (${figure(point.low)} to ${figure(point.high)})` : ""} on your dev set`
    : is_own_dev
      ? `F1 ${figure(dev_f1)} on ${measured_on}`
      : "no score on a dev set yet";
  return tile("Model in use", model ? `${model.name} v${model.version}` : "–", model && score);
}

function agreement({ passages, link_f1, mention_f1, verdicts: { questions, observed, pi } }) {
  const onVerdicts = `on ${counted(questions, "question")} asked twice${pi === null ? "" : `; Scott's π ${pi.toFixed(2)}`}`;
  if (!passages)
    return tile(
      "Agreement",
      percent(observed),
      questions ? onVerdicts : "Nothing has gone to two people.",
    );
  return tile(
    "Agreement",
    figure(link_f1),
    `F1 on links, and ${figure(mention_f1)} on mentions, in ${counted(passages, "passage")} read twice`,
    questions > 0 && `; ${percent(observed)} ${onVerdicts}`,
  );
}

function labelRates(rates) {
  const { actions, action_labels, rule_labels, labels_per_action, labels_per_query } = rates;
  const part = (heading, value, note) =>
    h("div", {}, h("h3", {}, heading), h("span.figure", {}, value), h("small", {}, note));
  return h(
    "div.card.whole.rates",
    {},
    part(
      "Labels for each action",
      figure(labels_per_action),
      actions
        ? `${counted(action_labels, "mention")} marked or accepted, in ${counted(actions, "key press, click or drag", "key presses, clicks and drags")}`
        : "Actions are counted in the Documents view.",
    ),
    part(
      "Labels per query",
      figure(labels_per_query),
      `for each answer or save; the paper's best protocol gives ${rates.papers_labels_per_query}`,
    ),
    part(
      "Labels from house rules",
      figure(rule_labels, 0),
      "uses that rules decide in the same documents, counted apart",
    ),
  );
}

function curve({ model, sessions }, { learning, dev_set }) {
  const inUse = (name, version) => model?.name === name && model.version === version;
  const own = learning.points.map((point) => ({
    ...point,
    x: point.hours,
    tick: figure(point.hours, point.hours < 1 ? 2 : 1),
    title: `Version ${point.version}: ${figure(point.f1)} after ${figure(point.hours)} hours`,
    isInUse: inUse("live", point.version),
  }));
  const simulated = (model?.name === "live" || sessions.length < 2 ? [] : sessions).map(
    (session, n) => ({
      x: n,
      f1: session.dev_f1,
      tick: session.name.replace("session ", ""),
      title: `Version ${session.model_version}: ${figure(session.dev_f1)}`,
      isInUse: inUse(model.name, session.model_version),
    }),
  );
  return [
    h("p.verdict", {}, learning.verdict),
    own.length > 0 &&
      chart(own, "F1 by hours spent, with 95% intervals. The filled point is the model in use."),
    h("p.hint", {}, dev_set.advice),
    simulated.length > 0 &&
      chart(simulated, `The simulated run's F1 by session, on ${sessions.at(-1).measured_on}.`),
  ];
}

function times(measured) {
  return table(
    [
      ["", (name) => TIMES[name][0]],
      ["Mean", (name) => figure(measured[name]?.mean), "number"],
      ["Median", (name) => figure(measured[name]?.median), "number"],
      ["Answers", (name) => measured[name]?.answers ?? 0, "number"],
      ["The paper's mean", (name) => figure(TIMES[name][1], 2), "number"],
    ],
    Object.keys(TIMES),
  );
}
