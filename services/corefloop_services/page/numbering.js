// Numbers for confirmed entities. An entity keeps its number, and so its colour, as it grows.

import { spanOf } from "./text.js";

/**
 * The service's clusters as a list of {number, spans}, given that list as it was before.
 * @type {(clusters: Mention[][], before?: Entity[]) => Entity[]}
 */
export function numbered(clusters, before = []) {
  const known = new Map(before.flatMap(({ number, spans }) => spans.map((s) => [`${s}`, number])));
  const taken = new Set();
  let highest = Math.max(0, ...before.map(({ number }) => number));
  return clusters.map((cluster) => {
    const spans = cluster.map(spanOf);
    const number = spans.map((s) => known.get(`${s}`)).find((n) => n && !taken.has(n)) ?? ++highest;
    taken.add(number);
    return { number, spans };
  });
}
