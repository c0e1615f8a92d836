"""What a language model is told of the team's ways."""

from corefloop.annotation.answers import Save
from corefloop.annotation.answers.save import Source
from corefloop.annotation.language_model.prompt import EXAMPLES, Brief, as_marked_text
from corefloop.corpus.document import Span
from corefloop.corpus.formats import read_text
from corefloop_pipelines.queries.leasing import PoolModel
from corefloop_pipelines.queries.pool_documents import PoolDocuments

_LONGEST_EXAMPLE = 400  # Tokens.


def brief(pool: PoolDocuments, model: PoolModel) -> Brief:
    """The examples are the passages that people corrected most, one from a document if possible.

    They are from the pool, and so never from a dev or test document; nor from a held-out one.
    """
    states, found = pool.answers.states(), []
    for name in states.keys() & pool.lengths().keys():
        answers = {} if states[name].held_out else states[name].answers
        read = {
            save.passage: (sum(p.source is Source.MARKED for p in save.placements), number)
            for number, save in answers.items()
            if isinstance(save, Save) and save.passage and save.labels
        }
        best = sorted(read, key=read.__getitem__, reverse=True)
        found += [(-rank, read[passage], name, passage) for rank, passage in enumerate(best)]
    examples = []
    for *_, name, (start, end) in sorted(found, reverse=True)[:EXAMPLES]:
        state, passage = states[name], Span(start, min(end, start + _LONGEST_EXAMPLE))
        owners = model.entities(name, state).owners
        examples.append(as_marked_text(model.read(name)[0], passage, state.decisions, owners))
    rules = [rule.sentence for rule in pool.workspace.rules.in_force()]
    return Brief(read_text(pool.workspace.guidelines), rules, examples)
