import assert from "node:assert/strict";
import { test } from "node:test";

import { actionFor } from "../../../services/corefloop_services/page/actions.js";
import * as replies from "../../../services/corefloop_services/page/reply.js";
import { mention, textOf, word } from "./samples.js";

const TEXT = textOf("a b c d e f g");
const EXP1 = { follow_up: true, forward: true, label_all: false };
const EXP2 = { follow_up: true, forward: false, label_all: true };

function answered(verdict, protocol, known = []) {
  const suggestions = [0, 1, 2, 6].map(word).map(mention);
  const sent = { id: "q", proform: mention(word(4)), candidate: mention(word(2)) };
  const query = { ...sent, suggestions_if_yes: suggestions, suggestions_if_no: suggestions };
  const reply = replies.newReply(replies.compact(query));
  Object.assign(reply, { verdict, scope: replies.scopeAfter(verdict, protocol) });
  replies.offer(reply, known, protocol);
  return reply;
}

test("each protocol asks for its own follow-up", () => {
  const scopes = (protocol) => ["yes", "no", "skip"].map((v) => replies.scopeAfter(v, protocol));
  assert.deepEqual(scopes({}), ["none", "none", "none"]);
  assert.deepEqual(scopes(EXP1), ["none", "first", "none"]);
  assert.deepEqual(scopes(EXP2), ["preceding", "preceding", "none"]);
  assert.deepEqual(scopes({ ...EXP2, forward: true }), ["all", "all", "none"]);
});

test("nothing is offered that is known, is the candidate, or lies past the protocol", () => {
  assert.deepEqual(answered("yes", EXP2, [word(0)]).offered, [word(1)]);
});

test("a first mention replaces the one accepted before", () => {
  const reply = answered("no", EXP1);
  for (const token of [1, 3]) replies.setAccepted(reply, word(token), true);
  assert.deepEqual(replies.answerBody(reply, TEXT, EXP1, true).mentions, [{ start: 6, end: 7 }]);
});

test("only a complete answer says that there are no more mentions", () => {
  const scope = (complete) => replies.answerBody(answered("no", EXP1), TEXT, EXP1, complete).scope;
  assert.deepEqual([scope(true), scope(false)], ["all", "none"]);
});

test("a key that is held down repeats only the actions that allow it", () => {
  const actions = [{ key: "Y" }, { key: "J", repeats: true }, { key: "N", enabled: false }];
  const found = (key, repeat) => actionFor({ key, repeat }, actions)?.key;
  assert.deepEqual([found("y", false), found("j", true)], ["Y", "J"]);
  assert.deepEqual([found("y", true), found("n", false)], [undefined, undefined]);
});
