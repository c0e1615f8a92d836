// Sending the lead's files to the service.

import { Refused } from "../api.js";
import { counted } from "../dom.js";
import { input } from "./parts.js";

const MOST_BYTES = 12_000_000; // What fits in one request, once encoded.
const MOST_FILES = 1000;

/** @returns {Promise<File[]>} */
export function chooseFiles(multiple) {
  return new Promise((done) => {
    const field = input({
      type: "file",
      multiple,
      onchange: () => done([...field.files]),
      oncancel: () => done([]),
    });
    field.click();
  });
}

/** All of them, or none. Gives what to tell the lead. @param {File[]} files */
export async function upload(overview, files, replaces) {
  if (files.length > MOST_FILES || files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES)
    throw new Refused(
      `The page takes ${MOST_FILES} files and 12 MB at a time, so nothing was added. Choose fewer, or use the command line.`,
    );
  const sent = await Promise.all(
    files.map(async (file) => ({ name: file.name, content: await encoded(file) })),
  );
  const { added, notes } = await overview.direct("POST", "documents", { files: sent, replaces });
  return [...(replaces === null ? [`Added ${counted(added, "document")}.`] : []), ...notes].join(
    "\n",
  );
}

function encoded(file) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(`${reader.result}`.split("base64,")[1] ?? "");
    reader.onerror = () => fail(new Refused(`${file.name} cannot be read. Nothing was added.`));
    reader.readAsDataURL(file);
  });
}
