"""What simulated answers would take on the annotation page: actions, and words to read.

The seconds are assumptions. Nobody was timed.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corefloop.annotation.answers import Answer, AnyAnswer, ModelSave, Save, Scope
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.evaluation.actions import page_actions

SECONDS_AN_ACTION = 3
WORDS_A_MINUTE = 250
LEAD_IN = 100  # Tokens that a reader needs before a passage, to know who is who in it.
_SCREEN = 250  # Tokens.
_MAIN_ENTITIES = 70  # Words, in the list that is read on coming to a document.
PAGE_WORK = ("page_actions", "words_read", "hours_page")


class PageWork(NamedTuple):
    actions: int
    words: int

    @property
    def seconds(self) -> float:
        return SECONDS_AN_ACTION * self.actions + 60 * self.words / WORDS_A_MINUTE

    @property
    def measures(self) -> dict[str, float]:
        return dict(zip(PAGE_WORK, (*self, self.seconds / 3600), strict=True))


def page_work(
    document: Document,
    answers: Sequence[AnyAnswer],
    shown: Clusters,
    earlier: Sequence[AnyAnswer] = (),
) -> PageWork:
    """Where the page had `shown` those clusters. What was read for `earlier` answers is free."""
    words = _words(document, [*earlier, *answers]) - _words(document, earlier)
    return PageWork(sum(_actions(document, answer, shown) for answer in answers), words)


def _words(document: Document, answers: Sequence[AnyAnswer]) -> int:
    read = {
        token for answer in answers for part in _read(document, answer) for token in range(*part)
    }
    words = sum(any(map(str.isalnum, document.tokens[token])) for token in read)
    return words + _MAIN_ENTITIES * any(isinstance(answer, Save) for answer in answers)


def _read(document: Document, answer: AnyAnswer) -> Iterator[Span]:
    """A pair question takes its phrases' sentences, and the text that is searched for others."""
    if isinstance(answer, Save):
        yield _with_lead_in(answer.query.passage)
    elif isinstance(answer, Answer):
        phrases = (answer.proform, answer.candidate, *answer.mentions)
        yield _with_lead_in(answer.proform)
        yield from (s for s in document.sentence_spans if any(map(s.overlaps, phrases)))
        sought = {Scope.ALL: len(document), Scope.PRECEDING: answer.proform.start}
        yield Span(0, sought.get(answer.scope, 0))


def _with_lead_in(span: Span) -> Span:
    return Span(max(0, span.start - LEAD_IN), span.end)


def _actions(document: Document, answer: AnyAnswer, shown: Clusters) -> int:
    """A passage takes its corrections, and a key for each screen.

    A pair takes a verdict and, with a follow-up, each mention that was not suggested and `Enter`.
    """
    if isinstance(answer, ModelSave):
        return 0
    if isinstance(answer, Save):
        start, end = answer.query.passage
        screens = max(1, round((end - start) / _SCREEN))
        return screens + page_actions(document.tokens, answer.query.part_of(shown), answer.groups)
    suggested = next((cluster for cluster in shown if answer.proform in cluster), ())
    marked = set(answer.mentions).difference(suggested)
    return 1 + (answer.edited is not None) + len(marked) + (answer.scope is not Scope.NONE)
