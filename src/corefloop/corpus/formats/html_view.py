"""One HTML page that shows documents with their entities, and loads nothing from anywhere."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.entities import PREDICTED, statuses
from corefloop.corpus.formats.source import Notes
from corefloop.corpus.resolving.edits import MIN_CONFIDENCE

Confidences = Mapping[Span, float]
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Coreference</title>
<style>
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif;
  color: #1b1b1b; background: #fff; overflow-wrap: anywhere; }
article { border-top: 1px solid #ccc; margin-top: 2rem; }
.text { white-space: pre-wrap; line-height: 2.1; }
.speaker, .about { color: #555; }
.speaker { display: block; font-size: .85rem; font-weight: 600; line-height: 1.5; }
mark { background: hsl(var(--hue, 200) 75% 90%); border: 1px solid hsl(var(--hue, 200) 50% 40%);
  border-radius: .25rem; padding: .15rem .1rem; color: inherit; scroll-margin: 40vh; }
mark mark { padding-block: 0; }
mark.confirmed { border-width: 2px; font-weight: 600; }
mark.predicted { border-style: dashed; }
mark.doubtful { background: none; border: 2px dotted hsl(var(--hue, 200) 50% 40%); }
mark.doubtful > a::after { content: attr(data-entity) "?"; }
mark:target { outline: 3px solid #1b1b1b; }
mark > a { font-size: .7rem; vertical-align: sub; color: #333; padding-left: .1rem; }
mark > a::after { content: attr(data-entity); }
</style>
<h1>Coreference</h1>
<p class="about">The number after a mention is its entity, and leads to the entity's next mention.
"""
_LEGEND = """<mark class="confirmed">Confirmed</mark> mentions come from answers, which link those
with the same second number. <mark class="predicted">Predicted</mark> ones come from a model.
"""
_DOUBT = f"""A <mark class="doubtful">doubtful</mark> mention has a question mark: its chance of
being right is below {MIN_CONFIDENCE:.0%}. Point at any mention to see its chance.
"""


def render(
    documents: Sequence[Document], _notes: Notes, confidences: Sequence[Confidences] = ()
) -> str:
    """Any `confidences` are those of each document's mentions."""
    has_answers = any(d.confirmed is not None for d in documents)
    parts = [_HEAD, _LEGEND * has_answers, _DOUBT * bool(confidences), "</p>\n"]
    if len(documents) > 1:
        parts.append(f"<details><summary>{len(documents):,} documents</summary><ol>\n")
        parts += [f'<li><a href="#d{n}">{escape(d.id)}</a></li>\n' for n, d in enumerate(documents)]
        parts.append("</ol></details>\n")
    for number, document in enumerate(documents):
        parts += _article(document, f"d{number}", confidences[number] if confidences else {})
    return "".join([*parts, "</html>\n"])


def _article(document: Document, anchor: str, confidences: Confidences) -> Iterator[str]:
    heading = escape(document.id) + " (dev)" * (document.split == "dev")
    yield f'<article id="{anchor}">\n<h2>{heading}</h2>\n<div class="text" dir="auto">'
    yield from _text(document, anchor, confidences)
    yield "</div>\n"
    if not document.clusters:
        state = "Unlabelled" if document.clusters is None else "Nothing corefers"
        yield f'<p class="about">{state}.</p>\n</article>\n'
        return
    yield f"<details><summary>Entities: {len(document.clusters):,}</summary><ol>\n"
    for number, cluster in enumerate(document.clusters):
        label = document.entities[number] if document.entities else None
        about = ", ".join(filter(None, (label.type, label.party))) if label else ""
        kind = f" ({escape(about)})" if about else ""
        name = f"<b>{escape(label.name)}</b>{kind}: " if label else ""
        links = (f'<a href="#{_id(anchor, s)}">{escape(document.words(s))}</a>' for s in cluster)
        yield f"<li>{name}{' · '.join(links)}</li>\n"
    yield "</ol></details>\n</article>\n"


def _id(anchor: str, span: Span) -> str:
    return f"{anchor}-{span.start}-{span.end}"


def _text(document: Document, anchor: str, confidences: Confidences) -> Iterator[str]:
    """Elements must nest, so a mention that crosses another is closed and opened again."""
    text, offsets = document.surface
    opening, ending = _tags(document, anchor, confidences)
    starting: defaultdict[int, list[Span]] = defaultdict(list)
    for span in sorted(opening, key=lambda span: -span.end):
        starting[span.start].append(span)
    open_spans: list[Span] = []
    written, speaker = 0, ""
    for token, (start, end) in enumerate(offsets):
        gap = escape(text[written:start])
        if document.speakers and document.speakers[token] != speaker and not open_spans:
            speaker = document.speakers[token]
            gap = f'<span class="speaker">{escape(speaker) or " "}</span>'
        yield gap
        for span in starting.get(token, ()):
            open_spans.append(span)
            yield f'<mark id="{_id(anchor, span)}" {opening[span]}>'
        yield escape(text[start:end])
        written = end
        depth = next((n for n, s in enumerate(open_spans) if s.end == token + 1), len(open_spans))
        closed, open_spans = open_spans[depth:], open_spans[:depth]
        for span in reversed(closed):
            yield f"{ending[span] * (span.end == token + 1)}</mark>"
        for span in (span for span in closed if span.end > token + 1):
            open_spans.append(span)
            yield f"<mark {opening[span]}>"


def _tags(
    document: Document, anchor: str, confidences: Confidences
) -> tuple[dict[Span, str], dict[Span, str]]:
    """Each mention's attributes, and the link that ends it."""
    status = statuses(document)
    opening, ending = {}, {}
    for entity, cluster in enumerate(document.clusters or (), start=1):
        for span, following in zip(cluster, cluster[1:] + cluster[:1], strict=True):
            label = status.get(span, "")
            kind = label.rstrip("0123456789")
            number = (
                f"{entity}.{label.removeprefix(kind)}" if kind not in ("", PREDICTED) else entity
            )
            title = f"Entity {entity}" + f", {kind}" * bool(kind)
            if (confidence := confidences.get(span)) is not None:
                title += f", {min(int(100 * confidence), 99)}% sure"
                kind = "doubtful" if confidence < MIN_CONFIDENCE else kind
            opening[span] = f'class="{kind}" style="--hue:{entity * 137 % 360}" title="{title}"'
            ending[span] = (
                f'<a href="#{_id(anchor, following)}" data-entity="{number}" '
                f'aria-label="{title}: next mention"></a>'
            )
    return opening, ending
