// The view's actions. Each has a key and, if it has a label, a button in the `bar` that it names.

/** @import { DocumentsView } from "./view.js" */
import { askForName } from "../dialogs.js";
import { counted } from "../dom.js";
import { inOrder, same, spanOf, within } from "../text.js";
import { chooseDocument, chooseSave } from "./choosers.js";
import * as edits from "./edits.js";
import { Mentions, Occurrences, Terms } from "./listing.js";
import { isPointing, isTerm, wording } from "./wording.js";

const inBar = (bar, actions) => actions.filter(Boolean).map((action) => ({ bar, ...action }));

/** @type {(view: DocumentsView) => Action[]} */
export function commands(view) {
  const isPreview = view.listing instanceof Occurrences;
  const actions = [
    ...inBar("title", navigation(view)),
    ...(view.work ? inBar("tools", isPreview ? preview(view) : editing(view)) : []),
    ...(view.work ? inBar("dispute", settling(view)) : []),
    ...inBar("footer", isPreview ? [] : history(view)),
    ...(view.work ? inBar("footer", finishing(view)) : []),
  ];
  return view.busy ? actions.map((action) => ({ ...action, enabled: false })) : actions;
}

/** @param {DocumentsView} view */
function navigation(view) {
  const { work, progress } = view;
  const go = (choose) => () =>
    view.waiting(async () => {
      const choice = await choose();
      if (choice?.stays) progress.stays = true;
      if (choice) await progress.goTo(choice.id, choice.token);
    });
  const always = [
    { key: "F", label: "Find", run: go(chooseDocument) },
    { key: "W", label: "My saves", run: go(() => chooseSave(view.annotator)) },
  ];
  if (!work) return always;
  const { passages, disputes, version, heldOut } = work.saved;
  const beside = (key, label, by) => {
    const passage = passages[passages.indexOf(view.passageState) + by];
    return {
      key,
      label,
      title: by < 0 ? "Previous passage" : "Next passage",
      bar: "passages",
      enabled: Boolean(passage),
      run: () => view.goTo(passage.token_start),
    };
  };
  const stay = () => {
    progress.stays = !progress.stays;
    view.tell(
      progress.stays
        ? "Next comes this document's next passage."
        : "Next comes the passage that teaches the model most.",
    );
  };
  return [
    ...always,
    ...(passages.length > 1 ? [beside("[", "‹", -1), beside("]", "›", 1)] : []),
    {
      key: "L",
      label: `${progress.stays ? "☑" : "☐"} Stay here`,
      title: "Finish this document before any other",
      run: stay,
    },
    !heldOut &&
      !version && {
        key: "H",
        label: "Hold out",
        title: "Use this document to score models",
        run: () => view.waiting(() => progress.holdOut()),
      },
    disputes.length > 0 && {
      key: "V",
      label: counted(disputes.length, "dispute"),
      style: "alert",
      run: () => view.nextDispute(),
    },
  ];
}

/** @param {DocumentsView} view */
function editing(view) {
  const { work, listing, subjects, passage } = view;
  const { labels, text } = work;
  const [subject] = subjects;
  const entity = labels.at(subject)?.entity ?? listing?.entity;
  const isMention = Boolean(labels.at(subject));
  const inReach = labels
    .of(entity)
    .map(({ span }) => span)
    .filter((span) => listing || within(span, passage) || same(span, subject));
  const fromHere = subject ? inReach.filter((span) => inOrder(span, subject) >= 0) : [];
  const edit =
    (make, ...more) =>
    () =>
      view.apply(make(labels, ...more));
  const putIn = (chosen) => view.apply(edits.put(view.work.labels, subjects, chosen));
  const mergeInto = (chosen) =>
    chosen === entity
      ? view.tell("That is the same entity.")
      : view.apply(edits.merge(labels, entity, chosen));
  const rename = async () => {
    const given = await askForName(labels.name(entity), labels.type(entity));
    if (given) view.apply(edits.rename(labels, entity, given.name, given.type));
  };
  const preview = (examples) => {
    if (!labels.at(subject) && !listing) view.apply(edits.mark(labels, subject));
    const isLocal = !listing && isPointing(wording(text, subject));
    const target = entity ?? view.work.labels.at(subject).entity;
    view.show(new Occurrences(target, listing, examples, isLocal ? passage : [0, text.length]));
  };
  const allTerms =
    listing instanceof Terms
      ? listing.rows.map(({ spans }) => spans[0]).filter((span) => isTerm(text, span))
      : [];
  const some = Boolean(subject);
  return [
    { key: "K", label: "‹", title: "Previous mention", repeats: true, run: () => view.step(-1) },
    { key: "J", label: "›", title: "Next mention", repeats: true, run: () => view.step(1) },
    {
      key: "M",
      label: "Put in…",
      enabled: some,
      run: () =>
        view.choose({ prompt: "Put it in which entity?", likely: view.previous, then: putIn }),
    },
    { key: "N", label: "New entity", enabled: some, run: edit(edits.startEntity, subjects) },
    {
      key: "Del",
      label: "Remove",
      title: "It is no mention",
      enabled: isMention,
      run: edit(edits.remove, subjects),
    },
    !listing && {
      key: "B",
      label: "Fix edges",
      title: "The selected words replace the mention that they overlap",
      enabled: some && Boolean(edits.closest(labels, subject)),
      run: edit(edits.recut, subject),
    },
    {
      key: "E",
      label: "Every use",
      title: "Give the entity every use of these words",
      enabled: some,
      run: () => preview([subject]),
    },
    listing instanceof Terms && {
      key: "A",
      label: "Every use of all its terms",
      enabled: allTerms.length > 0,
      run: () => preview(allTerms),
    },
    {
      key: "G",
      label: "Merge into…",
      enabled: labels.entities.has(entity),
      run: () =>
        view.choose({
          prompt: `Merge “${labels.name(entity)}” into which entity?`,
          likely: view.previous,
          then: mergeInto,
        }),
    },
    !(listing instanceof Terms) && {
      key: "S",
      label: "Split",
      title: "This mention and the later ones become a new entity",
      enabled: isMention && fromHere.length < labels.of(entity).length,
      run: edit(edits.startEntity, fromHere),
    },
    {
      key: "R",
      label: "Rename",
      title: "Give the entity a name or a type",
      enabled: labels.entities.has(entity),
      run: rename,
    },
    {
      key: "Shift+Del",
      label: "Remove entity",
      title: listing ? "All of its mentions" : "Its mentions in this passage",
      enabled: isMention,
      run: edit(edits.remove, inReach),
    },
    !(listing instanceof Mentions) && {
      key: "Enter",
      label: "All mentions",
      enabled: labels.entities.has(entity),
      run: () => view.show(new Mentions(entity, listing), subject),
    },
    listing instanceof Mentions && {
      key: "Enter",
      label: "Show in the text",
      enabled: some,
      run: () => view.showText(subject),
    },
    listing instanceof Mentions &&
      !listing.back && {
        key: "T",
        label: "By wording",
        run: () => view.show(new Terms(entity, listing)),
      },
    { key: "/", run: () => view.entityList.search.focus() },
    ...turning(view),
    ...work.keyed().map((chosen) => ({
      key: `${work.number(chosen)}`,
      enabled: some,
      run: () => putIn(chosen),
    })),
  ];
}

/** @param {DocumentsView} view */
function turning(view) {
  return [
    { key: "PageUp", repeats: true, run: () => view.turn(-1) },
    { key: "PageDown", repeats: true, run: () => view.turn(1) },
  ];
}

/** @param {DocumentsView} view */
function preview(view) {
  const listing = /** @type {Occurrences} */ (view.listing);
  const whole = [0, view.work.text.length];
  const isWhole = same(listing.range, whole);
  const strike = () => {
    listing.toggle();
    listing.move(1);
    view.draw();
  };
  const limit = () => {
    listing.range = isWhole ? view.passage : whole;
    view.draw();
  };
  return [
    { key: "K", label: "‹", title: "Previous", repeats: true, run: () => view.step(-1) },
    { key: "J", label: "›", title: "Next", repeats: true, run: () => view.step(1) },
    {
      key: "Del",
      label: listing.row?.struck ? "Keep" : "Strike",
      enabled: Boolean(listing.row),
      run: strike,
    },
    { key: "Space", enabled: Boolean(listing.row), run: strike },
    !same(view.passage, whole) && {
      key: "P",
      label: `${isWhole ? "☐" : "☑"} This passage only`,
      run: limit,
    },
    ...turning(view),
  ];
}

/** @param {DocumentsView} view */
function settling(view) {
  const dispute = view.work.saved.disputes.find(({ mention }) =>
    same(spanOf(mention), view.subjects[0]),
  );
  const side = (key, keep) => ({
    key,
    label: `${dispute[keep].annotators.join(", ")}: ${dispute[keep].says}`,
    run: () => view.waiting(() => view.progress.settle(dispute, keep)),
  });
  return dispute ? [side(",", "earlier"), side(".", "later")] : [];
}

/** @param {DocumentsView} view */
function history(view) {
  const { work, progress } = view;
  const { steps = [], undone = [] } = work?.draft ?? {};
  const lower = ({ says }) => says[0].toLowerCase() + says.slice(1);
  const undo = () =>
    steps.length
      ? view.tell(`Undone: ${lower(work.undo())}.`)
      : view.waiting(() => progress.takeBack());
  const redo = () =>
    undone.length
      ? view.tell(`Redone: ${lower(work.redo())}.`)
      : view.waiting(() => progress.saveAgain());
  const save = () => view.waiting(() => (steps.length ? progress.save() : work.refresh()));
  return [
    { key: "U", label: "Undo", enabled: steps.length > 0 || progress.saves.length > 0, run: undo },
    {
      key: "Y",
      label: "Redo",
      enabled: undone.length > 0 || Boolean(progress.takenBack),
      run: redo,
    },
    work && {
      key: "Ctrl+S",
      label: steps.length ? `Save ${steps.length}` : "Refresh",
      title: "Save your changes, and show your colleagues'",
      run: save,
    },
  ];
}

/** @param {DocumentsView} view */
function finishing(view) {
  const { listing, work, progress, mains } = view;
  const back = { key: "Esc", label: "Back", run: () => view.show(listing.back) };
  if (view.choosing) return [{ key: "Esc", label: "Cancel", run: () => view.choose(null) }];
  if (listing instanceof Occurrences) {
    const { chosen } = listing;
    const apply = () => {
      view.listing = listing.back;
      view.apply(edits.put(work.labels, chosen, listing.entity, "bulk"));
    };
    const label = `Put ${counted(chosen.length, "use")} in the entity`;
    return [
      back,
      { key: "Enter", label, style: "primary", enabled: chosen.length > 0, run: apply },
    ];
  }
  if (view.isOnMainEntity)
    return [
      {
        key: "Esc",
        label: "To the passages",
        run: () => view.waiting(() => view.nextMain(mains.left.length)),
      },
      { key: "X", label: "Skip", run: () => view.waiting(() => view.nextMain()) },
      { key: "C", label: "Confirm", style: "primary", run: () => view.confirmMain() },
    ];
  if (listing) return [back];
  const isDone = view.isLast || view.passageState.is_read;
  return [
    { key: "Esc", run: () => view.point(null) },
    { key: "X", label: isDone ? "Go on" : "Skip", run: () => view.waiting(() => progress.skip()) },
    {
      key: "C",
      label: view.sight.hasSeenAll ? "Passage is right" : "Read on",
      style: "primary steady",
      run: () => view.complete(),
    },
  ];
}
