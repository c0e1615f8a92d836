// One list of actions gives a view both its buttons and its keys, so every key is shown and every
// button has one.

import { h } from "./dom.js";

const ALIASES = { Z: "U" }; // With Ctrl.
const DOUBLE_TAP_MILLISECONDS = 500;

/** Where an action brings up the next item, the second half of a double tap would land on that. */
export class DoubleTap {
  #since = -Infinity;

  get isLikely() {
    return performance.now() - this.#since < DOUBLE_TAP_MILLISECONDS;
  }

  /** The next item is on the screen. */
  watch() {
    this.#since = performance.now();
  }

  forget() {
    this.#since = -Infinity;
  }
}

/** @param {Action} action */
export function button({ key, label, run, title = "", enabled = true, style = "" }) {
  const properties = { onclick: () => run(), disabled: !enabled, className: style, title };
  return h("button", properties, label, h("kbd", {}, key));
}

/** @param {Action[]} actions */
export function buttons(actions) {
  return h("div.actions", {}, actions.map(button));
}

/** @type {(event: KeyboardEvent, actions: Action[]) => Action | undefined} */
export function actionFor(event, actions) {
  const names = { " ": "Space", Escape: "Esc", Delete: "Del", Backspace: "Del" };
  const name = names[event.key] ?? event.key;
  const plain = name.length === 1 ? name.toUpperCase() : (event.shiftKey ? "Shift+" : "") + name;
  const key = event.ctrlKey || event.metaKey ? (ALIASES[plain] ?? `Ctrl+${plain}`) : plain;
  /** @param {Action} action */
  const usable = ({ enabled = true, repeats }) => enabled && (repeats || !event.repeat);
  return actions.find((action) => action.key === key && usable(action));
}
