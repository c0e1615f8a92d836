from corefloop.annotation.answers import Save
from corefloop.annotation.answers.save import Placement, Source
from corefloop.annotation.house_rules.rule import Rule
from corefloop.annotation.label_counts import LabelRates, label_counts
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise

DOCUMENT = tokenise("d", "Vale pays hereunder. It ships hereunder, and it bills hereunder.")
VALE, IT, LATER, HEREUNDER = (Span(n, n + 1) for n in (0, 4, 9, 2))


def rates(rules=()):
    def save(actions, **spans):
        placements = (Placement(s, "e", Source(by)) for by, some in spans.items() for s in some)
        return Save("d", 0, tuple(placements), actions=actions)

    saves = [
        save(3, bulk=[VALE], guessed=[LATER]),
        save(1, accepted=[VALE, IT, HEREUNDER]),
        save(None, marked=[LATER]),  # From a front-end that does not count.
    ]
    return LabelRates.of(label_counts(saves, rules, lambda: DOCUMENT))


def test_a_mention_counts_once_and_only_with_the_actions_that_it_took():
    assert (rates().labels_per_action, rates().labels_per_query) == (3 / 4, 5 / 3)


def test_what_a_house_rule_gave_counts_apart():
    assert rates((Rule.of("always", "hereunder"),)).measures() == {
        "rule_labels": 3,
        "actions": 4,
        "action_labels": 2,
        "labels_per_action": 0.5,
    }
