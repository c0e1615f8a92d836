// The review view: the annotator chooses a document or a passage, and corrects all of it.

import { startingDraft } from "./draft.js";
import { Editor } from "./editor.js";
import { Picker } from "./picker.js";

export class ReviewView extends Editor {
  nothingToDo = "The pool has no documents";
  guidance = ["D", " chooses a document."];

  constructor(element, setting) {
    super(element, setting);
    this.picker = new Picker(element.querySelector(".title"), (...choice) =>
      this.waiting(() => this.#show(...choice)),
    );
  }

  enter() {
    return this.waiting(async () => {
      const [last, passage] = this.memory.get("reviewing", []);
      const id = await this.picker.list(last);
      if (id !== undefined) await this.#show(id, id === last ? passage : null);
    });
  }

  ownActions() {
    return [
      {
        key: "H",
        label: `${this.work.heldOut ? "☑" : "☐"} Hold out as dev`,
        enabled: this.isWhole,
        run: () => this.toggleHeldOut(),
      },
      { key: "D", run: () => this.picker.focus() },
    ];
  }

  async afterSaving() {
    await this.picker.list(this.text.id);
    await this.#show(this.text.id, this.passage);
  }

  afterUndoing() {
    return this.afterSaving();
  }

  drawBusy() {
    this.picker.disabled = true;
    super.drawBusy();
  }

  drawSettled() {
    this.picker.disabled = false;
    super.drawSettled();
  }

  async #show(id, passage) {
    await this.open(id, passage, (found) => ({
      draft: startingDraft(found, this.passage),
      heldOut: found.held_out && this.isWhole,
    }));
    this.memory.set("reviewing", [id, this.passage]);
    this.picker.showPassages(this.text, this.passage, this.reviewed);
  }
}
