"""What can be read off each word without a model: its shape, sentence, speaker and quotation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from corefloop.corpus.document import Document
from corefloop.corpus.pronouns import PRONOUN_KINDS, PRONOUNS
from corefloop.corpus.quotations import any_quotation_marks, quotation_marks
from corefloop.corpus.sentences import has_own_stop, is_doubtful_end

CAPITALISED, COMMON = len(PRONOUNS), len(PRONOUNS) + 1
KINDS = COMMON + 1
SHAPES = KINDS + 11


@dataclass(frozen=True)
class Words:
    """One entry a word in every field."""

    form: Tensor  # The same number for the same word, whatever its case.
    kind: Tensor  # A pronoun's person and gender, else CAPITALISED or COMMON.
    shape: Tensor  # [words, SHAPES]
    rarity: Tensor  # High for a word that the document seldom uses.
    sentence: Tensor
    stretch: Tensor  # A mention stays within one: sentences, rejoined after an abbreviation.
    speaker: Tensor  # 0 where nobody is named.
    turn: Tensor
    quotation: Tensor  # Counts quotation marks, and so is odd inside a quotation.

    def __len__(self) -> int:
        return len(self.form)

    def to(self, device: str) -> "Words":
        return Words(**{name: value.to(device) for name, value in vars(self).items()})


def describe_words(
    document: Document, speakers: Sequence[int] = (), *, rules: bool = False, english: bool = True
) -> Words:
    """Any `speakers` take the place of the document's own.

    With `rules`, a listed abbreviation rejoins sentences even if its stop is a token apart.
    Without `english`, no word is known to be a pronoun: the encoder's vectors have to tell.
    """
    tokens = document.tokens
    distinct = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    which = _tensor(map(distinct.__getitem__, tokens))  # [words], into `distinct`
    form = _numbered(map(str.lower, distinct))[which]
    lengths = torch.tensor(list(map(len, document.sentences)))
    sentence = torch.repeat_interleave(lengths)
    ends_for_sure = [
        not (is_doubtful_end(words, following[0]) if rules else has_own_stop(words[-1]))
        for words, following in pairwise(document.sentences)
    ]
    speaker = _tensor(speakers) if speakers else _numbered(document.speakers or [""] * len(tokens))
    quotation = _tensor((quotation_marks if english else any_quotation_marks)(document))
    kind = _tensor(_kind(token, english) for token in distinct)[which]
    count = form.bincount()[form]
    changes = sentence.diff() != 0
    edge = torch.ones(1, dtype=torch.bool)
    flags = [
        torch.cat([edge, changes]),
        torch.cat([changes, edge]),
        quotation % 2 == 1,
        count == 1,
        count == 2,
        count > 4,
        speaker > 0,
    ]
    spelling = [(t[:1].isupper(), t.isupper(), t[:1].isdigit(), t.isalpha()) for t in distinct]
    content = torch.tensor([any(map(str.isalnum, t)) + 0.01 for t in distinct])
    shape = [torch.eye(KINDS)[kind], torch.stack(flags, dim=1), torch.tensor(spelling)[which]]
    return Words(
        form=form,
        kind=kind,
        shape=torch.cat(shape, dim=1).float(),
        rarity=content[which] * count.rsqrt(),
        sentence=sentence,
        stretch=torch.tensor([False, *ends_for_sure]).cumsum(0)[sentence],
        speaker=speaker,
        turn=(speaker.diff(prepend=speaker[:1]) != 0).cumsum(0),
        quotation=quotation,
    )


def _kind(token: str, english: bool) -> int:
    if english and token not in ("US", "IT") and token.lower() in PRONOUN_KINDS:
        return PRONOUN_KINDS[token.lower()]
    return CAPITALISED if token[:1].isupper() else COMMON


def _numbered(values: Iterable[str]) -> Tensor:
    numbers = {"": 0}
    return _tensor(numbers.setdefault(value, len(numbers)) for value in values)


def _tensor(values: Iterable[int]) -> Tensor:
    """Several times as quick as `torch.tensor`."""
    return torch.from_numpy(np.fromiter(values, np.int64))
