// What the review and passage views show and offer.

/** @import { Editor } from "./editor.js" */
import { buttons } from "./actions.js";
import { cursorHint } from "./cursor.js";
import { counted, h, notice, tinted } from "./dom.js";
import { entityOf } from "./draft.js";
import { same, within } from "./text.js";

/** @type {(view: Editor) => Action[]} */
export function actionsOf(view) {
  const undo = {
    key: "U",
    label: "Undo",
    enabled: Boolean(view.earlier.length || view.saved) && !view.busy,
    run: () => view.undo(),
  };
  if (!view.work) return view.saved ? [undo] : [];
  const { active, current, subject, work } = view;
  const own = current && entityOf(work.draft, current);
  const target = active ? `entity ${active}` : "entity";
  const isElsewhere = Boolean(active) && own?.number !== active;
  const hasAny = work.draft.length > 0;
  const actions = [
    {
      key: "K",
      label: "Previous mention",
      enabled: hasAny,
      repeats: true,
      run: () => view.step(-1),
    },
    { key: "J", label: "Next mention", enabled: hasAny, repeats: true, run: () => view.step(1) },
    {
      key: "Enter",
      label: "Pick its entity",
      enabled: Boolean(own),
      run: () => view.activate(own.number),
    },
    { key: "Del", label: "Remove", enabled: Boolean(own), run: () => view.remove() },
    {
      key: "M",
      label: `${own ? "Move" : "Add"} to ${target}`,
      enabled: Boolean(subject) && isElsewhere,
      run: () => view.moveTo(active),
    },
    { key: "N", label: "New entity", enabled: Boolean(subject), run: () => view.moveTo() },
    {
      key: "G",
      label: `Merge into ${active ?? "entity"}`,
      enabled: Boolean(own) && isElsewhere,
      run: () => view.merge(),
    },
    {
      key: "S",
      label: "Split from here",
      enabled: Boolean(own) && !same(own.spans[0], current),
      run: () => view.split(),
    },
    ...view.ownActions(),
    undo,
    {
      key: "C",
      label: `Mark the ${view.isWhole ? "document" : "passage"} complete`,
      style: "primary wide",
      run: () => view.complete(),
    },
    { key: "[", enabled: hasAny, repeats: true, run: () => view.cycle(-1) },
    { key: "]", enabled: hasAny, repeats: true, run: () => view.cycle(1) },
  ];
  return view.busy ? actions.map((action) => ({ ...action, enabled: false })) : actions;
}

/** @param {Editor} view */
export function card(view) {
  if (!view.work)
    return [
      notice(view.notice),
      h("h2", {}, view.busy ? "Opening…" : view.nothingToDo),
      buttons(view.actions()),
    ];
  const key = (name) => h("kbd", {}, name);
  return [
    notice(view.notice),
    h("h2", {}, view.isComplete ? "Marked complete ✓" : "Correct every mention"),
    h(
      "p.hint",
      {},
      "Pick an entity here or with ",
      key("["),
      " ",
      key("]"),
      ", then add or move mentions to it. ",
      view.guidance[0] && key(view.guidance[0]),
      view.guidance[1],
    ),
    h(
      "div.choices",
      {},
      view.work.draft.length
        ? view.work.draft.map((entity) => row(view, entity))
        : h("p.hint", {}, "No entities yet."),
    ),
    buttons(view.actions().filter(({ label }) => label)),
    cursorHint(),
  ];
}

/** @type {(view: Editor, entity: Entity) => HTMLElement} */
function row(view, { number, spans }) {
  const isLinked = spans.some((span) => !within(span, view.passage));
  return h(
    number === view.active ? "button.current" : "button",
    { onclick: () => view.activate(number), ondblclick: () => view.activate(number, true) },
    tinted(h("b.badge", {}, number), number),
    h("span", {}, view.text.words(spans[0])),
    h("small", {}, counted(spans.length, "mention"), isLinked && ", linked outside"),
  );
}
