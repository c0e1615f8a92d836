// The two dialogs: who is annotating, and the guide.

let asking = null;

/** Callers that ask at the same time share one dialog, and its answer. */
export function ask(reason, label, type = "text") {
  asking ??= prompt(reason, label, type).finally(() => (asking = null));
  return asking;
}

async function prompt(reason, label, type) {
  /** @type {HTMLDialogElement} */
  const dialog = document.querySelector("#sign-in");
  const input = Object.assign(dialog.querySelector("input"), { type, value: "" });
  dialog.querySelector("p").textContent = reason;
  dialog.querySelector("label span").textContent = label;
  while (!input.value.trim()) await shown(dialog);
  return input.value.trim();
}

export function showGuide(selector) {
  return shown(document.querySelector(selector));
}

function shown(dialog) {
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", done, { once: true }));
}
