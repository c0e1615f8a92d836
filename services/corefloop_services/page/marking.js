// A block of text as elements, with its marks around their words.

import { h, tinted } from "./dom.js";
import { within } from "./text.js";

const FILLER = /^[._=*…-]{12,}$/; // As in a table of contents, or a line to sign on.

/** Marks nest, longest outermost. One that crosses another is drawn in two parts. */
export function marked(text, [first, end], marks, cursor) {
  const root = document.createDocumentFragment();
  const open = [];
  const inside = () => open.at(-1)?.element ?? root;
  const close = (token) => {
    const { mark, element } = open.pop();
    element.classList.toggle("continues", mark.span[1] > token);
    if (mark.isEditable && mark.span[1] <= token) element.append(tag(mark));
  };
  for (let token = first; token < end; token++) {
    const covering = marks.filter(({ span }) => span[0] <= token && token < span[1]);
    covering.sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);
    while (open.some(({ mark }, depth) => mark !== covering[depth])) close(token);
    if (token > first) inside().append(text.spaceBefore(token));
    for (const mark of covering.slice(open.length)) {
      open.push({ mark, element: inside().appendChild(markElement(mark, token)), height: 0 });
    }
    open.forEach((entry, depth) => {
      entry.height = Math.max(entry.height, Math.min(3, open.length - 1 - depth));
      if (entry.height) entry.element.style.setProperty("--height", entry.height);
    });
    const word = inside().appendChild(h("span", {}, text.words([token, token + 1])));
    word.dataset.token = `${token}`;
    if (FILLER.test(word.textContent)) word.className = "filler";
    if (cursor && within([token, token + 1], cursor)) word.classList.add("cursor");
  }
  while (open.length) close(end);
  return root;
}

function markElement({ span, kind, entity }, token) {
  const element = h("span", { className: `mark ${kind}${token > span[0] ? " continued" : ""}` });
  element.dataset.span = JSON.stringify(span);
  element.style.setProperty("--height", "0");
  if (entity) tinted(element, entity).dataset.entity = entity;
  return element;
}

/** The entity's number, to drag the mention by, and a cross to remove it. Neither is text. */
function tag({ entity }) {
  const element = h("b.tag", {}, h("b.cross", { title: "Remove" }));
  element.dataset.number = entity;
  return element;
}
