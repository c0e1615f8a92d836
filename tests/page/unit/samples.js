import { Text } from "../../../services/corefloop_services/page/text.js";

export const mention = ([token_start, token_end]) => ({ token_start, token_end });
export const word = (token) => [token, token + 1];

/** Its tokens are the runs between white space, and a sentence ends after a full stop. */
export function textOf(text) {
  const points = (units) => Array.from(text.slice(0, units)).length;
  const runs = [...text.matchAll(/\S+/g)];
  return new Text({
    id: "d",
    text,
    offsets: runs.map((run) => [points(run.index), points(run.index + run[0].length)]),
    sentence_starts: runs.flatMap((_, n) => (!n || runs[n - 1][0].endsWith(".") ? [n] : [])),
    speakers: null,
  });
}
