// What the question view shows and offers at each step.

/** @import { QuestionView } from "./question.js" */
import { buttons } from "./actions.js";
import { cursorHint } from "./cursor.js";
import { counted, h, notice } from "./dom.js";
import { flag } from "./flagging.js";
import { among, same, spanOf } from "./text.js";

const ASKED_FOR = {
  all: ["Where else is B mentioned?", "Save: these are all"],
  preceding: ["Where else is B mentioned, before this?", "Save: these are all"],
  first: ["Where is B first mentioned?", "Save"],
};
const LISTED = 100; // Suggestions on either side of the current one.

/** @type {(view: QuestionView) => Action[]} */
export function actionsOf(view) {
  const { reply, protocol } = view;
  const undo = {
    key: "U",
    label: "Undo last answer",
    enabled: view.history.length > 0,
    run: () => view.undo(),
  };
  const back = { key: "Esc", label: "Back", run: () => view.goTo("verdict") };
  const verdict = (key, label, name, style) => ({ key, label, style, run: () => view.judge(name) });
  const note = () =>
    view.waiting(async () => {
      if (await flag(view.text, reply.proform, view.annotator))
        view.notice = "Your lead has the note.";
    });
  const actions = {
    none: () => [{ key: "R", label: "Look again", run: () => view.enter() }, undo],
    verdict: () => [
      verdict("Y", "Yes", "yes", "primary"),
      verdict("N", "No", "no", "primary"),
      verdict("X", "Not a mention", "not_a_mention"),
      verdict("S", "Skip", "skip"),
      ...(protocol.edit
        ? [{ key: "E", label: "Fix B's boundaries", run: () => view.goTo("boundaries") }]
        : []),
      { key: "!", label: "Flag B", title: "Leave your lead a note", run: note },
      undo,
    ],
    boundaries: () => [
      { key: "Enter", label: "Keep these", style: "primary", run: () => view.keepBoundaries() },
      back,
    ],
    mentions: () => [...mentionActions(view), back],
  }[reply?.step ?? "none"]();
  return view.busy ? actions.map((action) => ({ ...action, enabled: false })) : actions;
}

/** @type {(view: QuestionView) => Action[]} */
function mentionActions(view) {
  const { offered, current, scope } = view.reply;
  const enabled = offered.length > 0;
  return [
    { key: "Enter", label: ASKED_FOR[scope][1], style: "primary wide", run: () => view.save(true) },
    {
      key: "Shift+Enter",
      label: "Save: there may be others",
      style: "wide",
      run: () => view.save(false),
    },
    {
      key: "A",
      label: "Accept all",
      enabled: enabled && scope !== "first",
      run: () => view.acceptAll(),
    },
    { key: "Space", label: "Toggle", enabled, run: () => view.toggle(offered[current], true) },
    { key: "K", label: "Previous", enabled, repeats: true, run: () => view.jump(-1) },
    { key: "J", label: "Next", enabled, repeats: true, run: () => view.jump(1) },
    {
      key: "M",
      label: "Add selected",
      run: () => view.select(view.near.takeSelection() ?? view.cursor.span),
    },
  ];
}

/** @type {(view: QuestionView) => Mark[]} */
export function marksOf(view) {
  const { query, proform, step, offered, accepted, current } = view.reply;
  const marks = new Map();
  const mark = (span, kind, entity) =>
    marks.set(`${span}`, { span, kind, entity: entity ?? marks.get(`${span}`)?.entity });
  for (const { number, spans } of view.shownEntities)
    spans.forEach((span) => mark(span, "entity", number));
  if (step === "mentions") {
    const taken = new Set(accepted.map(String));
    view.known().forEach((span) => mark(span, "accepted"));
    offered.forEach((span, n) =>
      mark(
        span,
        (taken.has(`${span}`) ? "accepted" : "offered") + (n === current ? " current" : ""),
      ),
    );
  }
  mark(spanOf(query.candidate), "candidate");
  mark(proform, "proform");
  return [...marks.values()];
}

/** @param {QuestionView} view */
export function card(view) {
  const footer = h(
    "footer.hint",
    {},
    view.busy ? "Working…" : `${counted(view.answered, "answer")} in this sitting`,
  );
  const body = view.reply && view.text ? STEPS[view.reply.step](view) : nothingToAsk(view);
  return [notice(view.notice), ...body, footer];
}

/** @param {QuestionView} view */
function nothingToAsk(view) {
  if (view.busy) return [h("h2", {}, "Finding a question…")];
  return [
    h("h2", {}, "No questions are left for you"),
    h(
      "p",
      {},
      "Retrain in the overview, review a document, or add more with ",
      h("code", {}, "corefloop add"),
      ".",
    ),
    buttons(view.actions()),
  ];
}

/** @type {Record<Reply["step"], (view: QuestionView) => unknown[]>} */
const STEPS = {
  verdict: (view) => [
    h("h2", {}, "Do A and B refer to the same thing?"),
    excerpt(view.text, spanOf(view.reply.query.candidate), "candidate", 10),
    excerpt(view.text, view.reply.proform, "proform", 10),
    !same(view.reply.proform, spanOf(view.reply.query.proform)) &&
      h("p.hint", {}, "You have corrected B's boundaries."),
    view.reply.query.second_opinion &&
      h("p.hint", {}, "A second opinion: known entities are hidden."),
    buttons(view.actions()),
  ],
  boundaries: (view) => [
    h("h2", {}, "Which words make up B?"),
    excerpt(view.text, view.cursor.span, "proform", 10),
    h(
      "p.hint",
      {},
      "Select them with the mouse. Or ",
      h("kbd", {}, "← →"),
      " move the start, and with ",
      h("kbd", {}, "Shift"),
      " the end.",
    ),
    buttons(view.actions()),
  ],
  mentions: (view) => [
    h("h2", {}, ASKED_FOR[view.reply.scope][0]),
    h(
      "p.excerpt",
      {},
      phrase(view.text, view.reply.proform, "proform"),
      view.reply.verdict === "yes" ? " is the same as " : " is not the same as ",
      phrase(view.text, spanOf(view.reply.query.candidate), "candidate"),
    ),
    view.reply.scope === "first" &&
      h(
        "p.hint",
        {},
        view.protocol.forward
          ? "If B is the first, mark the next mention, if there is one."
          : "If B is the first, mark nothing.",
      ),
    h("h3", {}, `${view.reply.accepted.length} of ${view.reply.offered.length} accepted`),
    choices(view),
    buttons(view.actions()),
    cursorHint(),
  ],
};

/** @param {QuestionView} view */
function choices(view) {
  const { offered, accepted, current } = view.reply;
  const listed = offered.slice(Math.max(0, current - LISTED), current + LISTED);
  const rows = listed.map((span) => {
    const [before, after] = view.text.around(span, 3);
    const isAccepted = among(accepted, span);
    return h(
      span === offered[current] ? "button.current" : "button",
      { onclick: () => view.toggle(span), ariaPressed: isAccepted, disabled: view.busy },
      isAccepted ? "☑" : "☐",
      h(
        "span",
        {},
        h("small", {}, before),
        h("b", {}, view.text.words(span)),
        h("small", {}, after),
      ),
    );
  });
  return h("div.choices", {}, rows.length ? rows : h("p.hint", {}, "The model suggests none."));
}

function phrase(text, span, kind) {
  return h(`span.mark.${kind}`, {}, text.words(span));
}

function excerpt(text, span, kind, width) {
  const [before, after] = text.around(span, width);
  return h("p.excerpt.steady", {}, before, phrase(text, span, kind), after);
}
