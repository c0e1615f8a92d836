"""Several people's work on one document, through the calls that the routes make."""

import pytest

from corefloop.annotation.answers import PassageQuery, Review, Save
from corefloop.annotation.answers.save import Merge, Naming, Placement
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.leading import annotators
from corefloop_pipelines.leading.dev_set import dev_set
from corefloop_pipelines.leading.documents import direct
from corefloop_pipelines.leading.namesakes import namesakes
from corefloop_pipelines.live.checks import NotPossible
from corefloop_pipelines.live.pool import QueryPool
from corefloop_pipelines.live.recording import Recorder
from corefloop_pipelines.live.serving import Champion
from corefloop_pipelines.queries.leasing import move_lease
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from helpers import add, change_live, copy_workspace

TEXT = "Mara Quill signed the lease. She read it. Tom Reed met Mara Quill, and he thanked her."
MARA, SHE, TOM, AGAIN, HE, HER = map(Span, (0, 6, 10, 13, 17, 19), (2, 7, 12, 15, 18, 20))
WHOLE = Span(0, 21)
RIGHT, WRONG = ((MARA, SHE, AGAIN, HER), (TOM, HE)), ((MARA, AGAIN), (SHE, TOM, HE, HER))


class Team:
    def __init__(self, workspace):
        champion = Champion(workspace, None)
        champion.refresh()
        self.workspace, self.pool = workspace, PoolDocuments.of(workspace)
        self.recorder = Recorder(self.pool, champion.model, None, "confirmed")

    def review(self, who, clusters, request_id=None, **more):
        given = Review("lease", WHOLE, clusters, annotator=who, **more)
        return self.recorder.record(given, request_id)

    def offers(self, who, only=None):
        return QueryPool(self.pool).lease(self.recorder.model, "passage", who, 1, only=only)

    def accept(self, who):
        """The model's suggestions, as the documented client sends them back."""
        [offer] = self.offers(who, "lease")
        self.review(who, offer.suggestions, exempt=offer.query.exempt, anchored=True)
        return offer

    @property
    def state(self):
        return self.pool.answers.state("lease")


@pytest.fixture
def team(rule_model, rule_workspace, tmp_path):
    workspace = copy_workspace(rule_workspace, tmp_path / "team", service={"overlap": 1})
    add(workspace, [tokenise("lease", TEXT), tokenise("deed", "Ida Vale sold her barn.")])
    return Team(change_live(workspace, passage={"exempt_above": 0.51}))


def disputed(receipt):
    return [dispute.span for dispute in receipt.disputes]


def test_a_review_without_a_version_replaces_its_authors_work_and_no_colleagues(team):
    team.review("ana", WRONG)
    own = team.review("ana", RIGHT)
    assert (own.clusters, own.disputes) == (RIGHT, [])
    other = team.review("bo", WRONG)
    assert (other.clusters, disputed(other)) == (RIGHT, [SHE, HER])
    assert team.review("bo", WRONG, based_on=other.version).clusters == WRONG
    assert {e.answer.to_record()["kind"] for e in team.state.entries} == {"save"}


@pytest.mark.parametrize("request_id", [None, "1"])
@pytest.mark.parametrize("says_so", [False, True])
def test_a_second_opinion_stays_blind_when_its_author_has_moved_on(team, request_id, says_so):
    version = team.review("ana", RIGHT).version
    assert team.offers("bo")[0].is_second_opinion
    move_lease(team.pool, "bo", PassageQuery("deed", Span(0, 6)))
    if says_so:  # Then even the lease may be gone.
        assert team.offers("cy")[0].is_second_opinion
    sent = {"based_on": version, "is_blind": says_so}
    first = team.review("bo", WRONG, request_id, **sent)
    assert (first.clusters, disputed(first)) == (RIGHT, [SHE, HER])
    assert team.state.answers[first.answer_id].is_blind

    settled = team.recorder.settle(first.answer_id, SHE, False, "lee", alike=True)
    again = team.review("bo", WRONG, request_id, **sent)
    assert (again.answer_id, again.version) == (first.answer_id, settled.version)
    assert again.disputes == []
    if request_id:
        team.recorder.undo(first.answer_id, "bo")
        assert team.review("bo", WRONG, request_id, **sent).answer_id == first.answer_id
        with pytest.raises(NotPossible, match="differs"):
            team.review("bo", RIGHT, request_id, **sent)


def test_a_second_opinion_with_exempt_mentions_removes_none(team):
    offer = team.accept("ana")
    before = team.recorder.model.clusters("lease", team.state)
    assert offer.query.exempt and team.offers("bo")[0].is_second_opinion
    second = team.review("bo", offer.suggestions, exempt=offer.query.exempt, anchored=True)
    assert (second.disputes, team.recorder.model.clusters("lease", team.state)) == ([], before)


def test_a_held_out_document_counts_only_once_every_mention_has_been_checked(team):
    guessed = team.recorder.model.clusters("lease", team.state)
    assert team.accept("ana").query.exempt
    direct(team.pool, ["lease"], {"held_out": True}, "lee")
    assert (dev_set(team.pool).documents, dev_set(team.pool).unread) == (0, 1)
    assert team.accept("ana").query.exempt == ()
    assert (dev_set(team.pool).documents, team.state.constraints().clusters()) == (1, guessed)


def test_a_document_assigned_to_someone_who_is_excluded_is_offered_again(team):
    team.recorder.record(Save("deed", 0, (Placement(Span(0, 2), "ida"),), annotator="bo"))
    direct(team.pool, ["lease"], {"assigned": ["bo"]}, "lee")
    direct(team.pool, ["deed"], {"removed": True}, "lee")
    assert team.offers("ana") == []
    annotators.exclude(team.workspace, team.pool.answers, "bo", None, "lee")
    assert [offer.document.id for offer in team.offers("ana")] == ["lease"]


def test_the_index_keeps_a_settlement_when_its_winner_is_excluded(team):
    team.review("ana", WRONG)
    team.recorder.settle(team.review("bo", RIGHT).answer_id, None, True, "lee")
    annotators.exclude(team.workspace, team.pool.answers, "bo", None, "lee")
    for state in (team.state, PoolDocuments.of(team.workspace).answers.state("lease")):
        assert state.constraints().clusters() == RIGHT


def test_entities_of_one_name_are_listed_until_they_are_merged(team):
    def listed():
        return [[one.entity for one in group] for _, _, group in namesakes(team.pool)]

    own = {"a": (MARA, SHE), "b": (AGAIN,), "c": (HE,), "d": (HER,), "e": (TOM,)}
    placements = tuple(Placement(span, entity) for entity, spans in own.items() for span in spans)
    version = team.recorder.record(Save("lease", 0, placements, annotator="ana")).version
    assert listed() == [["a", "b"]]
    changes = {"merges": (Merge("b", "a"),), "namings": (Naming("c", "tom reed"),)}
    team.recorder.record(Save("lease", version, annotator="lee", **changes))
    assert listed() == [["e", "c"]]
