// A contradiction in words, with a button for each side.

import { h } from "./dom.js";

const VERDICTS = { yes: "is", no: "is not", not_a_mention: "is no mention, so not" };

export function dispute({ document_id, earlier, later }, onKeep) {
  const side = (keep, answers) =>
    h(
      "div",
      {},
      answers.map(statement),
      h("button", { onclick: () => onKeep(keep) }, `Keep the ${keep}`),
    );
  return h(
    "div.dispute",
    {},
    h("b", {}, document_id),
    side("earlier", earlier),
    side("later", [later]),
  );
}

function statement(answer) {
  const who = h("small", {}, `${answer.annotator}: `);
  if (answer.passage)
    return h(
      "p",
      {},
      who,
      `a review of tokens ${answer.passage.token_start} to ${answer.passage.token_end}`,
    );
  const quoted = ({ text, token_start }) => `“${text}” (token ${token_start})`;
  const others = answer.mentions.length
    ? `; it is also ${answer.mentions.map(quoted).join(", ")}`
    : "";
  const claim = `${quoted(answer.edited ?? answer.proform)} ${VERDICTS[answer.verdict]} ${quoted(answer.candidate)}`;
  return h("p", {}, who, claim, others, answer.exhaustive && "; it has no other mention");
}
