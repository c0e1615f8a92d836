"""A stand-in for a language model: it gives the gold, with mistakes at measured rates."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random

from pydantic import Field, NonNegativeInt

from corefloop.annotation.answers import ModelSave, PassageQuery
from corefloop.annotation.language_model.checking import model_save
from corefloop.annotation.scores import Scores
from corefloop.common.settings import Settings
from corefloop.corpus.document import Clusters, Span
from corefloop.evaluation.corrections import matched

NAME = "simulated language model"
# What is hard for one model is hard for another, and nobody is sent to check a shared mistake.
_IF_THE_NETWORK_ERRS = 5  # Times as likely.


class SimulatedModel(Settings):
    """It labels so many `passages` in a run. The rates are for each true mention."""

    passages: NonNegativeInt = 0
    missed: float = Field(default=0, ge=0, le=1)
    spurious: float = Field(default=0, ge=0, le=1)
    misplaced: float = Field(default=0, ge=0, le=1)


def simulated_save(
    query: PassageQuery,
    gold: Clusters,
    scores: Scores,
    shown: Clusters,
    model: SimulatedModel,
    rng: Random,
) -> ModelSave:
    """As a real one does, it can tie an entity only to earlier mentions that are `shown`."""
    passage = query.passage
    owners = {span: number for number, entity in enumerate(gold) for span in entity}
    guessed = {span: number for number, entity in enumerate(shown) for span in entity}
    meant = matched(shown, owners, {})
    network = {span: meant.get(number, len(gold) + number) for span, number in guessed.items()}
    given = {span: entity for span, entity in owners.items() if span.within(passage)}
    count, present = len(given), sorted(set(given.values()))

    def drawn(rate: float, weights: Mapping[Span, float]) -> list[Span]:
        lots = sorted((rng.expovariate(weight), span) for span, weight in weights.items())
        return [span for _, span in lots[: int(rate * count + rng.random())]]

    def wrong_entity(span: Span) -> int:
        if span in network and network[span] != owners.get(span):
            return network[span]
        others = [entity for entity in present if entity != owners.get(span)]
        return rng.choice(others) if others else -1

    def weights() -> dict[Span, float]:
        return {s: 1 if network.get(s) == given[s] else _IF_THE_NETWORK_ERRS for s in given}

    for span in drawn(model.missed, weights()):
        del given[span]
    given |= {span: wrong_entity(span) for span in drawn(model.misplaced, weights())}
    likely = zip(scores.spans, scores.mentions.tolist(), strict=True)
    others = {s: p for s, p in likely if p and s.within(passage) and s not in owners}
    for span in drawn(model.spurious, others):
        if all(span.within(s) or s.within(span) for s in given if s.overlaps(span)):
            given[span] = wrong_entity(span)

    groups: dict[int, list[Span]] = defaultdict(list)
    for span in sorted(given):
        groups[given[span]].append(span)
    earlier = sorted((span for span in guessed if span.end <= passage.start), reverse=True)
    anchored = {
        tuple(group): tuple(span for span in earlier if owners.get(span) == entity)[:3]
        for entity, group in groups.items()
    }
    return model_save(
        query.document_id, passage, anchored, guessed, NAME, singletons=scores.singletons
    )
