"""What a retraining learns from a team, and how it is judged."""

from dataclasses import replace
from random import Random

import pytest

import corefloop
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.example import Example
from corefloop.corpus.document import Document, Span
from corefloop.selection.passages import PassageSettings, passage_queries
from corefloop_pipelines.admin import outputs
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import Trial, chosen_run
from corefloop_pipelines.session import annotating, planning, promotion
from helpers import add, advance, copy_workspace
from house_rules import Never, review_under
from texts import contracts, review_of


def last_session(workspace):
    advance(workspace, "live")
    return chosen_run(workspace, "live").sessions[-1]


@pytest.mark.slow
def test_the_exported_model_keeps_a_house_rule_and_its_parties(
    trained_workspace, test_data, tmp_path
):
    """The openings of real contracts, with default settings and no dev set."""
    files = sorted((test_data / "corpora/cuad/txt").glob("*.txt"))[:10]
    starter, rule = corefloop.load(), Never(("this Agreement", "the Parties"))
    results = starter.predict([file.read_text("utf-8")[:7000] for file in files])
    own, unseen = ([r.document for r in part] for part in (results[:6], results[6:]))
    workspace = copy_workspace(trained_workspace, tmp_path / "w")
    add(workspace, [document.unlabelled() for document in own])
    for document in own:
        scores, settings = starter.resolver.score(document), PassageSettings(tokens=250)
        asked = passage_queries(document, scores, Constraints(), settings, Random(0))[:2]
        reviews = [review_under(rule, document, query.passage, query.exempt) for query in asked]
        workspace.answers.append("live", reviews)

    session = last_session(workspace)
    assert (session.trial.by, len(session.trial.kept_back) > 0) == ("mistakes", True)
    assert any("no longer marks “this Agreement”" in line for line in session.differences)
    outputs.export_model(workspace, None, tmp_path / "model")
    after = corefloop.load(tmp_path / "model").predict([d.unlabelled() for d in unseen])
    before, now = (
        sum(rule.breaches(document)[0] for document in side)
        for side in (unseen, [result.document for result in after])
    )
    assert now <= before / 10 > 2
    wanted = [rule.applied(document) for document in unseen]
    assert corefloop.score(wanted, after, singletons=False).conll_f1 > 85


@pytest.fixture
def team_of(rule_model, rule_workspace, tmp_path):
    def make(documents, role="pool"):
        workspace = copy_workspace(rule_workspace, tmp_path / "team")
        add(workspace, [d.unlabelled() if role == "pool" else d for d in documents], role)
        return workspace

    return make


def test_the_sample_has_no_say_once_there_are_answers(team_of, sample):
    workspace = team_of(own := contracts(sample)[:8])
    Registry(workspace, "live").client.set_model_version_tag("live", "1", "dev_f1", "100")
    workspace.answers.append("live", list(map(review_of, own)))
    session = last_session(workspace)
    assert 0 < len(session.trial.kept_back) < 4
    assert "On passages of yours that were kept out of training" in session.outcome
    assert Registry(workspace, "live").champion() == session.model_version

    workspace.answers.append("live", [replace(review_of(own[0]), annotator="bo")])
    assert "the two cannot be compared" in last_session(workspace).outcome

    later = contracts(sample)[8:]
    add(workspace, [document.unlabelled() for document in later])
    workspace.answers.append("live", list(map(review_of, later)))
    session = last_session(workspace)
    assert "On passages of yours that were kept out of training" in session.outcome
    assert len({document.id for document in later} & {*session.trial.kept_back}) > 1


def test_only_the_text_around_an_answer_is_scored(trained_workspace, sample, tmp_path, monkeypatch):
    long = Document("long", tuple(s for d in sample.splits["test"] for s in d.sentences))
    workspace = copy_workspace(trained_workspace, tmp_path / "w", stopping={"max_epochs": 1})
    add(workspace, [long])
    passage = Span(long.sentence_spans[50].start, long.sentence_spans[55].end)
    workspace.answers.append("live", [replace(review_of(long.labelled(())), passage=passage)])
    lengths, scored = [], annotating.scored
    monkeypatch.setattr(
        annotating,
        "scored",
        lambda model, texts, cache: scored(
            model, (lengths.append(len(d)) or d for d in texts), cache
        ),
    )
    session = last_session(workspace)
    assert 0 < sum(lengths) < 300 < len(long) / 5
    assert "too few answers to test it on" in session.outcome
    assert Registry(workspace, "live").champion() == session.model_version


def test_whole_documents_are_kept_back_where_they_can_be_and_else_parts(sample):
    several = list(map(Example, sample.splits["train"][:8]))
    kept, rest = planning._keep_back(several, 0, seed=0)
    assert sorted(e.document.id for e in kept + rest) == sorted(e.document.id for e in several)
    assert planning.FEWEST_MENTIONS <= planning.mentions_in(kept) < planning.mentions_in(rest)

    words = (("She", "left", "."),) * 600
    one = Example(
        Document("d", words, clusters=(tuple(Span(3 * n, 3 * n + 1) for n in range(600)),))
    )
    kept, rest = planning._keep_back([one], 0, seed=0)
    assert 0 < planning.mentions_in(kept) == 600 - planning.mentions_in(rest) <= 300
    assert planning._keep_back(several[:1], 0, seed=0) == ([], several[:1])
    assert planning._keep_back(several, 1000, seed=0) == ([], several)  # A dev set has enough.


@pytest.mark.parametrize(
    ("new", "is_clearly_worse", "has_large_dev", "serves"),
    [
        (9, False, True, True),
        (12, False, True, False),
        (12, False, False, True),
        (20, True, False, False),
    ],
)
def test_a_few_passages_stop_only_a_clearly_worse_version(
    new, is_clearly_worse, has_large_dev, serves
):
    trial = Trial(
        by="mistakes", champion=1, mentions=99, new=new, old=10, is_clearly_worse=is_clearly_worse
    )
    is_better, why = promotion._by_mistakes(trial, has_large_dev)
    assert is_better is serves
    assert f"{new}.0 mistakes in 100 mentions, against 10.0 for version 1" in why
