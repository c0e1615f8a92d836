// What must outlast a reload, in the browser's storage.

export class Memory {
  constructor(...scope) {
    this.scope = ["corefloop", ...scope];
  }

  get(name, otherwise = null) {
    return JSON.parse(localStorage.getItem(this.#key(name))) ?? otherwise;
  }

  set(name, value) {
    localStorage.removeItem(this.#key(name)); // If the new value does not fit, the old is no use.
    try {
      if (value !== null) localStorage.setItem(this.#key(name), JSON.stringify(value));
    } catch {
      document.getElementById("storage").hidden = false;
    }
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
