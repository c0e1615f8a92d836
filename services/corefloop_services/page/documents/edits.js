// Everything that an annotator can do to the labels. Each function gives a step, and changes nothing.

/** @import { Labels } from "./labels.js" */
import { counted } from "../dom.js";
import { crosses, inOrder, same, spanOf, within } from "../text.js";
import { keyOf } from "./labels.js";
import { core, hasSameHead, isCutOf, isPointing, wording } from "./wording.js";

const LEAST_CHANCE = 0.03; // Of a link, for words that nobody has marked to become a guess.

const quoted = (words) => `“${words}”`;

/** @type {(labels: Labels, spans: Span[]) => string} */
const described = (labels, spans) =>
  spans.length === 1 ? quoted(labels.text.excerpt(spans[0])) : counted(spans.length, "mention");

/** @type {(spans: Span[], entity: string | null, source?: Source) => Placement[]} */
const placements = (spans, entity, source = spans.length > 1 ? "bulk" : "marked") =>
  spans.map((span) => ({ span, entity, source }));

/**
 * A new mention takes the place of the guesses that it cuts across, and of those that are another
 * cut of it: they have its words, or they are in doubt, share an edge with it and are in its entity.
 * @type {(labels: Labels, span: Span, entity?: string) => Labelled[]}
 */
function displaced(labels, span, entity) {
  if (labels.at(span)) return [];
  const words = core(labels.text, span);
  /** @param {Labelled} guess */
  const isAnotherCut = (guess) =>
    same(core(labels.text, guess.span), words) ||
    (guess.entity === entity &&
      !guess.sure &&
      (guess.span[0] === span[0] || guess.span[1] === span[1]));
  return labels
    .overlapping(span)
    .filter((m) => m.source === "guessed" && (crosses(m.span, span) || isAnotherCut(m)));
}

/**
 * `wrong` are further mentions that go.
 * @type {(labels: Labels, spans: Span[], entity: string, source?: Source, wrong?: Labelled[]) => Step}
 */
export function put(labels, spans, entity, source, wrong = []) {
  const replaced = new Set([...wrong, ...spans.flatMap((span) => displaced(labels, span, entity))]);
  const gone = [...replaced].map(({ span }) => span);
  const made = placements(spans, entity, source);
  const target = labels.entities.has(entity) ? quoted(labels.name(entity)) : "a new entity";
  const instead = gone.length ? `, in place of ${described(labels, gone)}` : "";
  return {
    says: `Put ${described(labels, spans)} in ${target}${instead}`,
    placed: [...placements(gone, null, made[0].source), ...made],
  };
}

/** @type {(labels: Labels, spans: Span[]) => Step} */
export const startEntity = (labels, spans) => put(labels, spans, labels.unusedId(spans[0]));

/** @type {(labels: Labels, spans: Span[], name: string) => Step} */
export function startNamed(labels, spans, name) {
  const { says, placed } = startEntity(labels, spans);
  const named = { entity: placed.at(-1).entity, name, type: "" };
  return { says: `${says}, named ${quoted(name)}`, placed, named };
}

/**
 * Selected words replace the mentions that are other cuts of them, unless someone has marked one
 * singly and saved it. They go to the likeliest entity: that of such a cut, or of the nearest
 * mention with the same words, or of the mention that the model would link them to. Else they begin
 * a new one, and the words that the model would link them to join it as a guess.
 * @type {(labels: Labels, span: Span) => Step}
 */
export function mark(labels, span) {
  const { text } = labels;
  const words = wording(text, span);
  const isAlike = (m) => wording(text, m.span) === words;
  const nearby = isPointing(text, words) ? [Math.max(0, span[0] - 300), span[0]] : [0, span[0]];
  const later = isPointing(text, words) ? [] : labels.within([span[1], text.length]);
  const isBack = labels.placed.has(keyOf(span)); // Selected again after it was replaced: both stay.
  const yields = (m) => m.source !== "marked" || labels.placed.has(keyOf(m.span));
  const open = labels
    .overlapping(span)
    .filter((m) => m.source === "guessed" || (yields(m) && !isBack));
  const surely = open.filter(
    (m) => crosses(m.span, span) || isAlike(m) || hasSameHead(text, m.span, span),
  );
  const likely = open.filter((m) => !m.sure && isCutOf(text, m.span, span));
  const partner = partnerOf(labels, span);
  const model =
    surely[0] ??
    labels.within(nearby).findLast(isAlike) ??
    later.find(isAlike) ??
    labels.at(partner) ??
    likely[0];
  const entity = model?.entity ?? labels.unusedId(span);
  const step = put(labels, [span], entity, "marked", [...surely, ...likely]);
  if (!model && partner)
    return {
      says: `${step.says}, with ${described(labels, [partner])} as a guess`,
      placed: [{ span: partner, entity, source: "guessed", follows: span }, ...step.placed],
    };
  const other = step.placed.length === 1 && closest(labels, span);
  const remark = other && `Press B if it should replace ${described(labels, [other.span])}.`;
  return remark ? { ...step, remark } : step;
}

/**
 * What the model would link the span to: a mention, or words that are still free to become one.
 * @type {(labels: Labels, span: Span) => Span | undefined}
 */
function partnerOf(labels, span) {
  const { saved, placed } = labels;
  const isFree = (words) =>
    !placed.has(keyOf(words)) &&
    !saved.passages.some((passage) => passage.is_read && within(words, spanOf(passage))) &&
    !labels.overlapping(words).some((m) => crosses(m.span, words));
  return saved.partners
    .get(keyOf(span))
    ?.filter(({ span: [first, end] }) => end <= span[0] || span[1] <= first)
    .find(({ span, chance }) => labels.at(span) || (chance >= LEAST_CHANCE && isFree(span)))?.span;
}

/** The mention that shares most with the span, other than itself. @type {(labels: Labels, span: Span) => Labelled | undefined} */
export function closest(labels, span) {
  /** @param {Labelled} mention */
  const share = ({ span: [first, end] }) =>
    (Math.min(end, span[1]) - Math.max(first, span[0])) /
    (Math.max(end, span[1]) - Math.min(first, span[0]));
  return labels
    .overlapping(span)
    .filter((m) => !same(m.span, span))
    .sort((a, b) => share(b) - share(a) || b.span[1] - a.span[1])[0];
}

/** The span is the right cut of the closest mention, and takes its entity. @type {(labels: Labels, span: Span) => Step} */
export function recut(labels, span) {
  const old = closest(labels, span);
  return {
    says: `Changed ${described(labels, [old.span])} to ${described(labels, [span])}`,
    placed: [...placements([old.span], null), ...put(labels, [span], old.entity).placed],
  };
}

/** @type {(labels: Labels, spans: Span[], source?: Source) => Step} */
export const remove = (labels, spans, source) => ({
  says: `Removed ${described(labels, spans)}`,
  placed: placements(spans, null, source),
});

/**
 * For a step on an entity that stops at the passage, and was meant for these mentions.
 * @type {(step: Step, meant: Labelled[], key: string) => Step}
 */
export function inPassage(step, meant, key) {
  const left = meant.length - step.placed.length;
  const remark = `That leaves ${left} outside this passage. For all, undo and use ${key} in All mentions.`;
  return left > 0 ? { ...step, remark } : step;
}

/**
 * The mention, and its entity's later ones in `range`, become a new entity.
 * @type {(labels: Labels, span: Span, range: Span) => Step}
 */
export function split(labels, span, range) {
  const meant = labels.of(labels.at(span).entity).filter((m) => inOrder(m.span, span) >= 0);
  const taken = meant.map((m) => m.span).filter((s) => within(s, range) || same(s, span));
  return inPassage(startEntity(labels, taken), meant, "S");
}

/** @type {(labels: Labels, entity: string, into: string) => Step} */
export function merge(labels, entity, into) {
  const takesName = labels.given(entity).name && !labels.given(into).name;
  const [gone, kept] = [entity, into].map((id) => quoted(labels.name(id)));
  return {
    says: `Merged ${gone} into ${kept}${takesName ? `, which is now called ${gone}` : ""}`,
    merged: { entity, into },
  };
}

/**
 * A name that was left as the dialog showed it has not been typed.
 * @type {(labels: Labels, entity: string, name: string, type: string) => Step}
 */
export const rename = (labels, entity, name, type) => ({
  says:
    name && name !== labels.name(entity)
      ? `Renamed ${quoted(labels.name(entity))} to ${quoted(name)}`
      : `Changed the name or type of ${quoted(labels.name(entity))}`,
  named: { entity, name: name === labels.name(entity) ? labels.given(entity).name : name, type },
});

/** These mentions were seen, and are right as they are. @type {(labels: Labels, spans: Span[]) => Step} */
export const confirm = (labels, spans) => ({
  says: "Confirmed the main entities",
  isConfirmation: true,
  placed: spans
    .map((span) => labels.at(span))
    .filter(({ source }) => source === "guessed")
    .map(({ span, entity }) => ({ span, entity, source: "accepted" })),
});
