// Leaving the lead a note about some words.

import { call } from "./api.js";
import { askFor } from "./dialogs.js";

/**
 * False if the annotator cancels.
 * @type {(text: import("./text.js").Text, span: Span, annotator: string) => Promise<boolean>}
 */
export async function flag(text, span, annotator) {
  const hint = `About “${text.excerpt(span)}”. It changes no label.`;
  const field = { required: true, maxLength: 2000, pattern: ".*\\S.*" };
  const note = await askFor("Leave your lead a note", hint, "Note", field, "Send");
  if (note)
    await call("POST", "flags", {
      document_id: text.id,
      annotator,
      mention: text.range(span),
      note,
    });
  return Boolean(note);
}
