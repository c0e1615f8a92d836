// The parts of the view around the text, and the marks in it.

/** @import { DocumentsView } from "./view.js" */
import { button } from "../actions.js";
import { counted, h } from "../dom.js";
import { same, spanOf } from "../text.js";

/** @type {(actions: Action[], bar: string) => HTMLElement[]} */
export const barOf = (actions, bar) => actions.filter((a) => a.bar === bar && a.label).map(button);

/** @type {(view: DocumentsView, actions: Action[]) => any[]} */
export function title(view, actions) {
  const { work } = view;
  const name = work ? work.text.id : view.busy ? "Opening…" : "No document";
  const [earlier, later] = barOf(actions, "passages");
  const passages = work?.saved.passages ?? [];
  const isLong = passages.length > 1;
  const state = ({ is_read, read_by, held_by }) => {
    const others = held_by.filter((who) => who !== view.annotator);
    return is_read
      ? `✓ read by ${read_by.join(", ")}`
      : others.length
        ? `with ${others.join(", ")}`
        : "not read";
  };
  const chooser = h(
    "select",
    {
      ariaLabel: "Passage",
      disabled: view.busy,
      onchange: ({ target }) => view.goTo(+target.value),
    },
    passages.map((p, n) =>
      h(
        "option",
        { value: p.token_start, selected: p === view.passageState },
        `${n + 1} of ${passages.length}: ${state(p)}`,
      ),
    ),
  );
  return [
    h("b", { title: name }, name),
    work?.saved.heldOut && h("small", {}, "held out"),
    work?.isBlind
      ? h("small", {}, `Second opinion on ${view.passageName}`)
      : isLong
        ? [earlier, chooser, later]
        : work && h("small", {}, state(passages[0])),
    barOf(actions, "title"),
  ];
}

/** @type {(view: DocumentsView, actions: Action[]) => any[]} */
export function footer(view, actions) {
  const { lease, warning, message } = view;
  const remarks = [
    warning,
    view.ruleOffers.words,
    view.work?.isRemoved &&
      "This document has been removed. Work on it does not count unless a lead restores it.",
    view.work?.isBlind &&
      "A second opinion: your colleagues' marks are hidden, and only this passage is saved.",
    lease.heldBy && !view.opening.isPreface && `${lease.heldBy} is working on this passage too.`,
    lease.isBehind &&
      "A colleague has saved changes to this document. Save or refresh to see them.",
  ].filter(Boolean);
  const step = view.opening.isPreface && `First see who is who. Then comes ${view.passageName}. `;
  const sides = barOf(actions, "dispute");
  return [
    remarks.length > 0 && h("p.notice", { role: "alert" }, remarks.join(" ")),
    sides.length > 0 &&
      h(
        "div.sides",
        {},
        h("b", {}, view.setting.mayLead ? "In dispute. Keep:" : "Your lead will choose:"),
        sides,
      ),
    h("p.message", { role: "status" }, step && h("b", {}, step), message || hint(view)),
    barOf(actions, "footer"),
  ];
}

/** @param {DocumentsView} view */
function hint({ work, subjects: [subject], listing, passage, opening }) {
  if (!work || listing) return "";
  const mention = work.labels.at(subject);
  const refers = () =>
    `“${work.text.excerpt(subject)}” refers to “${work.labels.name(mention.entity)}”`;
  if (mention && opening.chosen) return `${refers()}, in ${counted(opening.chosen.length, "use")}.`;
  if (mention)
    return `${refers()}${mention.byRule ? ", by a house rule" : ""}. Hold Shift to add more to it.`;
  if (opening.isPreface) return "";
  const all = work.labels.within(passage);
  const doubtful = all.filter(({ source, sure }) => source === "guessed" && !sure).length;
  const dropped = droppedIn(work, passage).length;
  const by = dropped || all.some(({ byModel }) => byModel) ? "Model-labelled: " : "";
  const left = dropped ? `, ${dropped} left out (dotted)` : "";
  return `${by}${counted(all.length, "mention")}, ${doubtful || "none"} in doubt${left}. Select words to add one; drag a number to move one.`;
}

/** The guesses that a language model took for no mention. People are to look at those too. */
const droppedIn = ({ saved, labels }, range) =>
  (saved.dropped ?? []).filter((s) => s[0] < range[1] && range[0] < s[1] && !labels.at(s));

/** A function from a range of the text to its marks. @param {DocumentsView} view */
export function marksIn({ work, current, active }) {
  const { labels } = work;
  const disputed = work.saved.disputes.map(({ mention }) => spanOf(mention));
  const classes = (span, ...more) =>
    [...more, same(span, current) && "current", disputed.some((s) => same(s, span)) && "disputed"]
      .filter(Boolean)
      .join(" ");
  return (range) => [
    ...labels.overlapping(range).map(({ span, entity, source, sure }) => ({
      span,
      entity: work.number(entity),
      isEditable: true,
      kind: classes(
        span,
        "entity",
        source,
        source === "guessed" && sure && "sure",
        entity === active && "akin",
      ),
    })),
    ...droppedIn(work, range).map((span) => ({ span, kind: "dropped" })),
    ...disputed
      .filter(
        (span, n) =>
          span[0] < range[1] &&
          range[0] < span[1] &&
          !labels.at(span) &&
          disputed.findIndex((s) => same(s, span)) === n,
      )
      .map((span) => ({ span, kind: classes(span) })),
  ];
}
