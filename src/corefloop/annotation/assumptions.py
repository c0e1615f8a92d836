"""The same answers, priced under other assumptions. None of these is a measurement."""

from collections.abc import Sequence

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.cost import Times
from corefloop.corpus.document import Clusters, Document, Span

LI = Times(question=15.96, follow_up=15.57, mention=15.57)  # Li et al. (2020) time no third case.
WORDS_A_MINUTE = 250
SECONDS_TO_ACCEPT = 3
ASSUMPTIONS = ("hours_li", "hours_reading", "hours_accepting")


def assumed_hours(
    document: Document, answers: Sequence[AnyAnswer], guessed: Clusters, times: Times
) -> dict[str, float]:
    """For one session's answers on a document, where the model had `guessed` those clusters."""
    seconds = sum(map(times.estimate, answers))
    totals = (
        sum(map(LI.estimate, answers)),
        seconds + 60 * words_read(document, answers) / WORDS_A_MINUTE,
        sum(_with_suggestions(answer, guessed, times) for answer in answers),
    )
    return {name: total / 3600 for name, total in zip(ASSUMPTIONS, totals, strict=True)}


def words_read(document: Document, answers: Sequence[AnyAnswer], lead_in: int = 0) -> int:
    """Each word once: a review's passage, or the whole document for any question on it.

    `lead_in` tokens before a passage are read too.
    """
    read = {answer.query.replaced or Span(0, len(document)) for answer in answers}
    tokens = {token for start, end in read for token in range(max(0, start - lead_in), end)}
    return sum(any(map(str.isalnum, document.tokens[token])) for token in tokens)


def _with_suggestions(answer: AnyAnswer, guessed: Clusters, times: Times) -> float:
    """A mention is suggested if the guessed cluster most like its entity holds it."""
    accepted = _suggested(answer.groups, guessed).intersection(answer.mentions)
    share = len(accepted) / max(1, len(answer.mentions))
    follow_up, mention = (
        share * min(SECONDS_TO_ACCEPT, seconds) + (1 - share) * seconds
        for seconds in (times.follow_up, times.mention)
    )
    return answer.price(times.question, follow_up, mention)


def _suggested(entities: Sequence[Sequence[Span]], guessed: Clusters) -> set[Span]:
    """Each guessed cluster stands for one entity at most, the largest overlaps first."""
    owner = {span: number for number, cluster in enumerate(guessed) for span in cluster}
    overlaps: dict[tuple[int, int], list[Span]] = {}
    for number, entity in enumerate(entities):
        for span in entity:
            if span in owner:
                overlaps.setdefault((number, owner[span]), []).append(span)
    suggested: set[Span] = set()
    served: set[int] = set()
    used: set[int] = set()
    for (number, guess), shared in sorted(overlaps.items(), key=lambda item: -len(item[1])):
        if number not in served and guess not in used:
            suggested.update(shared)
            served.add(number)
            used.add(guess)
    return suggested
