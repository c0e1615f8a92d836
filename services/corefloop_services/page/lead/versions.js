// The model's versions: what each does differently, choosing the one in use, and taking one away.

import { call, request } from "../api.js";
import { counted, fill, h, notice } from "../dom.js";
import { card, differences, download, link } from "./parts.js";
import { when } from "./wording.js";

export class Versions {
  element = h("div.cards", { hidden: true });

  /** @param {import("./overview.js").Overview} overview */
  constructor(overview) {
    this.overview = overview;
  }

  fetch() {
    return call("GET", "versions");
  }

  actions() {
    return [];
  }

  draw({ versions }) {
    const hint = versions.length
      ? "Each retraining makes a version. You can use any of them, and go back at any time. No answers are lost."
      : "No version has been made yet. Each retraining makes one.";
    const shown = versions.map((one) => this.#version(one)).reverse();
    fill(this.element, card("whole", "Versions", h("p.hint", {}, hint), shown));
  }

  #version(one) {
    const act = (work) => () => this.overview.act(work);
    return h(
      one.serves ? "div.version.in-use" : "div.version",
      { role: "group", ariaLabel: `Version ${one.version}` },
      h(
        "div.row",
        {},
        h("b", {}, `Version ${one.version}`),
        h("small", {}, `Made ${when(one.made)}, from ${counted(one.answers, "answer")}`),
        one.serves
          ? h("b", {}, "In use")
          : h("button", { onclick: act(() => this.#use(one)) }, "Use this version"),
        link(
          "Export",
          act(() => this.#export(one)),
        ),
      ),
      one.outcome && h("p", {}, h("small", {}, "At the time: "), one.outcome),
      differences(one.differences),
      one.warnings.map(notice),
    );
  }

  async #use({ version }) {
    const { former, warnings } = await this.overview.direct("POST", `versions/${version}/use`);
    const undo = former && former !== version ? ` To go back, use version ${former}.` : "";
    return [`Version ${version} is now in use.${undo}`, ...warnings].join("\n");
  }

  async #export({ experiment, version, warnings }) {
    const name = `${experiment}-${version}.zip`;
    await download(await request("GET", `versions/${version}/export`), name);
    return [`Exported version ${version} as ${name}.`, ...warnings].join("\n");
  }
}
