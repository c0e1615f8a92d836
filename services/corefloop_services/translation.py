"""Between the wire, which counts characters, and the library, which counts tokens."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import itemgetter

from corefloop.annotation.answers import Answer, Query, Scope, Verdict
from corefloop.annotation.constraints import Constraints
from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.jsonl import from_record
from corefloop.corpus.tokenising import TooManyTokens, tokenise
from corefloop.errors import CorefloopError
from corefloop_services import limits, replies, requests
from corefloop_services.refusal import Refusal

_QUERY_ID = re.compile(r"([0-9]{1,9})-([0-9]{1,9})-([0-9]{1,9})-([0-9]{1,9})-([\w-]+)", re.ASCII)
_WORD = re.compile(r"\S+")


def documents(sent: Sequence[requests.DocumentIn]) -> list[Document]:
    """Words are counted before the slower tokenising, so that most excess is refused at once."""
    too_long = Refusal(413, f"A request may hold {limits.TOKENS:,} tokens. Send less at a time.")
    words = (word for one in sent for word in _WORD.finditer(one.text or ""))
    given = sum(len(sentence) for one in sent for sentence in one.sentences or ())
    if given > limits.TOKENS or any(islice(words, limits.TOKENS - given, None)):
        raise too_long
    result, room = [], limits.TOKENS
    for position, one in enumerate(sent):
        try:
            result.append(_document(one, position, room))
        except TooManyTokens:
            raise too_long from None
        room -= len(result[-1])
    if room < 0:
        raise too_long
    return result


def _document(sent: requests.DocumentIn, position: int, room: int) -> Document:
    name = str(position if sent.id is None else sent.id)
    if (sent.text is None) == (sent.sentences is None) or (sent.speakers and sent.text):
        raise Refusal(
            422, f"Document {name!r} needs either `text`, or `sentences` and any `speakers`."
        )
    if sent.text is not None:
        return tokenise(name, sent.text, most_tokens=room)
    try:
        return from_record(
            {
                "doc_key": name,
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
    annotator: str = "",
    seconds: float | None = None,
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
    result = Answer(
        document.id,
        query.proform,
        query.candidate,
        sent.verdict,
        tuple(sorted(mentions)),
        Scope.ALL if sent.exhaustive and judged else Scope.NONE,
        None if subject == query.proform else subject,
        annotator,
        seconds,
    )
    if query.proform == query.candidate or not Constraints().add(result):
        raise Refusal(
            422,
            "The answer contradicts itself: `mentions` holds a span that the verdict or the "
            "correction rejects, or the proform is its own candidate. Correct it.",
        )
    return result


def query_id(query: Query) -> str:
    """It spells out the query, which can therefore be answered after any restart or new model."""
    name = urlsafe_b64encode(query.document_id.encode()).decode().rstrip("=")
    return "-".join(map(str, (*query.proform, *query.candidate, name)))


def parse_query_id(sent: str) -> Query | None:
    if not (match := _QUERY_ID.fullmatch(sent)):
        return None
    *numbers, name = match.groups()
    a, b, c, d = map(int, numbers)
    try:
        return Query(urlsafe_b64decode(name + "==").decode(), Span(a, b), Span(c, d))
    except ValueError:
        return None


def mention(document: Document, span: Span) -> replies.Mention:
    start, end = document.characters(span)
    return replies.Mention(
        start=start, end=end, text=document.words(span), token_start=span.start, token_end=span.end
    )


def mentions(document: Document, spans: Iterable[Span]) -> list[replies.Mention]:
    return [mention(document, span) for span in spans]


def clusters(document: Document, entities: Iterable[Iterable[Span]]) -> replies.Clusters:
    return [mentions(document, entity) for entity in entities]


def query(document: Document, asked: Query, suggestions: Iterable[Span]) -> replies.Query:
    return replies.Query(
        id=query_id(asked),
        document_id=document.id,
        proform=mention(document, asked.proform),
        candidate=mention(document, asked.candidate),
        suggestions=mentions(document, suggestions),
        score=asked.score,
    )


def past_answer(document: Document, answer_id: int, given: Answer) -> replies.Answer:
    return replies.Answer(
        id=answer_id,
        annotator=given.annotator,
        verdict=given.verdict,
        proform=mention(document, given.proform),
        candidate=mention(document, given.candidate),
        edited=mention(document, given.edited) if given.edited else None,
        mentions=mentions(document, given.mentions),
        exhaustive=given.scope is Scope.ALL,
    )
