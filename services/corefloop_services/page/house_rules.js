// Making a house rule, after seeing what it touches; and the rules that the service suggests.

import { call, Refused, tryOnce } from "./api.js";
import { form } from "./dialogs.js";
import { counted, fill, h, notice } from "./dom.js";
import { input, select } from "./lead/parts.js";

const KINDS = {
  never: "are never a mention",
  always: "are always one entity within a document",
  same: "are the same entity as other words",
};
const TYPING_MILLISECONDS = 300;
const SAVES_BETWEEN_CHECKS = 3;
const QUIET_MILLISECONDS = 2000; // The next passage comes first.

/**
 * A sentence on what was done, or null if the person cancels. `draft` fills the dialog in.
 * @type {(setting: {annotator: string, mayLead: boolean}, draft?: {kind?: string, wordings?: string[]}) => Promise<string | null>}
 */
export async function askForRule({ annotator, mayLead }, { kind = "never", wordings = [] } = {}) {
  const [one, other] = [0, 1].map((n) =>
    input({ value: wordings[n] ?? "", maxLength: 200, dir: "auto" }),
  );
  const kinds = Object.assign(select("Rule", KINDS), { value: kind });
  const second = h("label", {}, h("span", {}, "Others"), other);
  const preview = h("div.preview", { role: "status" });
  const rule = () => ({
    kind: kinds.value,
    wordings: (kinds.value === "same" ? [one, other] : [one]).map(({ value }) => value),
  });
  const answer = form(
    mayLead ? "Make a house rule" : "Propose a house rule",
    [
      h("label", {}, h("span", {}, "Words"), one),
      h("label", {}, h("span", {}, "Rule"), kinds),
      second,
      preview,
      h("p.hint", {}, "It holds in every document, except where a person has decided otherwise."),
    ],
    mayLead ? "Make the rule" : "Propose it to the lead",
  );
  /** @type {HTMLButtonElement} */
  const yes = one.form.querySelector("button.primary");
  let timer = null;
  const look = async (round) => {
    const found = await refusedOr(call("POST", "rules/preview", rule()));
    if (round !== timer) return;
    yes.disabled = found instanceof Refused;
    fill(preview, yes.disabled ? notice(found.cause) : touched(found));
  };
  one.form.oninput = () => {
    clearTimeout(timer);
    second.hidden = kinds.value !== "same";
    yes.disabled = true; // Until its uses have been shown.
    const isWhole = rule().wordings.every((words) => words.trim());
    fill(preview, isWhole && h("p.soft", {}, "Looking for its uses…"));
    timer = isWhole ? setTimeout(() => look(timer), TYPING_MILLISECONDS) : null;
  };
  one.form.oninput(null);
  if ((await answer) !== "yes") return null;
  const made = await refusedOr(call("POST", "rules", { ...rule(), annotator }));
  if (made instanceof Refused) return `${made.cause}`;
  return `${made.state === "proposed" ? "Proposed to your lead" : "House rule"}: ${made.sentence}`;
}

/** As in "Corrected 5 times, and never the other way". */
export function timesCorrected({ kind, corrections, opposite }) {
  const often = (count) => (kind === "same" ? `in ${counted(count, "document")}` : counted(count, "time"));
  return `Corrected ${often(corrections)}, and ${opposite ? often(opposite) : "never"} the other way`;
}

/** While someone annotates, it finds rules to offer them. Each is shown on a few screens only. */
export class RuleOffers {
  #offer = null;
  #next = null;
  #saves = 0;

  /** @param {import("./memory.js").Memory} memory */
  constructor(memory) {
    this.memory = memory;
  }

  get words() {
    const offer = this.#offer;
    return offer && `${timesCorrected(offer)}: ${offer.sentence} Press * to see it as a rule.`;
  }

  /** An offer comes and goes only with a save, so that the text never moves under the pointer. */
  saved() {
    const offered = this.memory.get("rules offered", []);
    if (this.#next) this.memory.set("rules offered", [...offered, this.#next.sentence]);
    const isDue = ++this.#saves % SAVES_BETWEEN_CHECKS === 0;
    [this.#offer, this.#next] = [this.#next ?? (isDue ? null : this.#offer), null];
    if (isDue) setTimeout(() => this.#check(), QUIET_MILLISECONDS);
  }

  /** What the dialog begins with: the chosen words, or else the rule on offer. */
  draft(words, isMention) {
    const wording = words?.replace(/\s+/g, " ").replace(/['’]s$/i, "");
    if (wording) return { kind: isMention ? "never" : "always", wordings: [wording] };
    const offer = this.#offer ?? {};
    this.#offer = null;
    return offer;
  }

  async #check() {
    const { suggestions = [] } = (await tryOnce("GET", "rules/suggestions")) ?? {};
    const offered = this.memory.get("rules offered", []);
    this.#next = suggestions.find(({ sentence }) => !offered.includes(sentence));
  }
}

function touched({ uses, documents, sample }) {
  const row = ({ document_id: id, before, text, after }) =>
    h("p", { dir: "auto", title: id }, `…${before}`, h("mark", {}, text), `${after}…`);
  return [
    h("p", {}, h("b", {}, `It touches ${counted(uses, "use")} in ${counted(documents, "document")}.`)),
    sample.map(row),
  ];
}

const refusedOr = (reply) =>
  reply.catch((error) => {
    if (error instanceof Refused) return error;
    throw error;
  });
