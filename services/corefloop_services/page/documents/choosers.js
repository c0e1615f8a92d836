// Dialogs for going somewhere: to a document of the pool, or back to something that one has saved.

import { call } from "../api.js";
import { chosen } from "../dialogs.js";
import { counted } from "../dom.js";

const MOST = 200;

export function chooseDocument() {
  return chosen("Find a document", async (search) => {
    const { documents, total } = await call(
      "GET",
      `documents?search=${encodeURIComponent(search)}&limit=${MOST}`,
    );
    documents.sort((a, b) => Number(b.id === search) - Number(a.id === search));
    const options = documents.map(({ id, tokens, reviewed_tokens, held_out }) => ({
      label: id,
      note: `${counted(tokens, "token")}, ${Math.floor((100 * reviewed_tokens) / tokens)}% read${held_out ? ", held out" : ""}`,
      value: { id, token: null, stays: true },
    }));
    return { options, more: total - documents.length };
  });
}

/**
 * Only the open document's words are at hand.
 * @type {(work: import("./work.js").Work | null, id: string, place: Span) => string}
 */
function opening(work, id, [first]) {
  if (work?.text.id !== id) return "";
  return `, “${work.text.excerpt([first, Math.min(first + 5, work.text.length)])}…”`;
}

export async function chooseSave({ annotator, work }) {
  const { answers } = await call(
    "GET",
    `answers?annotator=${encodeURIComponent(annotator)}&limit=${MOST}`,
  );
  const options = answers
    .filter(({ kind, withdrawn }) => kind === "passage" && !withdrawn)
    .map(({ document_id: id, time, place, passage_number, is_reading, mentions }) => ({
      label: place ? `${id}: passage ${passage_number}${opening(work, id, place)}` : id,
      note: `${is_reading ? "read" : "changes"}, ${counted(mentions, "mention")}, ${new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`,
      value: { id, token: place?.[0] ?? 0 },
    }));
  return chosen("Go back to what you saved", async (search) => ({
    options: options.filter(({ label }) => label.toLowerCase().includes(search.toLowerCase())),
  }));
}
