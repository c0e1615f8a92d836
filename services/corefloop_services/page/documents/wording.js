// Which mentions are uses of one term, and where else the text uses it.

/** @import { Labels } from "./labels.js" */
/** @import { Text } from "../text.js" */
import { crosses, same, spanOf, within } from "../text.js";
import { listsFor } from "./word_lists.js";

const formOf = (text, word) => listsFor(text).firstForm.get(word) ?? word;
const isCapitalised = (word) => /^\p{Lu}/u.test(word);
const hasNoCase = (word) => /^\p{Lo}/u.test(word); // As in Chinese, Hebrew and Arabic.
const isInCapitals = (words) => words === words.toUpperCase();

/** The span without its article, quotation marks and possessive. @type {(text: Text, span: Span) => Span} */
export function core(text, [first, end]) {
  while (end - first > 1 && listsFor(text).before.has(text.lowered[first])) first++;
  while (end - first > 1 && listsFor(text).after.has(text.lowered[end - 1])) end--;
  return [first, end];
}

/** The same for "the Seller's" and "SELLER", and for "you" and "your". @type {(text: Text, span: Span) => string} */
export function wording(text, span) {
  return text.lowered
    .slice(...core(text, span))
    .map((word) => formOf(text, word))
    .join(" ");
}

/**
 * Whether one phrase only goes on where the other ends: "the term", "the term of the lease".
 * @type {(text: Text, one: Span, other: Span) => boolean}
 */
export function hasSameHead(text, one, other) {
  const rest = text.lowered.slice(Math.min(one[1], other[1]), Math.max(one[1], other[1]));
  return (
    one[0] === other[0] &&
    listsFor(text).afterAHead.has(rest[0]) &&
    !(rest[0] === "," && rest.includes("and") && !listsFor(text).afterAHead.has(rest[1]))
  );
}

/**
 * Whether one span holds the other and both cut one mention, as "old" and "the old landlord" do.
 * A possessor, a name before a noun, one of a list, or a phrase after "of" is another mention.
 * @type {(text: Text, old: Span, selected: Span) => boolean}
 */
export function isCutOf(text, old, selected) {
  const { afterAHead, anyOne, articles, firstForm, joining, possessives } = listsFor(text);
  const [part, phrase] = within(old, selected) ? [old, selected] : [selected, old];
  const [inner, outer, words] = [core(text, part), core(text, phrase), wording(text, part)];
  if (text.language !== "en" || !within(part, phrase)) return false;
  if (firstForm.has(words) || isPointing(text, words)) return false;
  const before = text.lowered.slice(outer[0], inner[0]);
  const after = text.lowered.slice(inner[1], outer[1]);
  const isWhole = [articles, anyOne, firstForm].some((list) => list.has(text.lowered[part[0]]));
  if (isInApposition(text, part, phrase)) return true;
  if (after.length === 1 && /sel(f|ves)$/.test(after[0]) && !before.length) return true;
  if (before.some((word) => isWhole || afterAHead.has(word) || joining.has(word))) return false;
  if (!after.length) return true;
  if (afterAHead.has(after[0])) return hasSameHead(text, inner, [inner[0], outer[1]]);
  if (after.some((word) => possessives.has(word) || joining.has(word)) || /^['’]$/.test(after[0]))
    return false;
  const [last, next] = [inner[1] - 1, inner[1]].map((token) => isCapitalised(text.word(token)));
  return isWhole || !last || (next && part === old); // "Dhaka" can stand in "Dhaka University".
}

/**
 * Whether the part is a name that ends the phrase, as in "my client, Mr. Reed".
 * @type {(text: Text, part: Span, phrase: Span) => boolean}
 */
function isInApposition(text, part, phrase) {
  const { afterAHead, joining } = listsFor(text);
  const title = text.lowered.slice(phrase[0], part[0] - 1);
  return (
    part[0] - 1 > phrase[0] &&
    text.lowered[part[0] - 1] === "," &&
    core(text, part)[1] === core(text, phrase)[1] &&
    isCapitalised(text.word(part[0])) &&
    (title.join(" ") === "i" || !isCapitalised(text.word(part[0] - 2))) && // Not "Akron, Ohio".
    !title.some((word) => afterAHead.has(word) || joining.has(word))
  );
}

/** Whether it means something else from one sentence to the next, as "it" does. */
export const isPointing = (text, words) =>
  [words, words.replaceAll(" ", "")].some((form) => listsFor(text).pointing.has(form));

/** Whether all its uses are likely to mean the same. @type {(text: Text, span: Span) => boolean} */
export function isTerm(text, span) {
  const words = wording(text, span);
  const [first, end] = core(text, span);
  const hasCapitals = [first, end - 1]
    .map((token) => text.word(token))
    .every((word) => isCapitalised(word) || hasNoCase(word));
  return !isPointing(text, words) && (listsFor(text).firstForm.has(words) || hasCapitals);
}

/** An entity's mentions by wording, the commonest first. @type {(labels: Labels, entity: string) => Span[][]} */
export function terms(labels, entity) {
  const groups = new Map();
  for (const { span } of labels.of(entity)) {
    const words = wording(labels.text, span);
    if (!groups.has(words)) groups.set(words, []);
    groups.get(words).push(span);
  }
  return [...groups.values()].sort((one, other) => other.length - one.length);
}

/**
 * The other uses of the words at `example` in `range`, but for those that people have already put
 * in the entity. One with a `doubt` is best left out.
 * @type {(labels: Labels, example: Span, entity: string, range: Span) => Occurrence[]}
 */
export function occurrences(labels, example, entity, range) {
  const { text } = labels;
  const pattern = text.lowered.slice(...core(text, example)).map((word) => formOf(text, word));
  const [found, endings] = [[], takesPossessives(labels)];
  for (let first = range[0]; first + pattern.length <= range[1]; first++) {
    if (!pattern.every((form, n) => formOf(text, text.lowered[first + n]) === form)) continue;
    const words = [first, first + pattern.length];
    const marked = labels.overlapping(words).find(({ span }) => same(core(text, span), words));
    if (marked?.entity === entity && marked.source !== "guessed") continue;
    const span = marked?.span ?? whole(text, words, endings);
    found.push({
      span,
      doubt: marked?.entity === entity ? "" : doubtAbout(labels, example, span, marked),
    });
  }
  return found;
}

/** @type {(text: Text, words: Span, withPossessive: boolean) => Span} */
function whole(text, [first, end], withPossessive) {
  if (listsFor(text).firstForm.has(text.lowered[first]) && end - first === 1) return [first, end];
  return [
    listsFor(text).articles.has(text.lowered[first - 1]) ? first - 1 : first,
    withPossessive && listsFor(text).possessives.has(text.lowered[end]) ? end + 1 : end,
  ];
}

/** Whether a mention includes its 's. It does, unless people here have mostly left that out. @param {Labels} labels */
function takesPossessives({ ordered, text }) {
  const count = (offset) =>
    ordered.filter(
      (m) =>
        m.source === "marked" && listsFor(text).possessives.has(text.lowered[m.span[1] + offset]),
    ).length;
  return count(-1) >= count(0);
}

/** @type {(labels: Labels, example: Span, span: Span, marked?: Labelled) => string} */
function doubtAbout(labels, example, span, marked) {
  const { text } = labels;
  const [own, model] = [core(text, span), core(text, example)];
  const isRead = labels.saved.passages.some((p) => p.is_read && within(span, spanOf(p)));
  if (marked && marked.source !== "guessed") return "someone put it in another entity";
  if (!marked && isRead) return "someone read past it";
  if (labels.overlapping(span).some((m) => m.source !== "guessed" && crosses(m.span, span)))
    return "it cuts across another mention";
  const around = text.words([Math.max(0, own[0] - 2), Math.min(text.length, own[1] + 2)]);
  if (listsFor(text).firstForm.has(wording(text, span))) {
    const word = text.word(own[0]);
    return word === "i" || (["US", "IT"].includes(word) && !isInCapitals(around))
      ? "no pronoun here"
      : "";
  }
  const isName = isCapitalised(text.word(model[1] - 1));
  if (isName && !isCapitalised(text.word(own[1] - 1))) return "no capital letter";
  if (marked) return "";
  if (listsFor(text).anyOne.has(text.lowered[own[0] - 1])) return "any one, and not this one";
  if (!isName) return own[0] === span[0] && model[0] > example[0] ? "part of a longer phrase" : "";
  const continues = (token, gap) =>
    token >= 0 &&
    token < text.length &&
    isCapitalised(text.word(token)) &&
    !listsFor(text).openers.has(text.lowered[token]) &&
    !text.spaceBefore(gap).includes("\n");
  const isPart = continues(own[0] - 1, own[0]) || continues(own[1], own[1]);
  return isPart && !isInCapitals(around) ? "part of a longer name" : "";
}

/**
 * How well typed words fit an entity. 0 to 4 are for its name, from exact to a part of it. 5 is a
 * whole mention or its type, 6 only a part of those, and -1 no fit.
 * @type {(labels: Labels, entity: string, typed: string) => number}
 */
export function fit(labels, entity, typed) {
  const { text } = labels;
  const plain = (words) => words.toLowerCase().replace(/["“”]/g, "").replace(/\s+/g, " ");
  const [sought, name, type] = [typed, labels.name(entity), labels.type(entity)].map(plain);
  const mentions = labels.of(entity).filter(({ span }) => plain(text.words(span)).includes(sought));
  const isWhole = ({ span }) =>
    [span, core(text, span)].some((cut) => plain(text.words(cut)) === sought);
  return [
    labels.name(entity) === typed,
    name === sought,
    [...listsFor(text).articles].some((article) => name === `${article} ${sought}`),
    name.startsWith(sought),
    name.includes(sought),
    type === sought || mentions.some(isWhole),
    type.includes(sought) || mentions.length > 0,
  ].indexOf(true);
}
