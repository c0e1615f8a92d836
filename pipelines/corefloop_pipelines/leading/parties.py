"""People's say on which parties are one. Each decision is logged, and can be taken back."""

from collections.abc import Sequence
from secrets import token_hex

from corefloop.annotation.parties import SHARED, party_id
from corefloop_pipelines.live.checks import NotPossible, Unknown, require_known
from corefloop_pipelines.live.entity_index import EntityIndex
from corefloop_pipelines.live.parties import Found, Move, find, moves
from corefloop_pipelines.store.directives import Directive


def join(index: EntityIndex, one: str, other: str, by: str) -> Move:
    """Each is an id or a name. The first keeps its id, unless only the second has a shared one."""
    found = (_party(index, words)[0].party for words in (one, other))
    into, party = sorted(found, key=lambda party: not party.startswith(SHARED))
    if party == into:
        raise NotPossible(f"{one!r} and {other!r} are one party already. Nothing was changed.")
    return _decide(index, party, into, [], by)


def part(index: EntityIndex, words: str, documents: Sequence[str], by: str) -> Move:
    """In these documents the party is another one, with an id of its own."""
    found, chosen = _party(index, words), sorted(set(documents))
    party, own = found[0].party, {one.document_id for one in found}
    require_known(chosen, own, f"{words!r} in the document", "Check where it is found.")
    if not chosen or own == set(chosen):
        raise NotPossible("Choose some of the party's documents, not all. Nothing was changed.")
    return _decide(index, party, party_id(SHARED, party, *chosen), chosen, by)


def take_back(index: EntityIndex, decision: str, by: str) -> None:
    standing = [move.id for move in moves(index.workspace)]
    require_known([decision], standing, "decision", "Check the list of joined and parted parties.")
    index.workspace.directives.append([Directive("party", decision, None)], by)


def described(index: EntityIndex, move: Move) -> str:
    """The log holds no names, so a party that has been erased or renamed goes by its id."""
    parted = {one.into: one.party for one in moves(index.workspace) if one.documents}

    def called(party: str) -> str:
        found = index.with_id(parted.get(party, party))
        return next((f"“{entity.name}”" for _, entity in found), party)

    if move.documents:
        return f"{called(move.party)} in {', '.join(move.documents)} is another party."
    return f"{called(move.party)} is the same party as {called(move.into)}."


def _party(index: EntityIndex, words: str) -> list[Found]:
    """The one that fits best, in all its documents."""
    if not (found := find(index, words)):
        raise Unknown(f"No party is found for {words!r}. Nothing was changed.")
    best = min(one.match for one in found)
    parties = {one.party: one for one in found if one.match == best}
    if len(parties) > 1:
        some = [f"{p} ({one.entity.name} in {one.document_id})" for p, one in parties.items()][:5]
        raise NotPossible(
            f"{words!r} fits {len(parties)} parties. Give the id of one, such as {', '.join(some)}."
        )
    return find(index, *parties)


def _decide(index: EntityIndex, party: str, into: str, documents: list[str], by: str) -> Move:
    value, decision = {"party": party, "into": into, "documents": documents}, token_hex(4)
    index.workspace.directives.append([Directive("party", decision, value)], by)
    return next(move for move in moves(index.workspace) if move.id == decision)
