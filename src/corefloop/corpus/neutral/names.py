"""Naming an entity with no grammar of the language."""

from corefloop.corpus.document import Cluster, Document, Span
from corefloop.corpus.languages import function_words

_LONGEST_SHORT_NAME = 40  # Characters, since a Chinese token is one.


def is_pronoun_like(document: Document, span: Span) -> bool:
    """Whether it holds nothing but function words."""
    known = function_words(document.language)
    words = [word.lower() for word in document.tokens[span.start : span.end]]
    return "".join(words) in known or all(
        word in known or not any(map(str.isalnum, word)) for word in words
    )


def naming_span(document: Document, entity: Cluster) -> Span | None:
    """The first short mention that ends in a capitalised word, else the first short one."""

    def rank(span: Span) -> tuple[bool, bool, Span]:
        is_long = len(document.words(span)) > _LONGEST_SHORT_NAME
        return is_long, not document.tokens[span.end - 1][:1].isupper(), span

    named = (span for span in entity if not is_pronoun_like(document, span))
    return min(named, key=rank, default=None)
