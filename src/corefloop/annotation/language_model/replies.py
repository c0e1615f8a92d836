"""Reading a language model's reply. All that can come of one is the labels of its passage."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import zip_longest

from corefloop.annotation.answers import ModelSave
from corefloop.annotation.language_model.checking import model_save
from corefloop.annotation.language_model.prompt import Question
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Cluster, Span
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Malformed
from corefloop.corpus.pronouns import PRONOUN_KINDS

_THINKING = re.compile(
    r"\A.*(</(think|thinking|thought|reasoning)>|\[/THINK\])|\A\s*(<think(ing)?>|\[THINK\]).*",
    re.DOTALL,
)
_ENCLOSED = (r"```[^\n`]*\n(.*?)```", r"```[^\n`]*\n(.*)```", r"<passage>(.*?)</passage>")
_LABEL = re.compile(r"\\[\\{}|]|\|([^\\{}|\n]*)\}")  # Or an escape, which is passed over.
_ANCHORS, _QUOTED = 3, 40
Groups = dict[str, Cluster]  # By label.


class Unusable(CorefloopError):
    """Its message is for the language model, and may quote the document."""


def read_reply(question: Question, reply: str, annotator: str, singletons: bool) -> ModelSave:
    """Raises `Unusable` unless the reply has the passage's text, and marks it in just one way."""
    is_text = _THINKING.search(question.document.words(question.passage))
    bodies = list(_bodies(reply if is_text else _THINKING.sub("", reply)))
    readings, faults = [], []
    for body in bodies:
        try:
            readings.append(_groups(question, body))
        except (Unusable, Malformed) as fault:
            faults.append(str(fault))
    if not readings:
        raise Unusable(faults[0])
    groups = max(readings, key=len)  # Another may be the passage as it was given.
    if any(other and other != groups for other in readings):
        raise Unusable("It marks the passage in more than one way.")
    anchored = {
        spans: _anchors(question, spans, question.listed.get(label, ()))
        for label, spans in groups.items()
    }
    name, passage = question.document.id, question.passage
    return model_save(name, passage, anchored, question.owners, annotator, singletons=singletons)


def _bodies(reply: str) -> Iterator[str]:
    """What a fence or tags enclose, the whole reply, and what follows a preamble without marks."""
    for pattern in _ENCLOSED:
        yield from re.findall(pattern, reply, re.DOTALL)
    yield reply
    preamble = re.split(r"\|[^\\{}|\n]*\}", reply, maxsplit=1)[0]
    breaks = [found.end() for found in re.finditer(r":[ \t]|\n\s*", preamble)]
    yield from (reply[at:] for at in breaks[:200])


def _groups(question: Question, body: str) -> Groups:
    """A mark that begins or ends inside a token takes in all of it."""
    document, passage = question.document, question.passage
    text, mentions = marked.unmarked(body)
    labels = dict.fromkeys(label.strip().casefold() for label in _LABEL.findall(body) if label)
    entities = dict(zip(labels, mentions, strict=True))
    left, right = document.characters(passage)
    places = [at for at in range(left, right) if not document.surface[0][at].isspace()]
    visible = [at for at, character in enumerate(text) if not character.isspace()]
    ours, theirs = ("".join(one.split()) for one in (document.words(passage), text))
    if ours != theirs:
        same = next(n for n, pair in enumerate(zip_longest(ours, theirs)) if pair[0] != pair[1])
        wanted = document.surface[0][places[same] : right][:_QUOTED] if places[same:] else ""
        found = text[visible[same] :][:_QUOTED] if visible[same:] else ""
        raise Unusable(f"The passage has {wanted!r} where the reply has {found!r}.")
    starts = [start for start, _ in document.surface[1][slice(*passage)]]
    owners: dict[Span, str] = {}
    for label, ranges in entities.items():
        for start, end in ranges:
            if inside := places[bisect_right(visible, start - 1) : bisect_right(visible, end - 1)]:
                first, last = (bisect_right(starts, at) for at in (inside[0], inside[-1]))
                owners.setdefault(Span(passage.start + first - 1, passage.start + last), label)
    groups = {label: tuple(sorted(s for s in owners if owners[s] == label)) for label in entities}
    return {label: spans for label, spans in groups.items() if spans}


def _anchors(question: Question, spans: Cluster, elsewhere: Cluster) -> Cluster:
    """A listed entity may be a wrong guess in part, so its mentions in the same words go first."""

    def wording(span: Span) -> str:
        return " ".join(question.document.tokens[slice(*span)]).casefold()

    own = set(map(wording, spans)) - PRONOUN_KINDS.keys()

    def rank(span: Span) -> tuple[bool, bool, int]:
        distance = abs(span.start - question.passage.start)
        return wording(span) not in own, span.start > question.passage.start, distance

    return tuple(sorted(elsewhere, key=rank)[:_ANCHORS])
