"""House rules: one decision about a wording, for every document."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from corefloop.annotation.house_rules.rule import Kind, Rule
from corefloop.common.errors import CorefloopError
from corefloop_pipelines.leading import house_rules
from corefloop_pipelines.store.house_rules import OPEN, LoggedRule, State
from corefloop_services.routes.common import CurrentState, Lead, TokenOwner, annotator
from corefloop_services.schemas.refusal import Refusal
from corefloop_services.schemas.requests import Name, Text, strict

router = APIRouter()
RuleId = Annotated[int, Path(ge=1, lt=2**31)]
_SECONDS_READING = 3


class RuleIn(BaseModel):
    model_config = strict({"kind": "never", "wordings": ["this Agreement"], "annotator": "ana"})

    kind: Kind
    wordings: list[Text] = Field(description="Two for `same`, and otherwise one.")
    annotator: Name | None = Field(default=None, description="With a token, its owner is taken.")

    def rule(self) -> Rule:
        try:
            return Rule.of(self.kind, *self.wordings)
        except CorefloopError as error:
            raise Refusal(422, str(error)) from None


class Worded(BaseModel):
    kind: Kind
    wordings: list[str]
    sentence: str


class HouseRule(Worded):
    id: int
    state: State
    author: str = Field(description="Who made or proposed it.")
    changed_by: str = Field(description="Who gave it its `state`.")
    changed_at: float


class HouseRules(BaseModel):
    rules: list[HouseRule]


class RemovedRule(HouseRule):
    passages: int = Field(description="How many are offered for reading again.")


class SuggestedRule(Worded):
    corrections: int = Field(description="For `same`, each document counts once.")
    opposite: int


class SuggestedRules(BaseModel):
    suggestions: list[SuggestedRule]


@router.get("/rules")
def rules(service: CurrentState) -> HouseRules:
    """Those in force and those proposed, the oldest first."""
    logged = service.workspace.rules.logged().values()
    return HouseRules(rules=[_shown(one) for one in logged if one.state in OPEN])


@router.post("/rules/preview")
def preview(request: RuleIn, service: CurrentState) -> house_rules.Preview:
    """How many uses a rule would touch in the pool, with a sample. It changes nothing."""
    return house_rules.preview(service.documents, request.rule())


@router.post("/rules")
def add(request: RuleIn, service: CurrentState, owner: TokenOwner) -> HouseRule:
    """Make a rule, which holds at once. Once there is a lead, anyone else's is only proposed."""
    state: State = "in force" if service.workspace.tokens.may_lead(owner) else "proposed"
    author = annotator(owner, request.annotator)
    return _shown(house_rules.add(service.workspace, request.rule(), state, author)[0])


@router.post("/rules/{rule_id}/accept")
def accept(rule_id: RuleId, service: CurrentState, lead: Lead) -> HouseRule:
    """Put a proposed rule in force."""
    return _shown(house_rules.accept(service.workspace, rule_id, lead))


@router.delete("/rules/{rule_id}")
def remove(
    rule_id: RuleId,
    service: CurrentState,
    owner: TokenOwner,
    by: Annotated[Name, Query(description="Who asks, if there is no token.")] = "someone",
    keep_accepted: Annotated[bool, Query(description="What readers left as it was stays.")] = False,
) -> RemovedRule:
    """Take a rule back, or decline a proposal. Its author may withdraw a proposal too."""
    may_lead = service.workspace.tokens.may_lead(owner)
    removed, passages = house_rules.remove(
        service.documents, rule_id, owner or by, may_lead=may_lead, keep=keep_accepted
    )
    return RemovedRule(**removed.to_record(), passages=passages)


@router.get("/rules/suggestions")
def suggestions(service: CurrentState) -> SuggestedRules:
    """Rules for the corrections that people keep making, the commonest first."""
    found = house_rules.suggestions(service.documents, service.model, _SECONDS_READING)
    return SuggestedRules(suggestions=[SuggestedRule(**one.to_record()) for one in found])


@router.post("/rules/decline")
def decline(request: RuleIn, service: CurrentState, lead: Lead) -> HouseRule:
    """Turn a suggestion down, so that it is not made again."""
    return _shown(house_rules.add(service.workspace, request.rule(), "declined", lead)[0])


def _shown(logged: LoggedRule) -> HouseRule:
    return HouseRule(**logged.to_record())
