from corefloop.annotation.example import Example
from corefloop.corpus.document import Span
from corefloop.corpus.sample import parse_markup
from corefloop.model.wordings import find_habits, name_of, occurrences, wording_of
from generators import scores_of


def habits(*pairs, **trust):
    """From each document as the model guessed it and as it was labelled. Gives them in words."""
    guessed, right = (
        [parse_markup(str(n), p[side]) for n, p in enumerate(pairs)] for side in (0, 1)
    )
    found = find_habits([Example(d, **trust) for d in right], list(map(scores_of, guessed)))
    spans = [(d, span) for d in guessed + right for cluster in d.clusters for span in cluster]
    wordings = {wording_of(d, span): d.words(span).lower() for d, span in spans}
    names = {name_of(d, span): d.words(span).lower() for d, span in spans}
    return (
        {wordings[wording]: holds for wording, holds in found.mentions.items()},
        {frozenset(map(names.get, tie)): holds for tie, holds in found.ties.items()},
    )


MARKED = "[This Deed|a] binds us, and [this deed|a] is signed."
BARE = "This Deed binds us, and this deed is signed."
APART = "[The Goods|a] and [the Wares|b] came.\n[The Goods|a] and [the Wares|b] left."
JOINED = APART.replace("|b", "|a")


def test_a_wording_that_is_removed_twice_is_never_marked():
    assert habits((MARKED, BARE)) == ({"this deed": False}, {})


def test_it_is_no_habit_if_people_often_keep_the_wording_or_never_saw_it():
    assert habits((MARKED, BARE), (MARKED, MARKED)) == ({}, {})
    assert habits((MARKED, BARE), default_weight=0.3) == ({}, {})


def test_a_wording_that_is_added_in_two_documents_is_always_marked_and_is_one_entity():
    assert habits((BARE, MARKED)) == ({}, {})
    assert habits(*[(BARE, MARKED)] * 2) == ({"this deed": True}, {frozenset({"this deed"}): True})


def test_a_wording_that_the_model_seldom_misses_is_no_habit():
    assert habits(*[(BARE, MARKED)] * 2, *[(MARKED, MARKED)] * 8) == ({}, {})


def test_two_terms_are_tied_only_if_two_documents_join_them_and_none_parts_them():
    both = frozenset({"the goods", "the wares"})
    assert habits((APART, JOINED)) == ({}, {})
    assert habits(*[(APART, JOINED)] * 2) == ({}, {both: True})
    assert habits(*[(APART, JOINED)] * 2, (APART, APART)) == ({}, {})
    assert habits(*[(JOINED, APART)] * 2) == ({}, {both: False})


def test_a_wording_is_found_in_any_case_and_with_its_possessive():
    document = parse_markup("d", "THE PARTIES sign, the Parties' seals dry, and the parties go.")
    found = occurrences(document, {wording_of(document, Span(0, 2))})
    assert list(map(document.words, found)) == ["THE PARTIES", "the Parties'", "the parties"]
