import assert from "node:assert/strict";
import { test } from "node:test";

import { Cursor } from "../../../services/corefloop_services/page/cursor.js";
import { textOf } from "./samples.js";

test("ranges count code points, as the service does", () => {
  const text = textOf("😀 Mara  Quill left.");
  assert.deepEqual(text.range([1, 3]), { start: 2, end: 13 });
  assert.equal(text.words([1, 3]), "Mara  Quill");
});

test("a block ends with its paragraph, or else when it is too long", () => {
  assert.deepEqual(textOf("One two. Three.\nFour\nfive.").blocks.map(String), ["0,3", "3,5"]);
  assert.deepEqual(textOf("word ".repeat(700)).blocks.map(String), ["0,600", "600,700"]);
  assert.deepEqual(textOf("").blocks, []);
});

test("an excerpt has dots only where text is left out", () => {
  const text = textOf("a b c d e");
  assert.deepEqual(text.around([2, 3], 1), ["… b ", " d …"]);
  assert.deepEqual(text.around([0, 4], 3), ["", " e"]);
});

test("the cursor selects with Shift, moves by sentence, and stays inside the text", () => {
  const [text, cursor] = [textOf("One two. Three four."), new Cursor()];
  const press = (key, shiftKey) => cursor.move({ key, shiftKey }, text, 1) && cursor.span;
  assert.deepEqual(press("ArrowLeft", true), [0, 2]);
  assert.deepEqual(press("ArrowLeft"), [0, 1]);
  assert.deepEqual(press("ArrowDown"), [2, 3]);
  assert.deepEqual(press("ArrowDown", true), [2, 4]);
  assert.equal(press("x"), false);
});
