import assert from "node:assert/strict";
import { test } from "node:test";

import { Drafts } from "../../../services/corefloop_services/page/documents/drafts.js";
import { Memory } from "../../../services/corefloop_services/page/memory.js";

const draftOf = (says, basedOn) => ({ steps: [{ says }], undone: [], basedOn });

/** Gives the storage, a way to open a tab on a draft, and a way to close all tabs. */
function browser() {
  const channels = new Set();
  const stored = Object.create({
    getItem: (key) => stored[key] ?? null,
    setItem: (key, value) => (stored[key] = value),
    removeItem: (key) => delete stored[key],
  });
  Object.defineProperty(globalThis, "localStorage", { value: stored, configurable: true });
  globalThis.BroadcastChannel = class {
    constructor() {
      channels.add(this);
    }

    postMessage(data) {
      for (const other of channels) if (other !== this) other.onmessage({ data });
    }
  };
  const memory = new Memory("team", "ana");
  const open = async (subject) => {
    const tab = new Drafts(memory);
    return [tab, tab.takeOver(subject, await tab.leftBehind(subject))];
  };
  return { memory, open, quit: () => channels.clear() };
}

test("an open tab keeps its draft to itself, and closed tabs' drafts all open in the next", async () => {
  const { memory, open, quit } = browser();
  const [first] = await open("draft lease");
  first.keep(draftOf("one", 3));
  const [second, begun] = await open("draft lease");
  assert.deepEqual(begun.steps, []);
  second.keep(draftOf("two", 5));
  quit();
  assert.deepEqual((await open("draft leas"))[1].steps, []);
  const [, { steps, basedOn }] = await open("draft lease");
  assert.deepEqual([steps, basedOn], [[{ says: "one" }, { says: "two" }], 3]);
  assert.equal(memory.names().length, 1);
});

test("a draft that an earlier release stored opens whole, with the save that was on its way", async () => {
  const { memory, open } = browser();
  const draft = { ...draftOf("one", 3), sending: { request_id: "1" } };
  memory.set("draft lease", draft);
  assert.deepEqual((await open("draft lease"))[1], draft);
});
