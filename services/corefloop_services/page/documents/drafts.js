// Each tab stores its draft of a document under a name of its own, so none can overwrite another's.

/** @import { Memory } from "../memory.js" */

// A tab that is too slow to answer loses nothing: it still has its draft, and stores it again.
const ANSWER_MILLISECONDS = 500;

export class Drafts {
  #name = null;
  #heard = new Set();
  // Web Locks would be simpler, but browsers have them only over HTTPS and on loopback.
  #tabs = new BroadcastChannel("corefloop drafts");

  /** @param {Memory} memory */
  constructor(memory) {
    this.memory = memory;
    this.#tabs.onmessage = ({ data }) =>
      data.asks ? this.#tabs.postMessage({ holds: this.#name }) : this.#heard.add(data.holds);
  }

  /** The names of the drafts on this subject that no other open tab is working on. */
  async leftBehind(subject) {
    const names = this.memory.names().filter((name) => name.replace(/\0.*/, "") === subject);
    if (names.some((name) => name !== this.#name)) {
      this.#heard.clear();
      this.#tabs.postMessage({ asks: true });
      await new Promise((resume) => setTimeout(resume, ANSWER_MILLISECONDS));
    }
    return names.filter((name) => !this.#heard.has(name)).sort();
  }

  /**
   * Begin this tab's draft with those. Of several, only the steps go on, to be saved together.
   * @type {(subject: string, names: string[]) => Draft}
   */
  takeOver(subject, names) {
    const found = names.map((name) => this.memory.get(name)).filter(Boolean);
    for (const name of names) this.memory.set(name, null);
    this.#name = `${subject}\0${Date.now()} ${Math.random()}`;
    const steps = found.flatMap((draft) => draft.steps);
    const versions = found.flatMap(({ basedOn }) => basedOn ?? []);
    const basedOn = steps.length ? Math.min(...versions) : undefined;
    return this.keep(found.length === 1 ? found[0] : { steps, undone: [], basedOn });
  }

  /** @param {Draft} draft */
  keep(draft) {
    const isEmpty = !draft.steps.length && !draft.undone.length && !draft.sending;
    this.memory.set(this.#name, isEmpty ? null : draft);
    return draft;
  }
}
