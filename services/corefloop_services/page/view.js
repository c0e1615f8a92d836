// What the question and documents views share: a word cursor, a stopwatch, and one request at a time.

import { Refused } from "./api.js";
import { Cursor } from "./cursor.js";
import { Stopwatch } from "./stopwatch.js";

export class DocumentView {
  cursor = new Cursor();
  stopwatch = new Stopwatch();
  /** @type {import("./text.js").Text | null} */
  text = null;
  busy = false;
  notice = null;

  /**
   * @param {HTMLElement} element
   * @param {Setting} setting
   */
  constructor(element, { annotator, memory, protocol }) {
    this.element = element;
    this.annotator = annotator;
    this.memory = memory;
    this.protocol = protocol;
  }

  drawBusy() {}

  drawSettled() {}

  leave() {
    this.stopwatch.pause();
  }

  /** Calls the view's `drawBusy` before the work and `drawSettled` after. A refusal is a notice. */
  async waiting(work) {
    if (this.busy) return;
    Object.assign(this, { busy: true, notice: null });
    this.drawBusy();
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.notice = error.message;
    } finally {
      this.busy = false;
    }
    this.drawSettled();
  }
}
