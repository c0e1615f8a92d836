import assert from "node:assert/strict";
import { test } from "node:test";

import { moved, neighbour, startingDraft, without } from "../../../services/corefloop_services/page/draft.js";
import { numbered } from "../../../services/corefloop_services/page/numbering.js";
import { entity, mention, word } from "./samples.js";

const cluster = (...tokens) => tokens.map(word).map(mention);

test("an entity keeps one mention outside the passage, a confirmed one if there is any", () => {
  const found = {
    clusters: [cluster(0, 2, 11), cluster(1, 3), cluster(4, 12, 30)],
    confirmed: [cluster(2, 11)],
    lone: cluster(15),
  };
  const draft = [entity(1, 2, 11), entity(2, 4, 12), entity(3, 15)];
  assert.deepEqual(startingDraft(found, [10, 20]), draft);
});

test("a change drops an entity that it empties, and leaves the earlier draft for undo", () => {
  const draft = [entity(1, 0, 5), entity(2, 3)];
  assert.deepEqual(moved(draft, [word(3)], 1), [entity(1, 0, 3, 5)]);
  assert.deepEqual(moved(draft, [word(0)], 7), [entity(7, 0), entity(2, 3), entity(1, 5)]);
  assert.deepEqual(without(draft, [word(3), word(5)]), [entity(1, 0)]);
  assert.deepEqual(draft, [entity(1, 0, 5), entity(2, 3)]);
});

test("stepping goes through the mentions in reading order, and wraps around", () => {
  const draft = [entity(1, 0, 5), entity(2, 3)];
  const from = (span) => [neighbour(draft, span, -1), neighbour(draft, span, 1)];
  assert.deepEqual(from(word(0)), [word(5), word(3)]);
  assert.deepEqual(from(word(5)), [word(3), word(0)]);
  assert.deepEqual(from(null), [word(5), word(0)]);
});

test("an entity keeps its number as it grows, and a part split off gets a new one", () => {
  const after = numbered([cluster(0, 1, 2), cluster(4, 9)], [entity(3, 1, 2, 4)]);
  assert.deepEqual(after, [entity(3, 0, 1, 2), entity(4, 4, 9)]);
});
