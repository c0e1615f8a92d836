// Keeping the lease on the open passage for as long as the annotator is at work on it.

/** @import { DocumentsView } from "./view.js" */
import { tryOnce } from "../api.js";

const RENEW_MILLISECONDS = 5000;

export class Lease {
  /** @type {string | null} Somebody else who is in the passage. */
  heldBy = null;
  isBehind = false; // Whether someone has saved since the document was last fetched.
  #renewed = -Infinity;

  /** @param {DocumentsView} view */
  constructor(view) {
    this.view = view;
    for (const type of ["keyup", "pointerup", "wheel"])
      addEventListener(
        type,
        () => performance.now() - this.#renewed > RENEW_MILLISECONDS && this.renew(),
        { passive: true },
      );
  }

  /** The passage is another, or has been fetched again. */
  reset() {
    Object.assign(this, { heldBy: null, isBehind: false });
    this.#renewed = -Infinity;
  }

  async renew() {
    const { view } = this;
    const { work, passage } = view;
    if (!work || view.busy || view.isLast || view.element.hidden) return;
    this.#renewed = performance.now();
    view.remember();
    const body = {
      document_id: work.text.id,
      annotator: view.annotator,
      passage: work.text.range(passage),
      second_opinion: work.isBlind,
    };
    const reply = await tryOnce("POST", "lease", body);
    if (!reply || view.busy || view.passage !== passage) return;
    const isBehind = !work.isBlind && reply.version > work.saved.version;
    if (this.heldBy === reply.held_by && this.isBehind === isBehind) return;
    Object.assign(this, { heldBy: reply.held_by, isBehind });
    view.drawFooter();
  }
}
