// What must outlast a reload, in the browser's storage.

export class Memory {
  constructor(...scope) {
    this.scope = ["corefloop", ...scope];
  }

  get(name, otherwise = null) {
    return JSON.parse(localStorage.getItem(this.#key(name))) ?? otherwise;
  }

  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.#key(name));
      else localStorage.setItem(this.#key(name), JSON.stringify(value));
    } catch {
      localStorage.removeItem(this.#key(name)); // The new value does not fit, and the old is no use.
      document.getElementById("storage").hidden = false;
    }
  }

  /** By another tab. */
  whenRemovedElsewhere(name, act) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key === this.#key(name) && newValue === null) act();
    });
  }

  names() {
    const start = `${JSON.stringify(this.scope).slice(0, -1)},`;
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(start))
      .map((key) => JSON.parse(key).at(-1));
  }

  #key(name) {
    return JSON.stringify([...this.scope, name]);
  }
}
