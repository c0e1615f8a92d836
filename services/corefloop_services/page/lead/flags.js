// Annotators' notes for the lead.

import { DoubleTap } from "../actions.js";
import { call } from "../api.js";
import { counted, fill, h } from "../dom.js";
import { card, inContext, more } from "./parts.js";
import { when } from "./wording.js";

const MOST = 30;

export class Flags {
  element = h("div.cards", { hidden: true });
  #doubleTap = new DoubleTap();

  /** @param {import("./overview.js").Overview} overview */
  constructor(overview) {
    this.overview = overview;
  }

  fetch() {
    return call("GET", `flags?limit=${MOST}`);
  }

  actions() {
    return [];
  }

  draw({ flags, total }) {
    const { overview } = this;
    const close = async ({ id }) => {
      if (this.#doubleTap.isLikely) return;
      await overview.act(async () => void (await overview.direct("DELETE", `flags/${id}`)));
      this.#doubleTap.watch();
    };
    const shown = flags.map((flag) =>
      h(
        "div.dispute.flag",
        {},
        inContext(overview, flag),
        h(
          "div.row",
          {},
          h("span", {}, h("small", {}, `${flag.annotator}, ${when(flag.time)}: `), flag.note),
          h("button", { onclick: () => close(flag) }, "Dealt with"),
        ),
      ),
    );
    const none = h("p.soft", {}, "Annotators leave you a note by choosing words and pressing “!”.");
    fill(
      this.element,
      card("whole", counted(total, "flag"), total ? shown : none, more(total - MOST)),
    );
  }
}
