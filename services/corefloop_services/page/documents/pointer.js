// What the mouse does in the text.

/** @import { DocumentsView } from "./view.js" */
import * as edits from "./edits.js";
import { Mentions } from "./listing.js";

const NEW_ENTITY = ""; // The id of the list's heading, as a place to drop a mention.

/**
 * With Shift, words and mentions go to the entity of the last mention chosen, and a cross or a
 * drag takes the whole entity.
 * @param {DocumentsView} view
 */
export function pointerHandlers(view) {
  const ready =
    (handle) =>
    (...given) =>
      view.work && !view.busy && !view.work.isStale && handle(view.work.labels, ...given);
  const isAdding = (labels, event) => event.shiftKey && labels.entities.has(view.active);
  const choose = (labels, span, event) => {
    if (view.choosing && labels.at(span)) view.pick(labels.at(span).entity);
    else if (isAdding(labels, event) && labels.at(span)?.entity !== view.active)
      view.apply(edits.put(labels, [span], view.active), span);
    else return false;
    return true;
  };
  return {
    onSelect: ready((labels, span, event) => {
      const around = event.detail > 1 && labels.at(event.marked[0]);
      if (around) view.show(new Mentions(around.entity), around.span);
      else if (choose(labels, span, event)) return;
      else if (labels.at(span)) view.point(span);
      else view.apply(edits.mark(labels, span), span);
    }),
    onClick: ready(
      (labels, token, [span = [token, token + 1]], event) =>
        choose(labels, span, event) || view.point(span),
    ),
    onRemove: ready((labels, span, event) => {
      const others = labels
        .within(view.shown)
        .filter(({ entity }) => entity === labels.at(span).entity);
      const spans = event.shiftKey
        ? new Map([span, ...others.map((m) => m.span)].map((s) => [`${s}`, s])).values()
        : [span];
      const meant = event.shiftKey ? labels.of(labels.at(span).entity) : [];
      view.apply(edits.inPassage(edits.remove(labels, [...spans]), meant, "Shift+Del"), null);
    }),
    onDrag: ready((labels, span, target, event) => {
      const own = labels.at(span).entity;
      const entity = target.id ?? labels.at(target.span)?.entity;
      if (target.id === NEW_ENTITY)
        view.apply(
          event.shiftKey
            ? edits.split(labels, span, view.shown)
            : edits.startEntity(labels, [span]),
          span,
        );
      else if (!entity || entity === own) view.point(span);
      else
        view.apply(
          event.shiftKey ? edits.merge(labels, own, entity) : edits.put(labels, [span], entity),
          span,
        );
    }),
  };
}
