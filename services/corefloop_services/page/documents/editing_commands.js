// The actions that change labels: on a mention or a row, and on a list of every use.

/** @import { DocumentsView } from "./view.js" */
import { askForName } from "../dialogs.js";
import { flag } from "../flagging.js";
import { askForRule } from "../house_rules.js";
import { inOrder, same, within } from "../text.js";
import { carried } from "./carrying.js";
import * as edits from "./edits.js";
import { Mentions, Occurrences, Terms } from "./listing.js";
import { isPointing, isTerm, wording } from "./wording.js";

/** @param {DocumentsView} view */
export function editing(view) {
  const { work, listing, subjects, opening, shown: passage } = view;
  const { labels, text } = work;
  const [subject] = subjects;
  const entity = labels.at(subject)?.entity ?? listing?.entity;
  const isMention = Boolean(labels.at(subject));
  const inReach = labels
    .of(entity)
    .map(({ span }) => span)
    .filter((span) => listing || opening.chosen || within(span, passage) || same(span, subject));
  const fromHere = subject ? inReach.filter((span) => inOrder(span, subject) >= 0) : [];
  const edit =
    (make, ...more) =>
    () =>
      view.apply(make(labels, ...more));
  const removeAll = () =>
    view.apply(edits.inPassage(edits.remove(labels, inReach), labels.of(entity), "Shift+Del"));
  const putIn = (chosen) => view.apply(edits.put(view.work.labels, subjects, chosen));
  const mergeInto = (chosen) =>
    chosen === entity
      ? view.tell("That is the same entity.")
      : view.apply(edits.merge(labels, entity, chosen));
  const rename = async () => {
    const given = await askForName(
      labels.name(entity),
      labels.type(entity),
      view.setting.entityTypes,
    );
    if (given) view.apply(edits.rename(labels, entity, given.name, given.type));
  };
  const preview = (examples) => {
    if (!labels.at(subject) && !listing) view.apply(edits.mark(labels, subject));
    const isLocal = !listing && isPointing(text, wording(text, subject));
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
        view.choose({
          prompt: "Put it in which entity?",
          likely: view.previous,
          own: entity,
          then: putIn,
          offer: "New entity",
          named: (name) => edits.startNamed(view.work.labels, subjects, name),
        }),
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
      enabled: some && !opening.chosen && Boolean(edits.closest(labels, subject)),
      run: edit(edits.recut, subject),
    },
    {
      key: "E",
      label: "Every use",
      title: "Give the entity every use of these words",
      enabled: some,
      run: () => preview([subject]),
    },
    !listing && {
      key: "A",
      label: "Others too",
      title: "Make your last change to every other use of the same words",
      enabled: Boolean(carried(labels)),
      run: () => view.apply(carried(labels)),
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
          own: entity,
          then: mergeInto,
          offer: "Rename it",
          named: (name) => edits.rename(labels, entity, name, labels.type(entity)),
        }),
    },
    !(listing instanceof Terms) && {
      key: "S",
      label: "Split",
      title: `This mention and the later ones${listing ? "" : " in this passage"} become a new entity`,
      enabled: isMention && !opening.chosen && fromHere.length < labels.of(entity).length,
      run: edit(edits.split, subject, listing ? [0, text.length] : passage),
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
      title: listing || opening.chosen ? "All of its mentions" : "Its mentions in this passage",
      enabled: isMention,
      run: removeAll,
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
    !listing &&
      opening.hasDoubts && {
        key: "T",
        label: "Next row",
        title: "Choose the next wording in the list of main entities",
        run: () => opening.step(),
      },
    {
      key: "!",
      label: "Flag",
      title: "Leave your lead a note",
      enabled: some,
      run: () =>
        view.waiting(
          async () =>
            (await flag(text, subject, view.annotator)) && view.say("Your lead has the note."),
        ),
    },
    {
      key: "*",
      label: "Rule",
      title: "Decide about these words once, for every document",
      run: () =>
        view.waiting(async () => {
          const draft = view.ruleOffers.draft(subject && text.words(subject), isMention);
          const said = await askForRule(view.setting, draft);
          await work.refresh();
          view.say(said ?? "");
        }),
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
export function previewing(view) {
  const listing = /** @type {Occurrences} */ (view.listing);
  const whole = [0, view.work.text.length];
  const isWhole = same(listing.range, whole);
  const strike = () => {
    listing.toggle();
    listing.move(1);
    view.draw();
  };
  const limit = () => {
    listing.range = isWhole ? view.shown : whole;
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
    !same(view.shown, whole) && {
      key: "P",
      label: `${isWhole ? "☐" : "☑"} This passage only`,
      run: limit,
    },
    ...turning(view),
  ];
}
