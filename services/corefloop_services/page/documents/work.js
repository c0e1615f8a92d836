// One person's work on one document. Unsaved steps are kept in the browser until the service has them.

import { call, documentPath, Refused, tryOnce } from "../api.js";
import { Text } from "../text.js";
import { Labels, Saved } from "./labels.js";
import { decisionsOf, reviewOf } from "./save_body.js";

const entitiesPath = (id) => `entities/${encodeURIComponent(id)}`;
export const newRequestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Work {
  isStale = false; // A save has gone through that `saved` does not show yet.
  isRemoved = false;
  #numbers = new Map();
  #drafts;

  /**
   * For a second opinion, `blindAt` is the first token of its passage.
   * @param {Setting} setting
   */
  static async open(id, setting, blindAt = null) {
    const subject = blindAt === null ? `draft ${id}` : `second ${blindAt} ${id}`;
    const [stored, view, left] = await Promise.all([
      call("GET", documentPath(id, "none")),
      call("GET", entitiesPath(id) + (blindAt === null ? "" : "?guesses=unaided")),
      setting.drafts.leftBehind(subject),
    ]);
    const cuts = view.passages.map(({ token_start }) => token_start);
    const draft = setting.drafts.takeOver(subject, left);
    return new Work(new Text(stored, cuts), new Saved().update(view), draft, setting, blindAt);
  }

  /**
   * @param {Text} text
   * @param {Saved} saved
   * @param {Draft} draft
   * @param {Setting} setting
   */
  constructor(text, saved, draft, { annotator, drafts }, blindAt = null) {
    this.isBlind = blindAt !== null;
    this.#drafts = drafts;
    this.text = text;
    this.saved = saved;
    this.annotator = annotator;
    this.draft = draft;
    this.#relabel();
    for (const entity of this.bySize()) this.number(entity);
  }

  /** Only the list of documents says whether a lead has removed this one. */
  async checkRemoval() {
    const { id } = this.text;
    const reply = await tryOnce("GET", `documents?show=removed&search=${encodeURIComponent(id)}`);
    this.isRemoved = Boolean(reply?.documents.some((entry) => entry.id === id));
  }

  /** The entities' ids, the one with most mentions first. */
  bySize() {
    const { entities } = this.labels;
    return [...entities.keys()].sort((a, b) => entities.get(b).length - entities.get(a).length);
  }

  /** An entity keeps its number, and so its colour, for as long as the document is open. */
  number(entity) {
    if (!this.#numbers.has(entity)) this.#numbers.set(entity, this.#numbers.size + 1);
    return this.#numbers.get(entity);
  }

  /** The entities numbered 1 to 9, which have a key each. */
  keyed() {
    return [...this.#numbers.keys()]
      .slice(0, 9)
      .filter((entity) => this.labels.entities.has(entity));
  }

  /** @param {Step} step */
  apply(step) {
    this.#change([...this.draft.steps, step], []);
  }

  undo() {
    const { steps, undone } = this.draft;
    this.#change(steps.slice(0, -1), [...undone, steps.at(-1)]);
    return steps.at(-1);
  }

  redo() {
    const { steps, undone } = this.draft;
    this.#change([...steps, undone.at(-1)], undone.slice(0, -1));
    return undone.at(-1);
  }

  /** The steps of a save that was taken back, but for a confirmation. @param {PastSave} past */
  restore({ steps, body }) {
    this.draft.basedOn = Math.min(body.based_on, this.draft.basedOn ?? Infinity);
    this.#change([...steps.filter((step) => !step.isConfirmation), ...this.draft.steps], []);
  }

  /** With `isQuick`, the model's guesses in a long document may be from before the last save. */
  async refresh(isQuick = false) {
    const guesses = this.isBlind ? "unaided" : isQuick ? "recent" : "current";
    const query = `since=${this.saved.view}&guesses=${guesses}`;
    this.saved.update(await call("GET", `${entitiesPath(this.text.id)}?${query}`));
    this.isStale = false;
    this.#relabel();
  }

  /**
   * The body of a save. If it failed before and nothing has changed, it is the same request.
   * @param {Span | null} read
   * @param {{seconds: number, actions?: number}} effort
   */
  request(read, effort) {
    const content = {
      document_id: this.text.id,
      annotator: this.annotator,
      based_on: Math.min(this.draft.basedOn ?? Infinity, this.saved.version),
      ...(this.isBlind ? reviewOf : decisionsOf)(this.labels, read),
    };
    const { request_id: id, seconds, actions, ...failed } = this.draft.failed ?? {};
    if (JSON.stringify(failed) === JSON.stringify(content))
      return { ...content, seconds, actions, request_id: id };
    return {
      ...content,
      seconds: effort.seconds,
      actions: this.isBlind ? undefined : effort.actions,
      request_id: newRequestId(),
    };
  }

  /** Gives the receipt. If the page is closed meanwhile, `draft.sending` is there to send again. */
  async send(body) {
    this.#keep({ ...this.draft, sending: body, failed: undefined });
    try {
      const receipt = await call("POST", this.isBlind ? "review?clusters=none" : "save", body);
      this.#keep({ steps: [], undone: [] });
      this.isStale = true;
      return receipt;
    } catch (error) {
      if (error instanceof Refused) this.#keep({ ...this.draft, sending: undefined, failed: body });
      throw error;
    }
  }

  discard() {
    this.#keep({ steps: [], undone: [] });
    this.#relabel();
  }

  #change(steps, undone) {
    const basedOn =
      steps.length || undone.length ? (this.draft.basedOn ?? this.saved.version) : undefined;
    this.#keep({ steps, undone, basedOn });
    this.#relabel();
  }

  /** @param {Draft} draft */
  #keep(draft) {
    this.draft = this.#drafts.keep(draft);
  }

  #relabel() {
    this.labels = new Labels(this.text, this.saved, this.draft.steps);
  }
}
