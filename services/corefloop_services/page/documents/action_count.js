// The key presses, clicks and drags in the documents view that no save has reported yet.

const MODIFIERS = new Set(["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"]);

export class ActionCount {
  /**
   * @param {HTMLElement} element
   * @param {import("../memory.js").Memory} memory
   */
  constructor(element, memory) {
    this.memory = memory;
    const count = () => element.hidden || memory.set("actions", this.value + 1);
    addEventListener("keydown", ({ key, repeat }) => repeat || MODIFIERS.has(key) || count(), true);
    addEventListener("pointerdown", count, true);
  }

  /** @returns {number} */
  get value() {
    return this.memory.get("actions", 0);
  }

  /** A save has gone through. One without a count, a second opinion, takes its actions along. */
  reported(actions = this.value) {
    this.memory.set("actions", Math.max(0, this.value - actions) || null);
  }
}
