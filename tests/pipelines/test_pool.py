"""Which queries can be out at the same time."""

from dataclasses import replace

import pytest

from corefloop.annotation.answers import Answer, Review, Verdict
from corefloop.corpus.tokenising import tokenise
from corefloop.selection.passages import PassageSettings
from corefloop_pipelines.live.pool import QueryPool
from corefloop_pipelines.live.serving import Champion
from corefloop_pipelines.queries import passage_queue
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
    monkeypatch.setattr(passage_queue, "_TOKENS_RANKED_AT_ONCE", 1500)
    monkeypatch.setattr(model, "read", lambda name, old=model.read: read.append(name) or old(name))
    assert QueryPool(PoolDocuments.of(workspace)).lease(model, "passage", "ana", 1)
    assert set(read) == {"own", "c"}
