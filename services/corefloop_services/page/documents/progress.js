// Moving through the work: opening passages, saving, and taking a save back. Leaving always saves.

/** @import { DocumentsView } from "./view.js" */
import { call, Refused } from "../api.js";
import { confirmed } from "../dialogs.js";
import { counted } from "../dom.js";
import { HOLDING_OUT } from "../lead/wording.js";
import { same, spanOf, within } from "../text.js";
import { newRequestId, Work } from "./work.js";

const SKIPS_KEPT = 200;
const SAVES_KEPT = 5;

export class Progress {
  /** @type {PastSave | null} The save that was just taken back. */
  takenBack = null;
  #queryId = null;

  /** @param {DocumentsView} view */
  constructor(view) {
    this.view = view;
    this.memory = view.memory;
  }

  /** Whether the next passage is this document's next, and not the model's choice. */
  get stays() {
    return this.memory.get("stays", false);
  }

  set stays(value) {
    this.memory.set("stays", value);
  }

  /** @returns {PastSave[]} */
  get saves() {
    return this.memory.get("saves", []);
  }

  /** Back to where the annotator was, even if the lease has lapsed. */
  async resume() {
    const { id, token, isBlind, span } = this.memory.get("place") ?? {};
    try {
      if (id !== undefined) await this.#open(id, token, { isBlind });
    } catch (error) {
      this.memory.set("place", null); // So that a reload gets past a document that has gone.
      if (!(error instanceof Refused) || error.status !== 404) throw error;
      this.#forget(id);
      return this.#next();
    }
    if (id !== undefined) await this.view.work.checkRemoval();
    const { sending } = this.view.work?.draft ?? {};
    if (sending) await this.#send(sending);
    if (id === undefined || sending?.passage) return this.#next();
    if (sending) await this.view.work.refresh();
    if (span) this.view.showText(span);
    else this.view.begin();
  }

  async goTo(id, token = null) {
    await this.save();
    const { work } = this.view;
    this.view.opening.leave();
    await this.#open(id, token);
    if (this.view.work !== work) await this.view.work.checkRemoval();
    this.view.begin();
  }

  /** Save the steps, if there are any, without saying that the passage has been read. */
  async save() {
    const { work } = this.view;
    if (!work?.draft.steps.length || work.isBlind) return; // A second opinion is all or nothing.
    await this.#send(work.request(null, this.#effort));
    await work.refresh();
  }

  async complete() {
    const { work, passage } = this.view;
    await this.#send(work.request(passage, this.#effort));
    await this.#next();
  }

  async skip() {
    const { work, passageState } = this.view;
    await this.save();
    this.view.opening.leave();
    if (!passageState.is_read) {
      const skipped = [...this.memory.get("skipped", []), this.#queryId ?? passageState.id];
      this.memory.set("skipped", skipped.slice(-SKIPS_KEPT));
      this.view.say(`Skipped ${this.view.passageName}.`);
    }
    if (work.saved.passages.every(({ is_read }) => is_read) || this.view.isLast) this.stays = false;
    await this.#next();
  }

  async holdOut() {
    const { work } = this.view;
    const held_out = !work.saved.heldOut;
    if (held_out && !(await confirmed("Hold this document out?", HOLDING_OUT, "Hold out"))) return;
    const { dev_set } = await call(
      "PATCH",
      `documents?by=${encodeURIComponent(this.view.annotator)}`,
      { ids: [work.text.id], held_out },
    ).catch((error) => {
      throw error.status === 409 ? new Refused(error.cause) : error;
    });
    this.stays ||= held_out;
    await work.refresh();
    this.view.say(`${held_out ? "Held out." : "No longer held out."} ${dev_set.advice}`);
  }

  async takeBack() {
    const past = this.saves.at(-1);
    const question = `Nothing unsaved is left to undo. Your last save was ${past.says}.`;
    if (!(await confirmed("Take back your last save?", question, "Take it back"))) return;
    const by = encodeURIComponent(this.view.annotator);
    await call("DELETE", `answers/${past.answer}?clusters=none&annotator=${by}`);
    this.memory.set("saves", this.saves.slice(0, -1));
    await this.#open(past.body.document_id, past.token, { isQuick: false, isBlind: past.isBlind });
    this.view.work.restore(past);
    this.view.showText();
    this.takenBack = past;
    const kept = this.view.work.draft.steps.length ? "Your changes are here, unsaved; " : "";
    this.view.say(`Took back the save of ${past.says}. ${kept}Redo saves it again.`);
  }

  async saveAgain() {
    const { body, steps } = this.takenBack;
    await this.#send({ ...body, request_id: newRequestId() }, steps);
    await this.view.work.refresh();
  }

  /** @param {Dispute} dispute */
  async settle({ answer_id, mention, ...sides }, keep) {
    const body = { keep, mention, annotator: this.view.annotator };
    await call("POST", `contradictions/${answer_id}?clusters=none`, body).catch((error) => {
      if (error.status !== 409) throw error;
      keep = null;
    });
    await this.view.work.refresh();
    this.view.say(
      keep
        ? `Settled “${mention.text}”: ${sides[keep].says}.`
        : "Someone has settled that already.",
    );
  }

  get #effort() {
    const { stopwatch, actionCount } = this.view;
    return { seconds: stopwatch.seconds, actions: actionCount.value || undefined };
  }

  async #send(body, steps = this.view.work.draft.steps) {
    const { work, passage, passageName } = this.view;
    const { answer_id: answer, disputed } = await work.send(body).catch((error) => {
      if (error.status !== 404) throw error;
      work.discard();
      this.#forget(work.text.id);
      throw new Refused("A lead has erased this document, so nothing was saved. Reload the page.");
    });
    const { isBlind } = work;
    const read = isBlind ? `your second opinion on ${passageName}` : `${passageName} as read`;
    const what = body.passage ? read : counted(steps.length, "change");
    const says = `${what}, in “${work.text.id}”`;
    /** @type {PastSave} */
    const past = { answer, body, steps, token: passage[0], isBlind, says };
    this.memory.set(
      "saves",
      [...this.saves.filter((old) => old.answer !== answer), past].slice(-SAVES_KEPT),
    );
    this.takenBack = null;
    this.view.ruleOffers.saved();
    this.view.stopwatch.start(0);
    this.view.actionCount.reported(body.actions);
    this.view.say(`Saved ${what}.`);
    if (disputed.length && !isBlind)
      this.view.warn(
        `A colleague decided ${counted(disputed.length, "mention")} otherwise in the meantime. ` +
          "Theirs stands until someone settles it, in the text or in the overview. The rest of yours is in.",
      );
  }

  /** For a document that has been erased. What is kept of past saves quotes its words. */
  #forget(id) {
    this.stays = false;
    const others = this.saves.filter(({ body }) => body.document_id !== id);
    this.memory.set("saves", others);
  }

  async #next() {
    const { view } = this;
    const only = this.stays ? view.work?.text.id : undefined;
    const request = { annotator: view.annotator, kind: "passage", document_id: only };
    const skip = this.memory.get("skipped", []);
    const [query] = (await call("POST", "select", { ...request, skip })).queries;
    if (query) {
      await this.#open(query.document_id, query.passage.token_start, {
        isBlind: query.second_opinion,
      });
      this.#queryId = query.id;
      return view.begin();
    }
    this.memory.set("skipped", null); // They come round again.
    if (view.work?.isBlind && view.work.isStale)
      await this.#open(view.work.text.id, view.passage[0]);
    else await view.work?.refresh();
    this.memory.set("place", null);
    view.isLast = true;
    const isFinished = view.work?.saved.passages.every(({ is_read }) => is_read);
    if (only === undefined) view.say("No passage is left for you.");
    else
      view.say(
        isFinished
          ? "This document is finished."
          : "The rest of this document is skipped, or with colleagues.",
      );
  }

  /** Without a token, a passage that is neither read nor held: the opening, or else the first. */
  async #open(id, token, { isQuick = true, isBlind = false } = {}) {
    const { view } = this;
    if (view.work?.text.id === id && !view.work.isBlind && !isBlind)
      await view.work.refresh(isQuick);
    else view.work = await Work.open(id, view.setting, isBlind ? token : null);
    const { passages, opening } = view.work.saved;
    const isFree = (p) => !p.is_read && p.held_by.every((name) => name === view.annotator);
    const holds = (p) => within([token, token + 1], spanOf(p));
    const fitting = passages.filter(token === null ? isFree : holds).map(spanOf);
    const passage = fitting.find((span) => same(span, opening)) ?? fitting[0] ?? opening;
    const place = this.memory.get("place");
    const isResumed = place?.id === id && place.token === passage[0];
    this.#queryId = this.takenBack = null;
    view.open(passage, isResumed ? place.seconds : 0);
  }
}
