"""A simulated session of passages: a person's visits, or a language model's work and its check."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from random import Random

from corefloop.annotation.answers import PassageQuery, Save
from corefloop.annotation.language_model.checking import sample_draws, to_check
from corefloop.annotation.language_model.simulation import simulated_save
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document, Span
from corefloop.selection.opening import opening
from corefloop.selection.passages import fixed_passages, passage_queries, unread_parts
from corefloop.selection.visits import Place, in_visits
from corefloop_pipelines.queries.simulation import AnsweredDocument, SimulatedSession

Asked = tuple[Document, Scores, PassageQuery]


def simulate(session: SimulatedSession) -> Iterator[AnsweredDocument]:
    places = _in_turn(session)
    if not session.run.settings.language_model.passages:
        yield from _by_a_person(session, _asked(session, places))
        return
    yield from _by_a_language_model(session, places)
    queries = to_check(session.decided.values())
    scored = _scored(session, [query.document_id for query in queries])
    yield from _by_a_person(session, ((*read, q) for read, q in zip(scored, queries, strict=True)))


def _in_turn(session: SimulatedSession) -> list[Place]:
    """The whole pool's open passages. Without visits, no opening comes first."""
    settings, names = session.run.settings.passage, list(chain(*session.run.plan.batches))
    pool: Iterable[tuple[Document, Scores]] = session.read(names, "selecting")
    if settings.order == "random":
        pool = ((session.workspace.documents.unlabelled(name), Scores.empty()) for name in names)
    ranked, own = list[PassageQuery](), dict[str, list[Place]]()
    for document, scores in pool:
        known, unread, first = session.constraints(document.id), None, Span(0, 0)
        if settings.visit > 1 or known.model_saves:
            passages = fixed_passages(document, settings.tokens)
            done = [*known.reviewed, *(save.passage for save in known.model_saves)]
            unread, first = unread_parts(passages, done), opening(document, passages)
        rng = Random(f"selector {session.run.seed} {document.id}")
        queries = passage_queries(document, scores, known, settings, rng, passages=unread)
        ranked += queries
        queries.sort(key=lambda query: not query.passage.overlaps(first))
        own[document.id] = [(document.id, query.passage) for query in queries]
    ranked.sort(key=lambda query: -query.score)
    best_first = ((query.document_id, query.passage) for query in ranked)
    return list(in_visits(best_first, own.__getitem__, settings.visit))


def _scored(session: SimulatedSession, names: Sequence[str]) -> Iterator[tuple[Document, Scores]]:
    """Each is read once, when it is first needed."""
    unread, read = session.read(list(dict.fromkeys(names)), "labelling"), {}
    for name in names:
        if name not in read:
            read[name] = next(unread)
        yield read[name]


def _asked(session: SimulatedSession, places: Sequence[Place]) -> Iterator[Asked]:
    settings, scored = session.run.settings.passage, _scored(session, [n for n, _ in places])
    for (document, scores), (name, passage) in zip(scored, places, strict=True):
        known = session.constraints(name)
        [query] = passage_queries(document, scores, known, settings, Random(), passages=[passage])
        yield document, scores, query


def _by_a_language_model(
    session: SimulatedSession, places: Sequence[Place]
) -> Iterator[AnsweredDocument]:
    """Its passages are shared evenly among the sessions."""
    model, rng = session.run.settings.language_model, Random(f"{session.run.seed} {session.number}")
    count = round(model.passages / len(session.run.plan.batches))
    asked = islice(_asked(session, places), count)
    for (document, scores, query), is_sample in zip(asked, sample_draws(rng), strict=False):
        gold, shown = session.gold(document.id), session.shown(document.id, scores)
        save = simulated_save(query, gold, scores, shown, model, rng)
        yield document, scores, [replace(save, is_sample=is_sample)]


def _by_a_person(session: SimulatedSession, asked: Iterable[Asked]) -> Iterator[AnsweredDocument]:
    """When the run's time ends, the annotator stops mid-passage."""
    seconds = session.seconds_left(len(session.run.plan.batches))
    reserve = seconds - session.seconds_left(session.number)
    for document, scores, query in asked:
        if seconds <= reserve or not (done := _review(session, document, scores, query, seconds)):
            break
        review, price = done
        seconds -= price
        yield document, scores, [review]
        if review.passage != query.passage:
            break


def _review(
    session: SimulatedSession,
    document: Document,
    scores: Scores,
    query: PassageQuery,
    seconds: float,
) -> tuple[Save, float] | None:
    """Of as many of the passage's sentences as the time allows; and its price."""
    start, end = query.passage
    ends = [s.end for s in document.sentence_spans if start < s.end < end] + [end]
    shown = session.shown(document.id, scores)

    def up_to(last: int) -> tuple[Save, float]:
        passage = Span(start, last)
        exempt = tuple(span for span in query.exempt if span.within(passage))
        annotator = session.annotator(document.id, scores)
        review = annotator.review(replace(query, passage=passage, exempt=exempt), shown)
        return review, session.price(document, review, shown)

    if (whole := up_to(end))[1] <= seconds:
        return whole
    fitting = bisect_right(ends, seconds, key=lambda last: up_to(last)[1])
    return up_to(ends[fitting - 1]) if fitting else None
