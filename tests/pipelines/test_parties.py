"""`corefloop find`, joining and parting, and the shared id in exports."""

import json

import pytest

from corefloop.annotation.answers.save import Naming, Placement, Save, Source
from corefloop.annotation.house_rules.rule import Rule
from corefloop.corpus.document import Span
from corefloop.corpus.formats import read_documents
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.leading.history import history
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.name_index import NameIndex
from corefloop_pipelines.workspace.indexing import indexed
from helpers import add, corefloop

BODY = ' (the "Supplier") and Ida Vale. The Supplier shall ship, and the Supplier shall insure.'
PARTIES = {
    "first": "Norrel, Inc.",
    "second": "NORREL INCORPORATED",
    "holding": "Norrel Holdings, Inc.",
    "other": "Société Orvex S.A.",
}


@pytest.fixture
def contracts(workspace):
    add(workspace, [tokenise(n, f"😀 This is between {p}{BODY}") for n, p in PARTIES.items()])
    add(workspace, [tokenise("letter", "Dear Tom Reed, we wrote to Ash and Elm Ltd today.")])
    return workspace


def run(workspace, *words, **options):
    return corefloop("-w", workspace.root, *words, **options)


def find(workspace, words):
    return json.loads(run(workspace, "find", words, "--json").stdout)


def groups(workspace, words):
    """The documents of each party that is found."""
    found = {}
    for one in find(workspace, words):
        found.setdefault(one["party"], []).append(one["document_id"])
    return list(found.values())


@pytest.mark.parametrize("is_indexed", [True, False])
@pytest.mark.usefixtures("contracts")
def test_a_party_is_found_by_any_form_of_its_name_or_by_its_term(workspace, is_indexed):
    for words, expected in {
        "norrel": [["first", "second"], ["holding"]],
        "Norrel Inc": [["first", "second"]],
        "societe orvex": [["other"]],
        "the Supplier": [["first", "second"], ["holding"], ["other"]],
        "Vale": [list(PARTIES)],
        "Ash & Elm Limited": [["letter"]],
        "TOM REED": [["letter"]],
        "Norr%": [],
    }.items():
        with workspace.database.writing() as connection:
            connection.exec_driver_sql(f"DELETE FROM named_entities WHERE {not is_indexed}")
        assert groups(workspace, words) == expected, words


def test_results_have_terms_and_mentions_in_context(contracts):
    first = find(contracts, "Norrel")[0]
    assert (first["name"], first["terms"]) == ("Norrel, Inc.", ["Supplier"])
    name = {"start": 18, "end": 30, "text": "Norrel, Inc.", "token_start": 4, "token_end": 7}
    assert (first["mentions"][0], len(first["mentions"])) == (name, 4)
    assert "Ida Vale. [The Supplier] shall ship" in run(contracts, "find", "Norrel", "Inc").stdout
    assert "Give a name" in run(contracts, "find", "?", succeeds=False).stderr


def test_results_follow_answers_rules_and_the_lead(contracts, tmp_path):
    save = Save("holding", 0, (Placement(Span(4, 8), "a"),), namings=(Naming("a", "Zelt AG"),))
    [answer] = contracts.answers.append("live", [save])
    assert [(one["name"], len(one["mentions"])) for one in find(contracts, "Zelt")] == [
        ("Zelt AG", 4)
    ]
    contracts.answers.retract("live", [answer])
    assert find(contracts, "Zelt") == []
    for state, mentions in (("in force", 1), ("taken back", 4)):
        with contracts.rules.changing("lee") as (_, put):
            put(1, Rule.of("never", "the Supplier"), state)
        assert len(find(contracts, "Orvex")[0]["mentions"]) == mentions
    run(contracts, "documents", "remove", "first")
    (tmp_path / "new.txt").write_text(f"This is between Zelt AG{BODY}")
    run(contracts, "documents", "replace", "holding", tmp_path / "new.txt")
    assert (groups(contracts, "Norrel"), groups(contracts, "Zelt")) == ([["second"]], [["new"]])


def test_a_document_that_is_erased_while_it_is_indexed_stays_out(contracts):
    row = indexed(contracts.documents.unlabelled("first"), DocumentState())
    contracts.documents.erase("first", "lee")
    (index := NameIndex(contracts.database)).put([row])
    assert index.having(["norrel"]) == {"second", "holding"}


def test_people_join_and_part_parties_and_take_that_back(contracts):
    run(contracts, "parties", "join", "Norrel Inc", "Orvex")
    assert groups(contracts, "Norrel Inc") == [["first", "second", "other"]]
    assert groups(contracts, "Orvex") == [["other", "first", "second"]]
    run(contracts, "parties", "part", "Norrel Inc", "second")
    assert groups(contracts, "Norrel Inc") == [["first", "other"], ["second"]]
    for words, cause in (
        (("join", "Norrel Inc", "Orvex"), "fits 2 parties"),
        (("join", "Ida Vale", "IDA VALE"), "one party already"),
        (("join", "Orvex", "Nobody"), "No party is found"),
        (("part", "Orvex", "holding"), "There is no 'Orvex' in the document 'holding'"),
        (("undo", "7"), "There is no decision '7'"),
    ):
        assert cause in run(contracts, "parties", *words, succeeds=False).stderr
    joining, _ = json.loads(run(contracts, "parties", "list", "--json").stdout)
    assert joining["says"] == "“Société Orvex S.A.” is the same party as “Norrel, Inc.”."
    run(contracts, "parties", "undo", joining["id"])
    assert groups(contracts, "Norrel Inc") == [["first"], ["second"]]
    logged = history(contracts)[:3]
    assert [change.what.split()[0] for change in logged] == ["took", "parted", "joined"]
    assert all("command line" in change.by for change in logged)


def test_exports_carry_the_shared_id(contracts, tmp_path):
    """Even where people have linked only the uses of a term."""
    for name in PARTIES:
        end = len(contracts.documents.unlabelled(name))
        uses = (Span(end - 11, end - 9), Span(end - 5, end - 3))
        placed = tuple(Placement(use, "a", Source.ACCEPTED) for use in uses)
        contracts.answers.append("live", [Save(name, 0, placed, passage=Span(end - 11, end))])
    run(contracts, "parties", "join", "Norrel Holdings", "Orvex")
    norrel, _, holdings, _ = (one["party"] for one in find(contracts, "Norrel"))
    run(contracts, "export", "-o", exported := tmp_path / "a.jsonl")
    run(contracts, "convert", exported, "-o", tmp_path / "a.conllu")
    for path in (exported, tmp_path / "a.conllu"):
        ids = [[label.party for label in d.entities] for d in read_documents([path]).documents]
        assert ids == [[norrel], [norrel], [holdings], [holdings]]
    (one := tmp_path / "one.jsonl").write_text(exported.read_text().splitlines()[0])
    for ending in ("csv", "html", "marked.txt"):
        run(contracts, "convert", one, "-o", tmp_path / f"a.{ending}")
        assert norrel in (tmp_path / f"a.{ending}").read_text()
    assert "shared ids" in run(contracts, "convert", one, "-o", tmp_path / "a.conll").stderr
