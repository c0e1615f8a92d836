// One list of actions gives a view both its buttons and its keys, so every key is shown and every
// button has one.

import { h } from "./dom.js";

const ALIASES = { Z: "U" }; // With Ctrl.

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
