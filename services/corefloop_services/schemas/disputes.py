"""A dispute in an annotator's words."""

from corefloop.annotation.answers.save import Merge, Naming, Placement
from corefloop.annotation.decisions.entity_list import name_of
from corefloop.annotation.decisions.state import Decisions, Dispute
from corefloop.corpus.document import Document, Span
from corefloop_services.schemas import rendering, replies

_CONTEXT = 30  # Tokens on each side.


def described(document: Document, known: Decisions, dispute: Dispute) -> replies.Dispute:
    span, claim = dispute.span, dispute.claim

    is_about_being_one = bool(known.denials(span)) or claim == Placement(span, None)
    alone = "is a mention" if is_about_being_one else "is an entity of its own"

    def name(entity: str) -> str:
        entity = known.find(entity)
        guessed = (s for s, other in known.guesses.items() if known.find(other) == entity)
        others = tuple(sorted({*known.entities[entity].members, *guessed} - {span}))
        claims = (one.claim for claims in known.claims.values() for one in claims)
        claimed = (c.span for c in claims if isinstance(c, Placement) and c.entity == entity)
        others = others or tuple(sorted(set(claimed) - {span}))
        return name_of(document, known, entity, others).name if others else ""

    def says(entity: str | None) -> str:
        if entity is None:
            return "is no mention"
        return f"refers to “{found}”" if (found := name(entity)) else alone

    if isinstance(claim, Merge):
        both = " and ".join(f"“{name(one) or document.words(span)}”" for one in claim)
        earlier, later = f"{both} are different", f"{both} are the same"
    elif isinstance(claim, Naming):
        record = known.entities[known.find(claim.entity)]
        earlier, later = _called(record.name, record.type), _called(claim.name, claim.type)
    elif claim.entity and not known.is_decided(span):
        earlier, later = f"does not refer to “{name(claim.entity)}”", says(claim.entity)
    else:
        earlier, later = says(known.entity_of(span)), says(claim.entity)
    return replies.Dispute(
        answer_id=dispute.answer,
        mention=rendering.mention(document, span),
        context=context(document, span),
        earlier=replies.Side(
            annotators=sorted({s.annotator for s in dispute.against}), says=earlier
        ),
        later=replies.Side(annotators=[dispute.annotator], says=later),
        alike=len(known.alike(dispute)),
    )


def context(document: Document, span: Span) -> tuple[str, str]:
    text, (start, end) = document.surface[0], document.characters(span)
    around = Span(max(0, span.start - _CONTEXT), min(len(document), span.end + _CONTEXT))
    first, last = document.characters(around)
    return text[first:start], text[end:last]


def _called(name: str, kind: str) -> str:
    called = f"is called “{name}”" if name else "has no name of its own"
    return f"{called}, of type “{kind}”" if kind else called
