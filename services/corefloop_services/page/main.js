// Signing in, switching between the views, and giving keys to the one on show.

import { actionFor } from "./actions.js";
import { askForToken, call } from "./api.js";
import { ask, showGuide } from "./dialogs.js";
import { Memory } from "./memory.js";
import { Overview } from "./overview.js";
import { PassageView } from "./passages.js";
import { QuestionView } from "./question.js";
import { ReviewView } from "./review.js";

const find = (selector) => document.querySelector(selector);
const browser = new Memory();
const askForName = async () =>
  browser.set("name", await ask("Your answers are recorded under this name.", "Name"));

const status = await call("GET", "status");
if (!status.annotator && !browser.get("name")) await askForName();
const annotator = status.annotator ?? browser.get("name");
const setting = {
  annotator,
  memory: new Memory(status.workspace, annotator),
  protocol: status.protocol,
};
const views = {
  question: new QuestionView(find("#question"), setting),
  review: new ReviewView(find("#review"), setting),
  overview: new Overview(find("#overview")),
  passages: new PassageView(find("#passages"), setting),
};
const home = status.query === "passage" ? "passages" : "question";
const chosen = () => Object.keys(views).find((name) => location.hash === `#${name}`) ?? home;
let view = null;

function route() {
  const name = chosen();
  view?.leave();
  view = views[name];
  for (const other of Object.values(views)) other.element.hidden = other !== view;
  for (const link of document.querySelector("nav").querySelectorAll("a"))
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  find("main").focus();
  view.enter();
}

async function guide() {
  view?.stopwatch?.pause();
  await showGuide(["passages", "review"].includes(chosen()) ? "#passage-guide" : "#guide");
  view?.stopwatch?.start();
  find("main").focus();
}

function pressed(event) {
  const isTyping = event.target.matches("input, select") || find("dialog[open]");
  const isPressingButton = event.target.matches("button, a") && ["Enter", " "].includes(event.key);
  if (event.key === "Escape" && event.target.matches("main input, main select"))
    find("main").focus();
  if (isTyping || isPressingButton || event.ctrlKey || event.metaKey || event.altKey) return;
  const everywhere = [
    ...Object.keys(views).map((name, n) => ({
      key: `${n + 1}`,
      run: () => (location.hash = name),
    })),
    { key: "?", run: guide },
  ];
  const action = actionFor(event, [...view.actions(), ...everywhere]);
  if (action || view.arrow(event)) event.preventDefault();
  action?.run();
}

find("#who").textContent = annotator;
find("#who").onclick = async () => {
  await (status.annotator
    ? askForToken("Enter the token of the annotator who takes over.")
    : askForName());
  location.reload();
};
find("#help").onclick = guide;
if (!browser.get("guided")) await guide();
browser.set("guided", true);
addEventListener("keydown", pressed);
addEventListener("hashchange", route);
route();
