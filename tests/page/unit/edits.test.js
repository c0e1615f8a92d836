import assert from "node:assert/strict";
import { test } from "node:test";

import { carried } from "../../../services/corefloop_services/page/documents/carrying.js";
import * as edits from "../../../services/corefloop_services/page/documents/edits.js";
import { Labels, Saved } from "../../../services/corefloop_services/page/documents/labels.js";
import { doubtfulEntities } from "../../../services/corefloop_services/page/documents/main_entities.js";
import { decisionsOf } from "../../../services/corefloop_services/page/documents/save_body.js";
import { fit, occurrences } from "../../../services/corefloop_services/page/documents/wording.js";
import { mention, textOf } from "./samples.js";

/** Each mention is [first, end, entity, source, group]. */
function labelled(words, mentions, more = {}) {
  const rows = mentions.map(([first, end, entity, source = "guessed", group = ""]) => [
    [first, end],
    entity,
    source,
    false,
    group,
  ]);
  const view = {
    whole: true,
    version: 7,
    mentions: rows,
    removed: [],
    partners: [],
    entities: [],
    passages: [],
    disputes: [],
    ...more,
  };
  return new Labels(textOf(words), new Saved().update(view), []);
}

const after = ({ text, saved, steps }, step) => new Labels(text, saved, [...steps, step]);
const entities = (labels) =>
  [...labels.entities.values()].map((all) => all.map(({ span }) => labels.text.words(span)));
const sent = (labels, passage) =>
  decisionsOf(labels, passage).mentions.map(
    ({ start, entity, source }) => `${start} ${entity} ${source}`,
  );

test("selected words join the entity of the same words, or else start one", () => {
  let labels = labelled("the Seller paid . Seller 's bank paid a fee", [[0, 2, "A"]]);
  for (const span of [
    [4, 6],
    [8, 10],
  ])
    labels = after(labels, edits.mark(labels, span));
  assert.deepEqual(entities(labels), [["the Seller", "Seller 's"], ["a fee"]]);
});

test("another cut replaces a guess, but neither a person's mark nor a mention inside it", () => {
  const words = "the term of her lease ends";
  const marked = (mentions, span) =>
    entities(after(labelled(words, mentions), edits.mark(labelled(words, mentions), span)));
  assert.deepEqual(marked([[0, 2, "A"]], [0, 5]), [["the term of her lease"]]);
  assert.deepEqual(marked([[4, 6, "A"]], [3, 5]), [["her lease"]]);
  assert.deepEqual(marked([[3, 4, "A"]], [3, 5]), [["her"], ["her lease"]]);
  assert.deepEqual(marked([[4, 6, "A", "marked"]], [3, 5]), [["her lease"], ["lease ends"]]);
});

test("a new entity never takes the id of one that was merged away", () => {
  let labels = labelled("a b", [
    [0, 1, "A"],
    [1, 2, "A"],
  ]);
  labels = after(labels, edits.startEntity(labels, [[1, 2]]));
  labels = after(labels, edits.merge(labels, labels.at([1, 2]).entity, "A"));
  assert.deepEqual(entities(after(labels, edits.startEntity(labels, [[1, 2]]))), [["a"], ["b"]]);
});

test("every use takes in articles, possessives and capitals, and doubts what only looks alike", () => {
  const labels = labelled(
    "the Seller and SELLER sold the Seller 's car to any Seller , a seller of Seller Products",
    [[0, 2, "A", "marked"]],
  );
  const found = occurrences(labels, [0, 2], "A", [0, labels.text.length]);
  assert.deepEqual(
    found.map(({ span, doubt }) => [labels.text.words(span), doubt]),
    [
      ["SELLER", ""],
      ["the Seller 's", ""],
      ["Seller", "any one, and not this one"],
      ["seller", "no capital letter"],
      ["Seller", "part of a longer name"],
    ],
  );
});

test("every use of a pronoun has all its forms, and spares what a person decided", () => {
  const labels = labelled("We sell in the US to our staff and us", [[6, 7, "B", "accepted"]]);
  const doubts = occurrences(labels, [0, 1], "A", [0, 10]).map(({ span, doubt }) => [
    span[0],
    Boolean(doubt),
  ]);
  assert.deepEqual(doubts, [
    [0, false],
    [4, true],
    [6, true],
    [9, false],
  ]);
});

test("reading a passage accepts what it shows, and only guesses at the rest of each entity", () => {
  const labels = labelled("a b c d e", [
    [0, 1, "A"],
    [1, 2, "A"],
    [2, 3, "A"],
    [3, 4, "B"],
    [4, 5, "C"],
  ]);
  assert.deepEqual(sent(after(labels, edits.remove(labels, [[3, 4]])), [2, 4]), [
    "6 null marked",
    "4 A accepted",
    "0 A guessed",
  ]);
});

test("a merge of two guesses says which two they are", () => {
  const labels = labelled("a b c d", [
    [0, 1, "A"],
    [1, 2, "B"],
    [2, 3, "A"],
    [3, 4, "B"],
  ]);
  assert.deepEqual(sent(after(labels, edits.merge(labels, "B", "A")), null), [
    "0 A guessed",
    "2 A guessed",
  ]);
});

test("reading says nothing of a dispute, and keeps the links of a group that a guess had joined on", () => {
  const labels = labelled(
    "a b",
    [
      [0, 1, "A", "marked"],
      [1, 2, "A", "marked", "G"],
    ],
    { disputes: [{ mention: mention([0, 1]) }] },
  );
  const { exempt, merges } = decisionsOf(labels, [0, 2]);
  assert.deepEqual(
    [sent(labels, [0, 2]), exempt, merges],
    [["2 A accepted"], [{ start: 0, end: 1 }], [{ entity: "G", into: "A" }]],
  );
});

test("a merge keeps typed names and types, the target's first, whether or not they are saved", () => {
  const mentions = [
    [0, 1, "A"],
    [1, 4, "B"],
  ];
  const named = (a, b) =>
    labelled("it the Seller 's", mentions, {
      entities: [
        { id: "A", name: a[0] || "it", type: a[1], is_typed: !!a[0], named_after: [0, 1] },
        { id: "B", name: b[0] || "the Seller", type: b[1], is_typed: !!b[0], named_after: [1, 4] },
      ],
    });
  const none = ["", ""];
  const cases = [
    { a: ["Vendor", "party"], b: none, name: "Vendor", type: "party" },
    { a: ["Vendor", "party"], b: ["Norrel", ""], name: "Norrel", type: "party" },
    { a: ["", "thing"], b: ["", "party"], name: "", type: "party" },
  ];
  for (const { a, b, name, type } of cases) {
    let unsaved = named(none, none);
    for (const [id, given] of Object.entries({ A: a, B: b }))
      unsaved = after(unsaved, edits.rename(unsaved, id, given[0] || unsaved.name(id), given[1]));
    for (const labels of [unsaved, named(a, b)]) {
      const merged = after(labels, edits.merge(labels, "A", "B"));
      assert.deepEqual([merged.name("B"), merged.type("B")], [name || "the Seller", type]);
      assert.deepEqual(decisionsOf(merged, null).names, [{ entity: "B", name, type }]);
    }
  }
  const plain = named(none, none);
  assert.deepEqual(decisionsOf(after(plain, edits.merge(plain, "A", "B")), null).names, []);
});

test("an entity's name fits typed words better than any mention does", () => {
  const mentions = [
    [0, 1, "agreement"],
    [1, 3, "agreement"],
    [3, 4, "lower"],
    [4, 5, "exact"],
    [5, 7, "article"],
    [7, 9, "longer"],
    [9, 10, "other"],
  ];
  const labels = labelled(
    "Agreement SERVICES AGREEMENT Services SERVICES the Services Services Fee rent",
    mentions,
    { entities: [{ id: "agreement", name: "Agreement", type: "", named_after: [0, 1] }] },
  );
  const ids = ["exact", "lower", "article", "longer", "agreement", "other"];
  assert.deepEqual(
    ids.map((entity) => fit(labels, entity, "SERVICES")),
    [0, 1, 2, 3, 6, -1],
  );
});

test("the right words replace a wrong cut, and leave a mention that is only nested", () => {
  const pairs = (words, one, other) =>
    [
      [one, other],
      [other, one],
    ].map(([there, selected]) => {
      const labels = labelled(words, [[...there, "A"]]);
      const step = edits.mark(labels, selected);
      return [[...after(labels, step).entities.keys()].length, Boolean(step.remark)];
    });
  const check = (marked, expected) => {
    const tokens = marked.split(" ");
    const part = [tokens.indexOf("["), tokens.indexOf("]") - 1];
    const words = marked.replace("[ ", "").replace(" ]", "");
    assert.deepEqual(pairs(words, part, [0, tokens.length - 2]), [expected, expected], marked);
  };
  for (const cut of [
    "the [ old ] landlord",
    "[ the old ] landlord",
    "the old [ landlord ]",
    "[ London ] , where he lived and died",
    "Mara [ Quill ]",
    "the [ term ] of the lease",
    "[ the Seller ] shall",
    "my client , [ Tom Reed ]",
    "[ Mara ] herself",
  ])
    check(cut, [1, false]);
  for (const nested of [
    "[ the Seller 's ] bank",
    "[ the Seller ] 's bank",
    "[ Norrel ] employees",
    "[ the Seller ] and the Buyer",
    "the term of [ the lease ]",
    "Akron , [ Ohio ]",
    "the person signing [ the lease ]",
  ])
    check(nested, [2, true]);
  assert.deepEqual(pairs("Norrel Holdings", [0, 1], [0, 2]), [
    [1, false],
    [2, true],
  ]);
});

test("the right words replace one's own unsaved slip, unless both are selected in turn", () => {
  let labels = labelled("the old landlord left", []);
  const select = (span) => entities((labels = after(labels, edits.mark(labels, span)))).flat();
  select([0, 2]);
  assert.deepEqual(select([0, 3]), ["the old landlord"]);
  assert.deepEqual(select([0, 2]), ["the old", "the old landlord"]);
});

test("the right words replace a saved mention that was only accepted, or marked in bulk", () => {
  for (const source of ["accepted", "bulk"]) {
    const labels = labelled("the old landlord left", [[0, 2, "A", source]]);
    const mended = after(labels, edits.mark(labels, [0, 3]));
    assert.deepEqual([entities(mended), mended.at([0, 3]).entity], [[["the old landlord"]], "A"]);
    assert.equal(after(mended, edits.mark(mended, [0, 2])).ordered.length, 2);
  }
});

test("selected words go where the model would link them, and bring unmarked words as a guess", () => {
  const partners = [
    [[0, 2], [7, 8], 0.2],
    [[3, 5], [9, 11], 0.2],
  ];
  const words = "a fee and a notice are due it and such notice";
  let labels = labelled(words, [[7, 8, "A"]], { partners });
  for (const [span] of partners) labels = after(labels, edits.mark(labels, span));
  assert.deepEqual(entities(labels), [
    ["a fee", "it"],
    ["a notice", "such notice"],
  ]);
  assert.ok(sent(labels, [0, 7]).includes("34 n3-5.7 guessed"));
  assert.ok(sent(labels, [0, 11]).includes("34 n3-5.7 accepted"));
  assert.deepEqual(entities(after(labels, edits.put(labels, [[3, 5]], "A"))), [
    ["a fee", "a notice", "it"],
  ]);
  const passages = [{ ...mention([7, 11]), is_read: true }];
  const read = labelled(words, [], { partners, passages });
  assert.deepEqual(entities(after(read, edits.mark(read, [3, 5]))), [["a notice"]]);
});

test("a correction is carried to guesses alone, and never for a word such as it", () => {
  const uses = [0, 2, 4].map((n) => [n, n + 1, "A", n === 4 ? "marked" : "guessed"]);
  const labels = labelled("Vale it Vale it Vale", [...uses, [1, 2, "A"], [3, 4, "A"]]);
  for (const entity of [null, "B"]) {
    const step = (span) => ({ says: "", placed: [{ span, entity, source: "marked" }] });
    assert.deepEqual(carried(after(labels, step([0, 1]))).placed, [
      { span: [2, 3], entity, source: "bulk" },
    ]);
    assert.equal(carried(after(labels, step([1, 2]))), null);
  }
});

test("a main entity is in doubt while a common wording is neither sure nor decided", () => {
  const doubtful = (change) => {
    const mentions = [0, 1, 2, 3, 4, 5].map((n) => [[n, n + 1], "A", "guessed", n < 3, ""]);
    change(mentions);
    return doubtfulEntities(labelled("Vale Vale Vale you you you", [], { mentions }));
  };
  assert.deepEqual(
    doubtful(() => {}),
    ["A"],
  );
  assert.deepEqual(
    doubtful((all) => (all[3][3] = all[4][3] = true)),
    [],
  );
  assert.deepEqual(
    doubtful((all) => (all[5][2] = "accepted")),
    [],
  );
});
