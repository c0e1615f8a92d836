// What must outlast a reload, in the browser's storage.

export class Memory {
  constructor(...scope) {
    this.scope = ["corefloop", ...scope];
  }

  get(name, otherwise = null) {
    return JSON.parse(localStorage.getItem(this.#key(name))) ?? otherwise;
  }

  set(name, value) {
    if (value === null) localStorage.removeItem(this.#key(name));
    else localStorage.setItem(this.#key(name), JSON.stringify(value));
  }

  #key(name) {
    return JSON.stringify([...this.scope, name]);
  }
}
