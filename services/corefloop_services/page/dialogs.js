// The dialogs: signing in, the guides, a question, a line to type, and a list to choose from.

import { fill, h } from "./dom.js";

/** The sign-in, which cannot be cancelled. `problem` says what was wrong with the last try. */
export async function ask(reason, label, type = "text", problem = "") {
  /** @type {HTMLDialogElement} */
  const dialog = document.querySelector("#sign-in");
  const input = Object.assign(dialog.querySelector("input"), { type, value: "" });
  dialog.querySelector("p").textContent = reason;
  Object.assign(dialog.querySelector(".notice"), { textContent: problem, hidden: !problem });
  dialog.querySelector("label span").textContent = label;
  while (!input.value.trim()) await shown(dialog);
  return input.value.trim();
}

export function showGuide(isForQuestions) {
  const dialog = document.querySelector("#guide");
  const done = shown(dialog);
  dialog.querySelector(isForQuestions ? "#about-questions" : "h2").scrollIntoView();
  return done;
}

export async function confirmed(heading, question, yes) {
  return (await form(heading, [h("p", {}, question)], yes)) === "yes";
}

/** Markdown's headings are bold. Nothing in the text is read as markup. */
export function showGuidelines(text) {
  const lines = text.trim().split(/\r?\n/);
  const shown = lines.map((line) =>
    /^#+ /.test(line) ? h("b", {}, `${line.replace(/^#+ /, "")}\n`) : `${line}\n`,
  );
  const body = h("div.guidelines", { dir: "auto", tabIndex: 0 }, shown);
  return form("Your team's guidelines", [body], null, "Close");
}

/** What was typed, or null if the person cancels. */
export async function askFor(heading, hint, label, properties, yes) {
  const input = Object.assign(document.createElement("input"), properties);
  const content = [h("p", {}, hint), h("label", {}, h("span", {}, label), input)];
  return (await form(heading, content, yes)) === "yes" ? input.value.trim() : null;
}

/** Null if the annotator cancels. With no `types` to choose from, any can be typed. */
export async function askForName(name, type, types) {
  const input = (value) =>
    Object.assign(document.createElement("input"), { value, maxLength: 200 });
  const choice = document.createElement("select");
  for (const one of new Set(["", ...types, type]))
    choice.add(new Option(one || "None", one, false, one === type));
  const [naming, typing] = [input(name), types.length ? choice : input(type)];
  const answer = form(
    "Name the entity",
    [
      h("label", {}, h("span", {}, "Name"), naming),
      h("label", {}, h("span", {}, "Type"), typing),
      h("p.hint", {}, "With no name, it is named after its mentions."),
    ],
    "Keep",
  );
  naming.select();
  return (await answer) === "yes" ? { name: naming.value.trim(), type: typing.value.trim() } : null;
}

/**
 * The value of the option chosen, or null. `find` gives the options for what has been typed.
 * @type {(heading: string, find: (search: string) => Promise<{options: Choice[], more?: number}>) => Promise<any>}
 */
export async function chosen(heading, find) {
  const search = Object.assign(document.createElement("input"), {
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search",
  });
  const list = h("div.choices");
  let [{ options, more }, index] = [await find(""), 0];
  let finding = Promise.resolve();
  const draw = () => {
    const row = ({ label, note }, n) =>
      h(
        "button",
        {
          value: "yes",
          tabIndex: -1,
          className: n === index ? "current" : "",
          onclick: () => (index = n),
        },
        h("span", { title: label }, label),
        h("small", {}, note),
      );
    fill(
      list,
      options.map(row),
      more > 0 && h("p.hint", {}, `${more} more: search for them.`),
      !options.length && h("p.hint", {}, "Nothing is found."),
    );
    list.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  };
  search.oninput = () =>
    (finding = finding.then(async () => {
      [{ options, more }, index] = [await find(search.value), 0];
      draw();
    }));
  search.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) index = Math.max(0, Math.min(options.length - 1, index + by));
    if (by) draw();
    if (event.key === "Enter") finding.then(() => search.closest("dialog")?.close("yes"));
    if (by || event.key === "Enter") event.preventDefault();
  };
  draw();
  return (await form(heading, [search, list])) === "yes" ? (options[index]?.value ?? null) : null;
}

/** Gives "yes" if the person chooses that. */
export async function form(heading, content, yes, no = "Cancel") {
  const row = h(
    "div.row",
    {},
    yes && h("button.primary", { value: "yes" }, yes, h("kbd", {}, "Enter")),
    h("button", { formNoValidate: true }, no, h("kbd", {}, "Esc")),
  );
  const dialog = h(
    "dialog.asking",
    {},
    h("form", { method: "dialog" }, h("h2", {}, heading), ...content, row),
  );
  document.body.append(dialog);
  const answer = await shown(dialog);
  dialog.remove();
  document.querySelector("main").focus();
  return answer;
}

function shown(dialog) {
  dialog.showModal();
  return new Promise((done) =>
    dialog.addEventListener("close", () => done(dialog.returnValue), { once: true }),
  );
}
