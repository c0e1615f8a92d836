"""A session's measures: of its model, of its answers, and of the corpus labelled so far."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain, islice

import numpy as np

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.decisions import decisions_by_document
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.decoding import decode
from corefloop.annotation.house_rules.rule import read_rules
from corefloop.annotation.label_counts import LabelRates, label_counts
from corefloop.annotation.measures import measure_answers
from corefloop.common.progress import track
from corefloop.corpus.document import Document
from corefloop.evaluation.metrics import evaluate, summarise, tally
from corefloop.model.interface import Resolver
from corefloop_pipelines.cluster.scoring import scored
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import Tallies
from corefloop_pipelines.session.annotating import trains_on_excerpts
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.store.answers import by_document


def tallies(resolver: Resolver, documents: Sequence[Document]) -> Tallies:
    """Each document's counts for the metrics."""
    return {
        document.id: tally(
            document.clusters or (),
            decode(resolver.score(document.unlabelled())),
            singletons=resolver.singletons,
        ).tolist()
        for document in track(documents, "Scoring")
    }


def model_measures(counts: Tallies, split: str) -> dict[str, float]:
    scores = asdict(summarise(np.sum(list(counts.values()), axis=0)))
    measures = {f"{split}_f1": scores.pop("conll_f1")}
    return measures | {
        f"{split}_{metric}_{name}": value
        for metric, score in scores.items()
        for name, value in score.items()
    }


def annotation_measures(draft: Draft) -> dict[str, float]:
    """Of this session's answers; in an open-ended run, where any may be undone, of all in force."""
    run, session = draft.run, draft.session
    by_id = labelled_set.read_answers_by_id(draft.data)
    answers = by_id.values()
    examples = labelled_set.read_examples(draft.data)
    seed = set(run.plan.seed)
    asked = [example.document for example in examples if example.document.id not in seed]
    gold = {
        d.id: d.clusters
        for d in (draft.workspace.documents.labelled(d.id) for d in asked)
        if d.clusters is not None
    }
    measures = {
        "documents": len(examples),
        "total_annotator_hours": sum(map(run.settings.times.estimate, answers)) / 3600,
    }
    if session.learnt:
        measures["hours_spent"] = sum(map(run.settings.times.spent, answers)) / 3600
        measures |= _label_rates(draft, answers).measures()
    if gold and not trains_on_excerpts(draft):
        pairs = [(gold[d.id], d.clusters or ()) for d in asked if d.id in gold]
        measures["labelled_f1"] = evaluate(pairs, singletons=draft.workspace.singletons).conll_f1
    if session.afresh and draft.is_simulated:
        measures["corpus_f1"] = _corpus_f1(draft, by_id)
    if session.number and not session.afresh:
        if not run.is_open_ended:
            by_id = dict(islice(by_id.items(), round(run.total("queries")), None))
        measures |= measure_answers(
            by_id, gold, run.settings.times, drop_disputed=draft.is_simulated
        )
    return measures


def _label_rates(draft: Draft, answers: Iterable[AnyAnswer]) -> LabelRates:
    rules, read = read_rules(draft.data), draft.workspace.documents.unlabelled
    parts = by_document(answers).items()
    counts = (label_counts(given, rules, partial(read, name)) for name, given in parts)
    return LabelRates.of(sum(counts, Counter()))


def _corpus_f1(draft: Draft, answers: Mapping[int, AnyAnswer]) -> float:
    """Of the whole pool, as the session's model labels it under the answers."""
    store, decided = draft.workspace.documents, decisions_by_document(answers, drop_disputed=True)
    names = track(list(chain(*draft.run.plan.batches)), "Labelling the pool")
    pairs = []
    for document, scores in scored(
        draft.model, map(store.unlabelled, names), draft.workspace.cache
    ):
        known = constraints_of(decided.get(document.id, Decisions()))
        pairs.append((store.labelled(document.id).clusters or (), decode(scores, known)))
    return evaluate(pairs, singletons=draft.workspace.singletons).conll_f1
