// One list of actions gives a view both its buttons and its keys, so every key is shown and every
// button has one.

import { h } from "./dom.js";

/** @param {Action[]} actions */
export function buttons(actions) {
  /** @param {Action} action */
  const button = ({ key, label, run, enabled = true, style = "" }) =>
    h("button", { onclick: run, disabled: !enabled, className: style }, label, h("kbd", {}, key));
  return h("div.actions", {}, actions.map(button));
}

/** @type {(event: KeyboardEvent, actions: Action[]) => Action | undefined} */
export function actionFor(event, actions) {
  const names = { " ": "Space", Escape: "Esc", Delete: "Del", Backspace: "Del" };
  const name = names[event.key] ?? event.key;
  const key = name.length === 1 ? name.toUpperCase() : (event.shiftKey ? "Shift+" : "") + name;
  /** @param {Action} action */
  const usable = ({ enabled = true, repeats }) => enabled && (repeats || !event.repeat);
  return actions.find((action) => action.key === key && usable(action));
}
