import numpy as np
import pytest

from corefloop import CorefloopError, Result, load
from corefloop.annotation.calibration import USUAL, Calibration
from corefloop.annotation.certainty import Certainty
from corefloop.annotation.decoding import decode
from corefloop.annotation.example import Example
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from corefloop.model import calibrating
from corefloop.model.calibrating import CALIBRATION, calibration_error, fitted_to, read_calibration
from corefloop.model.judging import ByMistakes
from corefloop.model.resolver import new_resolver
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.training import TrainingPlan, train

AS_SCORED = Calibration(weights={"mention": {"tie": 1}, "pronoun": {"reach": 1}})
TEXT = tokenise("d", "Tom met Ann. Ann paid. She left.")
TOM, ANN, AGAIN, SHE = SPANS = tuple(Span(n, n + 1) for n in (0, 2, 4, 7))


def chained(spans, probabilities):
    """Each span after the first links to the one before it."""
    antecedents = np.array([NO_CANDIDATE, *range(len(spans) - 1)]).reshape(-1, 1)
    links = np.array([0, *probabilities], np.float32).reshape(-1, 1)
    return Scores(tuple(spans), antecedents, links, np.ones(len(spans), np.float32), False)


def test_a_replacement_is_only_as_sure_as_all_the_links_to_its_name():
    document = tokenise("d", "Ann paid. She left. She ran.")
    scores = chained([Span(n, n + 1) for n in (0, 3, 6)], [0.85, 0.9])
    result = Result.decoded(document, scores, AS_SCORED)
    assert [mention.confidence for mention in result.clusters[0][1:]] == [0.85, 0.9]
    assert [one.confidence for one in result.find_replacements(min_confidence=0)] == [0.85, 0.765]
    assert result.resolved_text == "Ann paid. Ann left. She ran."
    assert result.resolve(min_confidence=0.9) == document.text
    with pytest.raises(CorefloopError, match="from 0 to 1"):
        result.resolve(min_confidence=80)


def test_a_nearer_name_serves_where_the_link_to_the_best_is_doubtful():
    document = tokenise("d", "Norrel sells. The supplier ships its van.")
    spans = Span(0, 1), Span(3, 5), Span(6, 7)
    for link, owner in (0.99, "Norrel's"), (0.6, "the supplier's"):
        result = Result.decoded(document, chained(spans, [link, 0.99]), AS_SCORED)
        assert result.resolved_text.endswith(f"ships {owner} van.")


def test_what_answers_link_is_certain():
    scores = chained(SPANS, [0, 0.6, 0.6])
    chances = Certainty(TEXT, scores, decode(scores), AS_SCORED, ((ANN, AGAIN),)).of_mentions
    assert chances == {ANN: 1, AGAIN: 1, SHE: pytest.approx(0.6)}


def overconfident(count):
    """Its 99% for "She" is right three times in four."""
    wrong, right = ((ANN, AGAIN), (TOM, SHE)), ((ANN, AGAIN, SHE),)
    scores = chained(SPANS, [0, 0.99, 0.99])
    return [(Example(TEXT.labelled(right if n % 4 else wrong)), scores) for n in range(count)]


def test_confidences_come_to_match_how_often_the_model_is_right():
    cases = overconfident(200)
    calibration = fitted_to(cases)
    result = Result.decoded(TEXT, cases[0][1], calibration)
    [replacement] = result.find_replacements(min_confidence=0)
    assert [m.confidence for m in result.clusters[0]] == pytest.approx([1, 1, 0.75], abs=0.02)
    assert replacement.confidence == pytest.approx(0.75, abs=0.02)
    assert result.replacements == []
    assert sum(band.count for band in calibration.reliability) == 600
    assert calibration_error(calibration.reliability) < 2


def test_guesses_that_nobody_saw_teach_nothing():
    unread = [(Example(e.document, {}, 0.0), scores) for e, scores in overconfident(8)]
    assert fitted_to(unread) == USUAL


def test_a_saved_model_keeps_its_calibration_and_loads_without_one(rule_model, sample, tmp_path):
    new_resolver(ModelSettings(), singletons=False).save(tmp_path)
    assert load(tmp_path).calibration == USUAL
    fitted = calibrating.calibrate(tmp_path, sample.splits["dev"][:3])
    assert load(tmp_path).calibration == fitted != USUAL
    (tmp_path / CALIBRATION).write_text('{"weights": {"mention": {"tie": "high"}}}')
    with pytest.raises(CorefloopError, match=r"calibration.json is damaged.*Restore it"):
        read_calibration(tmp_path)


def test_training_calibrates_on_answers_before_it_learns_them(rule_model, sample):
    learnt, kept = ([Example.of_answers(d)] for d in sample.splits["train"][:2])
    settings = ModelSettings(), learnt, Stopping(max_epochs=1)
    before, _ = train(TrainingPlan(*settings), 0)
    after, outcome = train(TrainingPlan(*settings, kept_back=kept, judge=ByMistakes(kept)), 0)
    assert outcome.calibration == calibrating.fitted(before, kept)
    assert outcome.calibration != calibrating.fitted(after, kept)
