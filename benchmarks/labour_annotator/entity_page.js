// One screen of the documents view. The effects of its actions come from the page's own code.

import { carried } from "../../services/corefloop_services/page/documents/carrying.js";
import * as edits from "../../services/corefloop_services/page/documents/edits.js";
import { Labels } from "../../services/corefloop_services/page/documents/labels.js";

const NEW_ENTITY = "";
export const key = (name) => ({ do: "press", key: name });
export const spansOf = (mentions) => mentions.map(({ span }) => span);

export class EntityPage {
  /** Each has the `purpose` that it is counted under. */
  actions = [];
  active = null;

  constructor(labels, passage) {
    this.labels = labels;
    this.passage = passage;
  }

  entityAt(span) {
    return this.labels.at(span)?.entity;
  }

  after(step) {
    const { text, saved, steps } = this.labels;
    return new Labels(text, saved, [...steps, step]);
  }

  /** The last of the actions makes the step. Gives the entity that `span` is then in. */
  do(purpose, step, span, ...actions) {
    this.labels = this.after(step);
    actions.at(-1).says = step.says;
    this.actions.push(...actions.map((action) => ({ ...action, purpose })));
    this.active = this.entityAt(span);
    return this.active;
  }

  select(span) {
    return this.do("adding", edits.mark(this.labels, span), span, { do: "select", span });
  }

  /** A mention begins an entity of its own. */
  start(span, isChosen) {
    const action = isChosen ? key("n") : { do: "drag", span, into: NEW_ENTITY };
    return this.do("moving", edits.startEntity(this.labels, [span]), span, action);
  }

  /** The words just selected take the place of the mention that they overlap, and its entity. */
  recut(span) {
    return this.do("adding", edits.recut(this.labels, span), span, key("b"));
  }

  split(spans) {
    const step = edits.split(this.labels, spans[0], this.passage);
    return this.do("moving", step, spans[0], {
      do: "drag",
      span: spans[0],
      into: NEW_ENTITY,
      shift: true,
    });
  }

  merge(span, into) {
    const step = edits.merge(this.labels, this.entityAt(span), into);
    this.do("moving", step, span, { do: "drag", span, into, shift: true });
  }

  /** By a drag; or for new words, by selecting them with Shift while the entity is chosen. */
  put(span, into) {
    const step = edits.put(this.labels, [span], into);
    if (this.entityAt(span)) this.do("moving", step, span, { do: "drag", span, into });
    else this.do("adding", step, span, { do: "select", span, shift: true });
  }

  /** `C` does not accept a guess that reaches into the next passage, so it is put where it is. */
  pin(span) {
    const into = this.entityAt(span);
    const actions = [{ do: "click", span }, key("m"), { do: "pick", into }];
    this.do("moving", edits.put(this.labels, [span], into), span, ...actions);
  }

  remove(spans) {
    const [span, shift] = [spans[0], spans.length > 1];
    this.do("removing", edits.remove(this.labels, spans), null, { do: "remove", span, shift });
  }

  /** What `A` would do. */
  get offer() {
    return carried(this.labels);
  }

  carry() {
    const { active } = this;
    this.do("carrying", this.offer, null, key("a"));
    this.active = active;
  }

  /** A wording of a main entity goes to another entity, to a new one, or with null to none. */
  moveWording(uses, into) {
    const row = { do: "row", words: this.labels.text.words(uses[0]) };
    if (into === null)
      return this.do("wordings", edits.remove(this.labels, uses), null, row, key("Delete"));
    if (!into)
      return this.do("wordings", edits.startEntity(this.labels, uses), uses[0], row, key("n"));
    const step = edits.put(this.labels, uses, into);
    return this.do("wordings", step, uses[0], row, key("m"), { do: "pick", into });
  }

  /** `C`, which also confirms the wordings that are on show. */
  finish(examples = []) {
    const step = edits.confirm(this.labels, examples);
    if (step.placed.length) this.labels = this.after(step);
    this.actions.push({ do: "confirm", purpose: "screens" });
  }
}
