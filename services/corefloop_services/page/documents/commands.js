// The view's actions. Each has a key and, if it has a label, a button in the `bar` that it names.

/** @import { DocumentsView } from "./view.js" */
import { counted } from "../dom.js";
import { same, spanOf } from "../text.js";
import { chooseDocument, chooseSave } from "./choosers.js";
import { editing, previewing } from "./editing_commands.js";
import * as edits from "./edits.js";
import { Occurrences } from "./listing.js";

const inBar = (bar, actions) => actions.filter(Boolean).map((action) => ({ bar, ...action }));

/** @type {(view: DocumentsView) => Action[]} */
export function commands(view) {
  const isPreview = view.listing instanceof Occurrences;
  const actions = [
    ...inBar("title", navigation(view)),
    ...(view.work ? inBar("tools", isPreview ? previewing(view) : editing(view)) : []),
    ...(view.work ? inBar("dispute", settling(view)) : []),
    ...inBar("footer", isPreview ? [] : history(view)),
    ...(view.work ? inBar("footer", finishing(view)) : []),
  ];
  // After a save whose result could not be fetched, the text shows labels that are out of date.
  const isUsable = ({ key }) => !view.busy && (!view.work?.isStale || key === "Ctrl+S");
  return actions.map((action) => (isUsable(action) ? action : { ...action, enabled: false }));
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
    { key: "W", label: "My saves", run: go(() => chooseSave(view)) },
  ];
  if (!work || work.isBlind) return always;
  const { passages, disputes, heldOut } = work.saved;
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
        : "After a few passages, another document may come.",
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
    view.setting.mayLead && {
      key: "H",
      label: `${heldOut ? "☑" : "☐"} Hold out`,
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
function settling(view) {
  const dispute = view.work.saved.disputes.find(({ mention }) =>
    same(spanOf(mention), view.subjects[0]),
  );
  const side = (key, keep) => ({
    key,
    label: `${dispute[keep].annotators.join(", ")}: ${dispute[keep].says}`,
    enabled: view.setting.mayLead,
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
    work &&
      (!work.isBlind || work.isStale) && {
        key: "Ctrl+S",
        label: steps.length ? `Save ${steps.length}` : "Refresh",
        title: "Save your changes, and show your colleagues'",
        run: save,
      },
  ];
}

/** @param {DocumentsView} view */
function finishing(view) {
  const { listing, work, progress, opening } = view;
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
  if (listing) return [back];
  const deselect = { key: "Esc", run: () => view.point(null) };
  const label = (atTheEnd) => (view.sight.hasSeenAll ? atTheEnd : "Read on");
  if (opening.isPreface)
    return [
      deselect,
      { key: "X", label: "Skip", run: () => view.waiting(() => view.leavePreface()) },
      {
        key: "C",
        label: label(opening.hasDoubts ? "List is right" : `On to ${view.passageName}`),
        style: "primary steady",
        run: () => view.complete(),
      },
    ];
  const hasNews =
    opening.hasDoubts ||
    work.draft.steps.length > 0 ||
    work.labels.within(view.passage).some(({ source }) => source === "guessed");
  const isOwn = view.passageState.is_read && view.passageState.read_by.includes(view.annotator);
  const isDone = view.isLast || view.passageState.is_read;
  return [
    deselect,
    { key: "X", label: isDone ? "Go on" : "Skip", run: () => view.waiting(() => progress.skip()) },
    {
      key: "C",
      label: label(opening.hasDoubts ? "Both are right" : "Passage is right"),
      style: "primary steady",
      enabled: hasNews || !isOwn || !view.sight.hasSeenAll,
      run: () => view.complete(),
    },
  ];
}
