// Takes every passage that the service has, corrects it to the gold, and saves it.
// Reads {url, annotator, gold, former} as JSON, and writes each document's actions.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Labels, Saved } from "../../services/corefloop_services/page/documents/labels.js";
import { decisionsOf } from "../../services/corefloop_services/page/documents/save_body.js";
import { same, spanOf, Text } from "../../services/corefloop_services/page/text.js";
import { EntityPage, spansOf } from "./entity_page.js";
import { Annotator } from "./plan.js";

const { url, annotator, gold, former } = JSON.parse(readFileSync(0, "utf8"));

async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  const sent = body && { method: "POST", headers, body: JSON.stringify({ ...body, annotator }) };
  const reply = await fetch(`${url}/${path}`, sent);
  assert.ok(reply.ok, reply.ok || `${path}: ${await reply.text()}`);
  return reply.json();
}

const open = new Map();
for (let query; ([query] = (await call("select", { kind: "passage" })).queries).length;) {
  const [id, passage] = [query.document_id, spanOf(query.passage)];
  if (!open.has(id)) {
    const text = new Text(await call(`documents/${id}?clusters=none`));
    open.set(id, { text, saved: new Saved(), person: new Annotator(gold[id], former), done: [] });
  }
  const { text, saved, person, done } = open.get(id);
  const view = await call(`entities/${id}?since=${saved.view}`);
  saved.update(former ? { ...view, partners: [] } : view);
  assert.ok(done.length || same(passage, saved.opening), `${id} did not begin with its opening`);
  const page = new EntityPage(new Labels(text, saved, []), passage);
  const shown = [...page.labels.entities.values()].map(spansOf);
  person.correct(page, !done.length);
  Object.assign(page.actions.at(-1), { passage, shown });
  done.push(...page.actions);
  const decisions = decisionsOf(page.labels, passage);
  const effort = { actions: page.actions.length };
  await call("save", { document_id: id, based_on: saved.version, ...decisions, ...effort });
}
console.log(JSON.stringify(Object.fromEntries([...open].map(([id, { done }]) => [id, done]))));
