// The words that decide what counts as a use of a term. Other languages have punctuation, and the
// function words that the service sends.

const wordSet = (words) => new Set(words.split(" "));
const PRONOUNS = [
  "i me my mine myself",
  "we us our ours ourselves",
  "you your yours yourself yourselves",
  "he him his himself",
  "she her hers herself",
  "it its itself",
  "they them their theirs themselves",
];

const ENGLISH = {
  articles: wordSet("the this"),
  possessives: wordSet("'s ’s"),
  before: wordSet('the this " “ ('),
  after: wordSet("'s ’s \" ” ) , . ; : ' ’"),
  anyOne: wordSet("a an any each every such no either neither other another all one"),
  openers: wordSet("the this if in for and or when upon to by of whereas unless provided"),
  afterAHead: wordSet(
    "of in on at for to from with by about under between that which who whose where ( ,",
  ),
  joining: wordSet("and or nor & / ; :"),
  pointing: wordSet("he she it they this that these those"),
  firstForm: new Map(
    PRONOUNS.flatMap((forms) => forms.split(" ").map((form) => [form, forms.split(" ")[0]])),
  ),
};

const NEUTRAL = {
  articles: new Set(),
  possessives: new Set(),
  before: wordSet('" “ „ « ( （ 「'),
  after: wordSet('" ” “ » ) ） 」 , . ; : ， 。 ،'),
  anyOne: new Set(),
  afterAHead: wordSet("( ,"),
  joining: new Set(),
  firstForm: new Map(),
};
const made = new WeakMap();

/** @type {(text: import("../text.js").Text) => typeof ENGLISH} */
export function listsFor(text) {
  if (text.language === "en") return ENGLISH;
  const words = text.functionWords;
  if (!made.has(text)) made.set(text, { ...NEUTRAL, openers: words, pointing: words });
  return made.get(text);
}
