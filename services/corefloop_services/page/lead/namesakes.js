// Entities of one document that have one name. The lead merges them, or leaves them apart.

/** @import { Overview } from "./overview.js" */
import { call } from "../api.js";
import { counted, h } from "../dom.js";
import { card, inContext, more } from "./parts.js";

const MOST = 10;
const FETCHED = 1000; // The service does not know which ones were left apart.
const keyOf = ({ document_id, entities }) =>
  JSON.stringify([document_id, ...entities.map(({ id }) => id).sort()]);

export class Namesakes {
  /**
   * @param {Overview} overview
   * @param {(answer: number, says: string) => void} keepForUndo
   */
  constructor(overview, keepForUndo) {
    this.overview = overview;
    this.keepForUndo = keepForUndo;
  }

  get #apart() {
    return this.overview.memory.get("apart", []);
  }

  async fetch() {
    const { namesakes, total } = await call("GET", `namesakes?limit=${FETCHED}`);
    const apart = new Set(this.#apart);
    const open = namesakes.filter((group) => !apart.has(keyOf(group)));
    return { namesakes: open.slice(0, MOST), total: total - namesakes.length + open.length };
  }

  card({ namesakes, total }) {
    const heading = counted(total, "name belongs", "names belong");
    return (
      total > 0 &&
      card(
        "whole",
        `${heading} to several entities`,
        namesakes.map((group) => this.#group(group)),
        more(total - MOST),
      )
    );
  }

  #group(group) {
    const { document_id, name, entities } = group;
    const sizes = entities.map(({ mentions }) => mentions);
    const merge = `Merge them (${sizes.slice(0, -1).join(", ")} and ${sizes.at(-1)} mentions)`;
    return h(
      "div.dispute.namesakes",
      {},
      h("b", { dir: "auto" }, `${entities.length} entities are called “${name}”`),
      entities.map((entity) => inContext(this.overview, { document_id, ...entity })),
      h("button", { onclick: () => this.#merge(group) }, merge),
      h("button", { onclick: () => this.#leave(group) }, "They are different"),
    );
  }

  #merge({ document_id, version, name, entities: [largest, ...others] }) {
    return this.overview.act(async () => {
      const { answer_id } = await call("POST", "save", {
        document_id,
        annotator: this.overview.annotator,
        based_on: version,
        merges: others.map(({ id }) => ({ entity: id, into: largest.id })),
        seconds: 0,
      });
      this.keepForUndo(answer_id, `The entities called “${name}” are apart again.`);
      return `Merged the entities called “${name}”.`;
    });
  }

  #leave(group) {
    return this.overview.act(async () => {
      this.overview.memory.set("apart", [...this.#apart, keyOf(group)]);
      return `This browser will not ask about “${group.name}” in ${group.document_id} again.`;
    });
  }
}
