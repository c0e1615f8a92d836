// Building elements. Text is only ever set as text, never parsed as markup.

/** @type {(tag: string, properties?: object, ...children: any[]) => HTMLElement} */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

function present(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

export function tinted(element, entity) {
  element.style.setProperty("--hue", (150 + entity * 137.5) % 360);
  return element;
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function notice(message) {
  return message && h("p.notice", { role: "status" }, message);
}
