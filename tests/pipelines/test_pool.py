"""Which queries can be out at the same time."""

from dataclasses import replace
from itertools import groupby
from statistics import median
from types import SimpleNamespace

import pytest

from corefloop.annotation.answers import Answer, Review, Verdict
from corefloop.corpus.tokenising import tokenise
from corefloop.selection.passages import PassageSettings
from corefloop_pipelines.live.pool import QueryPool
from corefloop_pipelines.live.serving import Champion
from corefloop_pipelines.queries import pair_queue, passage_ranker
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_pipelines.settings.service import ServiceSettings
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.leases import Lease, leasing
from helpers import add, copy_workspace


@pytest.fixture
def workspace(rule_model, rule_workspace, sample, tmp_path):
    copy = copy_workspace(rule_workspace, tmp_path / "workspace")
    add(copy, [tokenise("own", sample.splits["test"][0].text + "End.")])
    return copy


@pytest.fixture
def lease(workspace):
    """Each call has a pool of its own, as it would on another replica, or after a restart."""
    champion = Champion(workspace, None)
    champion.refresh()
    live = Experiment(passage=PassageSettings(tokens=60))

    def queries(kind, annotator, count=100, **service):
        answers = AnswerIndex(workspace.answers)
        pool = QueryPool(PoolDocuments(workspace, answers, live, ServiceSettings(**service)))
        return [offer.query for offer in pool.lease(champion.model, kind, annotator, count)]

    return queries


def touching(pairs, passages):
    return [q for q in pairs for p in passages if any(map(p.passage.overlaps, q.spans))]


def test_no_pair_is_leased_inside_a_passage_that_someone_else_holds(lease):
    passage = lease("passage", "ana", 1)
    assert touching(lease("pair", "ana", lease_seconds=1e-9), passage)  # It has such pairs.
    pairs = lease("pair", "bo")
    assert pairs
    assert touching(pairs, passage) == []


def test_no_second_opinion_is_leased_there_either(lease, workspace):
    [first] = lease("pair", "ana", 1)
    workspace.answers.append("live", [Answer("own", *first.spans, Verdict.NO, annotator="ana")])
    assert lease("pair", "bo", overlap=1, lease_seconds=1e-9) == [replace(first, score=0)]
    assert touching([first], lease("passage", "cy"))
    assert lease("pair", "bo", overlap=1) == []


def test_no_passage_is_leased_over_either_span_of_an_open_pair(lease, workspace):
    every = lease("passage", "bo", lease_seconds=1e-9)
    pairs = lease("pair", "ana", lease_seconds=1e-9)
    pair = next(q for q in pairs if len(touching([q], every)) == 2)
    with leasing(workspace.database, "own") as leases:
        leases.add(pair, "ana", 600)
        assert leases.in_force() == [Lease(replace(pair, score=0), "ana")]
    assert lease("passage", "bo") == [p for p in every if not touching([pair], [p])]
    workspace.answers.append("live", [Answer("own", *pair.spans, Verdict.SKIP, annotator="ana")])
    assert len(lease("passage", "bo")) == len(every)


def test_a_saved_passage_no_longer_keeps_pairs_out(lease, workspace):
    passages = lease("passage", "ana")
    assert lease("pair", "bo") == []
    exempt = tuple(
        span for query in lease("pair", "ana", lease_seconds=1e-9) for span in query.spans
    )
    saved = [
        Review(
            "own",
            p.passage,
            (),
            annotator="ana",
            exempt=tuple(s for s in exempt if s.within(p.passage)),
        )
        for p in passages
    ]
    workspace.answers.append("live", saved)
    assert lease("pair", "bo")


def test_a_first_passage_waits_for_the_shortest_documents_alone(workspace, monkeypatch):
    add(workspace, [tokenise(name, "She left. " * n) for name, n in [("b", 900), ("c", 600)]])
    champion = Champion(workspace, None)
    champion.refresh()
    model, read = champion.model, []
    monkeypatch.setattr(passage_ranker, "_TOKENS_RANKED_AT_ONCE", 3000)
    monkeypatch.setattr(model, "read", lambda name, old=model.read: read.append(name) or old(name))
    assert QueryPool(PoolDocuments.of(workspace)).lease(model, "passage", "ana", 1)
    assert set(read) == {"own", "c"}


COVER = "Table of contents. " + "".join(f"Article {n} is on page {n}. " for n in range(16))
PARTIES = 'This lease is between Norrel, Inc. (the "Seller") and Vale Ltd. (the "Buyer"). '
CLAUSES = "".join(f"The Seller sends lot {n}, and the Buyer pays for it. " for n in range(60))


@pytest.fixture
def take(workspace):
    """Gives the passages that a person gets, and saves each unless it is only to be held."""
    add(workspace, [tokenise(name, COVER + PARTIES + CLAUSES + name) for name in ("a", "b")])
    champion = Champion(workspace, None)
    champion.refresh()
    live = Experiment(passage=PassageSettings(tokens=60))
    pool = PoolDocuments(workspace, AnswerIndex(workspace.answers), live, ServiceSettings())
    queues = QueryPool(pool)

    def passages(annotator, count=1, only=None, saves=True):
        for _ in range(count):
            [offer] = queues.lease(champion.model, "passage", annotator, 1, only=only)
            name, passage = offer.document.id, offer.query.passage
            if saves:
                read = Review(name, passage, offer.suggestions, annotator=annotator)
                workspace.answers.append("live", [read])
            yield offer

    passages.model, passages.pool = champion.model, pool
    return passages


def is_opening(offer):
    is_first = offer.query.passage.start == 0
    return "Norrel" in offer.document.words(offer.query.passage) or (
        is_first and offer.document.id == "own"
    )


def test_a_visit_begins_with_the_parties_and_stays_in_the_document(take):
    offers = list(take("ana", 24))
    visits = [list(run) for _, run in groupby(offers, lambda offer: offer.document.id)]
    firsts = {offer.document.id: offer for offer in reversed(offers)}
    assert len(firsts) > 1 and all(map(is_opening, firsts.values()))
    for visit in visits[:-1]:
        state = take.pool.answers.state(visit[0].document.id)
        is_finished = state.reviewed_tokens == len(visit[0].document)
        assert len(visit) % take.pool.live.passage.visit == 0 or is_finished


def test_a_chosen_document_begins_with_its_parties_and_goes_on_in_order(take):
    first, *rest = take("ana", 4, only="a")
    starts = [offer.query.passage.start for offer in rest]
    assert is_opening(first) and starts[0] == 0 < first.query.passage.start
    assert starts == sorted(starts)


def test_colleagues_begin_in_different_documents(take):
    offers = [next(take(name, saves=False)) for name in ("ana", "bo", "cy")]
    assert len({offer.document.id for offer in offers}) == 3 and all(map(is_opening, offers))


def test_exempt_mentions_are_those_that_the_page_draws_as_sure(take):
    list(take("ana", 4, only="a"))
    passage = next(take("ana", only="a", saves=False)).query.passage
    sureness = take.model.entities("a", take.pool.answers.state("a")).sureness
    inside = {span: chance for span, chance in sureness.items() if span.within(passage)}
    middle = median(inside.values())
    take.pool.live = Experiment(passage=PassageSettings(tokens=60, exempt_above=middle))
    exempt = next(take("ana", only="a", saves=False)).query.exempt
    assert exempt and set(exempt) == {span for span in inside if inside[span] > middle}


@pytest.fixture
def reading(workspace, sample):
    """A pool of three documents, whose team corrects passages; and a model that has read none."""
    add(workspace, [tokenise(f"more-{n}", sample.splits["test"][n].text + "End.") for n in (1, 2)])
    champion = Champion(workspace, None)
    champion.refresh()
    return QueryPool(PoolDocuments.of(workspace)), champion.model


def test_pair_questions_are_read_ahead_only_once_someone_asks_for_one(reading, monkeypatch):
    (pool, model), turns = reading, []
    monkeypatch.setattr(pair_queue.PairQueue, "read_ahead", lambda *_: turns.append("pair"))
    pool.read_ahead(model)
    assert (turns, model.has_read("own")) == ([], True)
    pool.lease(model, "pair", "ana", 1)
    pool.read_ahead(model)
    assert turns == ["pair"]


@pytest.mark.parametrize(("module", "kind"), [(pair_queue, "pair"), (passage_ranker, "passage")])
def test_reading_ahead_begins_no_document_once_its_time_is_up(reading, monkeypatch, module, kind):
    """Meanwhile the service takes up no new model, and starts no retraining."""
    pool, model = reading

    def read():
        return sum(map(model.has_read, pool.documents.lengths()))

    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: 60 * read()))
    queue = QUERY_KINDS[kind].queue(pool.documents)
    for turn in (1, 2, 3):
        queue.read_ahead(model)
        assert read() == turn
