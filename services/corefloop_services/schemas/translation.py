"""From requests, which count characters, to the library, which counts tokens."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from operator import itemgetter

from corefloop.annotation.answers import Answer, AnyAnswer, Query, Review, Scope, Verdict
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, Span, sorted_clusters
from corefloop.corpus.formats.jsonl import from_record
from corefloop.corpus.languages import ENGLISH
from corefloop.corpus.tokenising import TooManyTokens, tokenise
from corefloop_services.schemas import limits, requests
from corefloop_services.schemas.query_ids import unknown_query
from corefloop_services.schemas.refusal import Refusal

_WORD = re.compile(r"\S+")


def documents(sent: Sequence[requests.DocumentIn], language: str = ENGLISH) -> list[Document]:
    """Words are counted before the slower tokenising, so that most excess is refused at once."""
    too_long = Refusal(413, f"A request may hold {limits.TOKENS:,} tokens. Send less at a time.")
    words = (word for one in sent for word in _WORD.finditer(one.text or ""))
    given = sum(len(sentence) for one in sent for sentence in one.sentences or ())
    if given > limits.TOKENS or any(islice(words, limits.TOKENS - given, None)):
        raise too_long
    result, room = [], limits.TOKENS
    for position, one in enumerate(sent):
        try:
            result.append(_document(one, position, room, language))
        except TooManyTokens:
            raise too_long from None
        room -= len(result[-1])
    if room < 0:
        raise too_long
    return result


def _document(sent: requests.DocumentIn, position: int, room: int, language: str) -> Document:
    name = str(position if sent.id is None else sent.id)
    if (sent.text is None) == (sent.sentences is None) or (sent.speakers and sent.text):
        raise Refusal(
            422, f"Document {name!r} needs either `text`, or `sentences` and any `speakers`."
        )
    if sent.text is not None:
        return tokenise(name, sent.text, most_tokens=room, language=language)
    try:
        return from_record(
            {
                "doc_key": name,
                "language": language,
                **sent.model_dump(include={"sentences", "speakers"}, exclude_none=True),
            }
        )
    except CorefloopError as error:
        raise Refusal(422, f"Document {name!r}: {error}") from None


def span(document: Document, sent: requests.Range) -> Span:
    """White space at its edges is ignored. A range that cuts a token is refused, never moved."""
    text, offsets = document.surface
    place = f"The range {sent.start} to {sent.end}"
    first = bisect_right(offsets, sent.start, key=itemgetter(1))
    end = bisect_left(offsets, sent.end, key=itemgetter(0))
    if sent.end > len(text) or sent.start >= sent.end or first >= end:
        raise Refusal(
            422, f"{place} marks no words of a text of {len(text)} code points. Correct it."
        )
    start, stop = document.characters(Span(first, end))
    if start < sent.start or stop > sent.end:
        raise Refusal(
            422,
            f"{place} cuts a token; the nearest whole ones are {start} to {stop}. Count code "
            "points, not UTF-16 units.",
        )
    return Span(first, end)


def answer(
    document: Document,
    query: Query,
    sent: requests.Judgement,
    edited: requests.Range | None,
) -> Answer:
    subject = span(document, edited) if edited else query.proform
    mentions = {span(document, mention) for mention in sent.mentions} - {subject}
    judged = sent.verdict in (Verdict.YES, Verdict.NO)
    if not judged and (mentions or subject != query.proform):
        raise Refusal(
            422, f"`mentions` and a corrected proform go with yes or no, not {sent.verdict}."
        )
    if sent.verdict is Verdict.YES:
        mentions.discard(query.candidate)
    scope = Scope.ALL if sent.exhaustive else sent.scope
    result = Answer(
        document.id,
        query.proform,
        query.candidate,
        sent.verdict,
        tuple(sorted(mentions)),
        scope if judged else Scope.NONE,
        None if subject == query.proform else subject,
    )
    if query.proform == query.candidate or merged({1: result}).disputes():
        raise Refusal(
            422,
            "The answer contradicts itself: `mentions` holds a span that the verdict or the "
            "correction rejects, or the proform is its own candidate. Correct it.",
        )
    return result


def pool_answer(
    document: Document, query: Query, sent: requests.AnswerIn, annotator: str
) -> Answer:
    if not all(start < end <= len(document) for start, end in query.spans):
        raise unknown_query()
    timing = sent.timing.parts() if sent.timing else None
    seconds = sum(timing) if timing and sent.seconds is None else sent.seconds
    given = answer(document, query, sent, sent.proform)
    return replace(given, annotator=annotator, seconds=seconds, timing=timing)


def review(document: Document, sent: requests.PastReview, annotator: str) -> Review:
    passage = span(document, sent.passage) if sent.passage else Span(0, len(document))
    clusters = sorted_clusters(
        {span(document, mention) for mention in entity} for entity in sent.clusters
    )
    for mention, count in Counter(chain.from_iterable(clusters)).most_common(1):
        if count > 1:
            start, end = document.characters(mention)
            raise Refusal(422, f"The mention at {start} to {end} is in two clusters. Keep one.")
    exempt = tuple(sorted({span(document, mention) for mention in sent.exempt}))
    if not all(mention.within(passage) for mention in exempt):
        raise Refusal(422, "`exempt` has a mention outside `passage`. Send the query's own.")
    return Review(
        document.id,
        passage,
        clusters,
        sent.held_out,
        annotator,
        sent.seconds,
        exempt,
        sent.anchored,
        sent.based_on,
        is_blind=isinstance(sent, requests.ReviewIn) and sent.second_opinion,
    )


def constraints(
    document: Document,
    answers: Sequence[requests.PastAnswer],
    reviews: Sequence[requests.PastReview],
) -> Constraints:
    return constraints_of(merged(dict(enumerate(own_answers(document, answers, reviews), start=1))))


def own_answers(
    document: Document,
    answers: Sequence[requests.PastAnswer],
    reviews: Sequence[requests.PastReview],
) -> list[AnyAnswer]:
    """A front-end's own answers, which are one person's: the pairs first, then the reviews."""
    given: list[AnyAnswer] = []
    for past in answers:
        asked = Query(document.id, span(document, past.proform), span(document, past.candidate))
        given.append(answer(document, asked, past, past.edited))
    given = list(dict.fromkeys(given))  # A repeat adds nothing.
    given += (replace(review(document, past, "").as_save(), based_on=None) for past in reviews)
    return given
