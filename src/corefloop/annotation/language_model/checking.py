"""What people are asked to check of a language model's work."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import chain, count
from random import Random

from corefloop.annotation.answers import ModelSave, PassageQuery
from corefloop.annotation.decisions.state import Decisions
from corefloop.corpus.document import Cluster, Span
from corefloop.corpus.passages import Passages, joined
from corefloop.evaluation.corrections import matched

SAMPLE_EVERY = 10  # Passages.
_DOUBTED_TO_A_SAMPLE = 3  # Passages, in the order in which people get them.


def model_save(
    document_id: str,
    passage: Span,
    anchored: Mapping[Cluster, Cluster],
    guessed: Mapping[Span, Hashable],
    annotator: str,
    *,
    singletons: bool,
) -> ModelSave:
    """`anchored` has each entity's mentions in the passage, with its anchors if it has any.

    `guessed` has the entity of every mention of the document, as it stood without this save.
    """
    groups = tuple(sorted(anchored))
    inside = {span: entity for span, entity in guessed.items() if span.within(passage)}
    continued = {entity for span, entity in guessed.items() if span.start < passage.start}
    ids = {n: guessed.get(anchored[group][0]) for n, group in enumerate(groups) if anchored[group]}
    ids = matched(groups, {s: e for s, e in inside.items() if e not in continued}, ids)
    agreed = {s for n, g in enumerate(groups) for s in g if s in inside and inside[s] == ids.get(n)}
    alone = (group[0] for group in groups if not (singletons or anchored[group] or group[1:]))
    unlinked = tuple(span for span in alone if span not in inside)
    doubted = tuple(sorted(set(chain(inside, *groups)) - agreed - set(unlinked)))
    anchors = tuple(anchored[group] for group in groups)
    return ModelSave(document_id, passage, annotator, groups, anchors, doubted, unlinked)


def sample_draws(rng: Random) -> Iterator[bool]:
    """For each passage in turn, whether it is in the sample. All have the same chance."""
    return (turn % SAMPLE_EVERY == 0 for turn in count(rng.randrange(SAMPLE_EVERY)))


def to_check(documents: Iterable[Decisions]) -> list[PassageQuery]:
    """The model-labelled passages that wait for a person, in the order in which to give them out.

    The most doubted come first, with the sample's among them. What the two models agree on is
    exempt, except in the sample. A passage that is neither doubted nor drawn is not listed.
    """
    saves, waiting = [], set()
    for known in documents:
        read = Passages(joined(reading.passage for reading in known.readings))
        saves += known.model_saves
        waiting |= {
            (save.document_id, save.passage)
            for save in known.model_saves
            if save.passage not in read
            if save.is_sample or not all(span in known.marks for span in save.doubted)
        }
    doubted = sorted((s for s in saves if not s.is_sample), key=lambda save: -len(save.doubted))
    sample = sorted((save for save in saves if save.is_sample), key=_lot)
    turns = [
        *enumerate(doubted),
        *((_DOUBTED_TO_A_SAMPLE * (n + 1) - 0.5, save) for n, save in enumerate(sample)),
    ]
    ordered = (save for _, save in sorted(turns, key=lambda turn: turn[0]))
    return [query_for(save) for save in ordered if (save.document_id, save.passage) in waiting]


def query_for(save: ModelSave) -> PassageQuery:
    exempt = () if save.is_sample else sorted(set(save.mentions) - set(save.doubted))
    return PassageQuery(save.document_id, save.passage, tuple(exempt), float(len(save.doubted)))


def sureness(known: Decisions) -> dict[Span, float]:
    """Of each model-labelled mention: 0 if people are asked about it, and else 1."""
    exempt = {span for save in known.model_saves for span in query_for(save).exempt}
    return {span: float(span in exempt) for span in known.model_labelled}


def dropped(known: Decisions) -> list[Span]:
    """The network's mentions that a language model left out, and that nobody has looked at."""
    doubted = {span for save in known.model_saves for span in save.doubted} - known.model_labelled
    return sorted(span for span in doubted if not known.is_decided(span))


def _lot(save: ModelSave) -> float:
    return Random(f"{save.document_id} {save.passage}").random()
