"""CoNLL-U lines, without entities, for a document that came in another format.

No mention crosses a sentence break. UD's validator needs a tree, so each sentence has one root, and
the words of a mention hang from its likely head, all by the unspecified relation `dep`. It also
needs composed characters (NFC), so a token that has others is kept in `Unnormalised=`.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from unicodedata import normalize
from urllib.parse import quote

from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.cells import cell, where
from corefloop.corpus.formats.heads import guessed_tree
from corefloop.corpus.formats.source import Notes


def plain_lines(document: Document, position: int, notes: Notes) -> Iterator[str]:
    """`position` is the document's in the file, which makes the sentences' ids unique."""
    gaps = _gaps(document, notes)
    sentences = mentions_by_sentence(document, _lengths(document, notes))
    yield "# newdoc id ="
    for number, (sentence, mentions) in enumerate(sentences, start=1):
        start, end = sentence
        tokens = [cell(token, document, notes) for token in document.tokens[start:end]]
        words = [normalize("NFC", token) for token in tokens]
        if start and gaps[start - 1].count("\n") > 1:
            yield "# newpar"
        yield f"# sent_id = d{position}-s{number}"
        if speaker := _speaker(document, sentence, notes):
            yield f"# speaker = {speaker}"
        spaced = (word + " " * bool(gap) for word, gap in zip(words, gaps[start:end], strict=True))
        yield f"# text = {''.join(spaced).rstrip()}"
        parents = guessed_tree(document, sentence, mentions)
        for at, word, token in zip(range(start, end), words, tokens, strict=True):
            syntax = f"{parents[at] - start + 1}\tdep" if at in parents else "0\troot"
            items = ["SpaceAfter=No"] * (not gaps[at])
            items += [f"Unnormalised={quote(token, errors='replace')}"] if token != word else []
            misc = "|".join(items) or "_"
            yield f"{at - start + 1}\t{word}\t_\tX\t_\t_\t{syntax}\t_\t{misc}"
        yield ""


def mentions_by_sentence(
    document: Document, lengths: Iterable[int]
) -> Iterator[tuple[Span, list[Span]]]:
    """Sentences of these lengths, each with the mentions that lie within it."""
    mentions = sorted(span for entity in document.clusters or () for span in entity)
    for start, end in pairwise(accumulate(lengths, initial=0)):
        begun = mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))]
        yield Span(start, end), [span for span in begun if span.end <= end]


def _gaps(document: Document, notes: Notes) -> list[str]:
    """What follows each token in the text."""
    text, offsets = document.surface
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(offsets)]
    if not set(gaps) <= {"", " ", "\n\n"}:
        notes.add("Documents whose line breaks and spacing were simplified", where(document))
    return [*gaps, " "]


def _lengths(document: Document, notes: Notes) -> Iterator[int]:
    mentions = sorted((span for entity in document.clusters or () for span in entity), reverse=True)
    start = reach = 0
    for sentence in document.sentence_spans:
        while mentions and mentions[-1].start < sentence.end:
            reach = max(reach, mentions.pop().end)
        if reach > sentence.end:
            notes.add("Sentence breaks inside a mention, removed", where(document))
        else:
            yield sentence.end - start
            start = sentence.end


def _speaker(document: Document, sentence: Span, notes: Notes) -> str:
    speakers = (document.speakers or ())[sentence.start : sentence.end]
    if len(set(speakers)) > 1:
        notes.add("Sentences with several speakers, given to the first", where(document))
    return cell(speakers[0], document, notes) if speakers and speakers[0] else ""
