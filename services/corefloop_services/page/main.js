// Signing in, switching between the views, and giving keys to the one on show.

import { actionFor } from "./actions.js";
import { actAs, call, signOut } from "./api.js";
import { ask, showGuide, showGuidelines } from "./dialogs.js";
import { Drafts } from "./documents/drafts.js";
import { DocumentsView } from "./documents/view.js";
import { Overview } from "./lead/overview.js";
import { Memory } from "./memory.js";
import { PartiesView } from "./parties.js";
import { QuestionView } from "./question.js";

const find = (selector) => document.querySelector(selector);
const browser = new Memory();

const status = await call("GET", "status").catch((error) => {
  Object.assign(find("#connection"), { hidden: false, textContent: error.message });
  return new Promise(() => {}); // There is nothing to show until the page is reloaded.
});
if (!status.annotator && !browser.get("name"))
  browser.set("name", await ask("Your answers are recorded under this name.", "Name"));
const annotator = status.annotator ?? browser.get("name");
actAs(annotator);
const memory = new Memory(status.workspace, annotator);
const setting = {
  annotator,
  memory,
  drafts: new Drafts(memory),
  protocol: status.protocol,
  mayLead: status.may_lead,
  entityTypes: status.entity_types,
};
const views = {
  documents: new DocumentsView(find("#documents"), setting),
  question: new QuestionView(find("#question"), setting),
  search: new PartiesView(find("#search"), setting),
  overview: new Overview(find("#overview"), setting),
};
const home = status.query === "passage" ? "documents" : "question";
const bookmarks = { "#passages": "#documents", "#review": "#documents" };
const chosen = () =>
  Object.keys(views).find((name) => (bookmarks[location.hash] ?? location.hash) === `#${name}`) ??
  home;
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
  await showGuide(chosen() === "question");
  view?.stopwatch?.start();
  find("main").focus();
}

async function guidelines() {
  const { text } = await call("GET", "guidelines").catch((error) => ({ text: `${error.cause}` }));
  await showGuidelines(text);
}

function pressed(event) {
  const isTyping =
    event.target.matches("input:not([type=checkbox]), select") || find("dialog[open]");
  const isPressingButton =
    event.target.matches("button, a, input") && ["Enter", " "].includes(event.key);
  if (event.key === "Escape" && event.target.matches("main input, main select"))
    find("main").focus();
  if (isTyping || isPressingButton || event.altKey) return;
  const everywhere = [
    ...Object.keys(views).map((name) => ({
      key: find(`nav [href="#${name}"] kbd`).textContent,
      run: () => (location.hash = name),
    })),
    { key: "?", run: guide },
    { key: "I", run: guidelines },
  ];
  const action = actionFor(event, [...view.actions(), ...everywhere]);
  if (action || (!event.ctrlKey && !event.metaKey && view.arrow(event))) event.preventDefault();
  action?.run();
}

find("#who").textContent = annotator;
Object.assign(find("#sign-out"), { hidden: false, onclick: signOut });
find("#help").onclick = guide;
find("#guidelines").onclick = guidelines;
find("#excluded").hidden = !status.excluded.includes(annotator);
if (!browser.get("guided")) await guide();
browser.set("guided", true);
addEventListener("keydown", pressed);
addEventListener("hashchange", route);
route();
