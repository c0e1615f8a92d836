from random import Random

import pytest

from corefloop.annotation.answers import PassageQuery
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decoding import decode
from corefloop.annotation.language_model.simulation import SimulatedModel, simulated_save
from corefloop.corpus.document import Span
from generators import scored, word

GOLD = tuple(tuple(map(word, range(first, 40, 4))) for first in (0, 2))
SCORES = scored({4: {0: 0.9}, 5: {1: 0.9}}, 40, singletons=True)


def save(seed=0, passage=(0, 40), **rates):
    query, model = PassageQuery("d", Span(*passage)), SimulatedModel(**rates)
    return simulated_save(query, GOLD, SCORES, decode(SCORES), model, Random(seed))


def test_without_mistakes_it_gives_the_gold():
    assert decode(SCORES, constraints_of(merged({1: save()}))) == GOLD


def test_it_ties_an_entity_only_to_mentions_that_it_was_shown():
    shown = {span for entity in decode(SCORES) for span in entity}
    first, second = save(passage=(20, 40)).anchors
    assert word(4) in shown
    assert first and {*first} <= shown.intersection(GOLD[0])
    assert {*second} <= shown.intersection(GOLD[1])


def test_its_mistakes_come_at_the_given_rates():
    true = {*GOLD[0], *GOLD[1]}
    given = [set(save(seed, missed=0.12, spurious=0.07).mentions) for seed in range(200)]
    assert sum(len(true - spans) for spans in given) / 4000 == pytest.approx(0.12, abs=0.01)
    assert sum(len(spans - true) for spans in given) / 4000 == pytest.approx(0.07, abs=0.01)
