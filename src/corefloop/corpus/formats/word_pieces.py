"""JSON lines as BERT-based resolvers prepare them.

`sentences` holds segments of word pieces, and clusters index the pieces. `subtoken_map` gives each
piece's word, and `sentence_map` its sentence. Words are spelt from their pieces unless `tokens`
lists them.
"""

from itertools import chain, groupby

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats.jsonl import Record, spans, strings

_SPECIAL = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"))


def has_pieces(record: Record) -> bool:
    if record.get("subtoken_map") is not None:
        return True
    segments = strings(record, "sentences")
    return bool(segments) and all(row[:1] + row[-1:] == ("[CLS]", "[SEP]") for row in segments)


def as_words(record: Record) -> Record:
    """The same record with words for tokens."""
    segments = strings(record, "sentences")
    pieces = list(chain.from_iterable(segments))
    word_of = _map(record, "subtoken_map", len(pieces))
    sentence_of = [number for number, segment in enumerate(segments) for _ in segment]
    if record.get("sentence_map") is not None:
        sentence_of = _map(record, "sentence_map", len(pieces))
    real = [at for at, piece in enumerate(pieces) if piece not in _SPECIAL]
    words = [list(group) for _, group in groupby(real, key=word_of.__getitem__)]
    forms = _forms(record, [[pieces[at] for at in word] for word in words])
    sentences = [
        list(group) for _, group in groupby(range(len(words)), lambda n: sentence_of[words[n][0]])
    ]
    result: Record = {"sentences": [[forms[n] for n in sentence] for sentence in sentences]}
    if record.get("speakers") is not None:
        speakers = list(chain.from_iterable(strings(record, "speakers")))
        if len(speakers) != len(pieces):
            raise CorefloopError("'speakers' differs in length from 'sentences'. Give one a piece.")
        result["speakers"] = [[speakers[words[n][0]] for n in sentence] for sentence in sentences]
    if (clusters := spans(record, "clusters")) is not None:
        index = {at: number for number, word in enumerate(words) for at in word}
        for start, end in chain.from_iterable(clusters):
            if start not in index or end - 1 not in index or end <= start:
                raise CorefloopError(
                    f"The mention [{start}, {end - 1}] does not run from one word piece to a later "
                    "one. Correct or remove it."
                )
        result["clusters"] = [[[index[a], index[b - 1]] for a, b in spans] for spans in clusters]
    return result


def _map(record: Record, key: str, length: int) -> list[int]:
    value = record.get(key)
    if not (isinstance(value, list) and len(value) == length and {int} >= set(map(type, value))):
        raise CorefloopError(
            f"The tokens are word pieces, so {key!r} must list {length} whole numbers, one a piece."
        )
    return value


def _forms(record: Record, words: list[list[str]]) -> list[str]:
    listed = record.get("tokens")
    if isinstance(listed, list) and len(listed) == len(words):
        return listed
    forms = [first + "".join(p.removeprefix("##") for p in rest) for first, *rest in words]
    if any(form.startswith("Ġ") for form in forms):
        forms = [form.removeprefix("Ġ") for form in forms]
        if not all(map(str.isascii, forms)):
            raise CorefloopError("These pieces stand for bytes. List the words under 'tokens'.")
    return [form.removeprefix("▁") or form for form in forms]
