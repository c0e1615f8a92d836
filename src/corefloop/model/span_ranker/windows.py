"""From words to windows of word pieces, and from the pieces' vectors back to the words."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

from corefloop.model.settings import EncoderSettings

_MOST_PIECES_A_WORD = 16  # Beyond this it is a hash or an address, and the rest says nothing.
_WORDS_REMEMBERED = 100_000
_TOKENIZING = threading.Lock()  # A tokenizer changes its own settings in a call.
_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}”’-]|\.\.\.|n['’]t|['’](s|re|ve|ll|d|m)", re.IGNORECASE)
_JOINS_RIGHT = frozenset("([{“‘$£-")
# Thai, Lao, Myanmar, Khmer, Chinese and Japanese, with their punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uff65]"
)
_WORD_START = (
    "▁"  # SentencePiece's space. It puts one before any text, whether that has one or not.
)


class Window(NamedTuple):
    """Pieces `start` to `end` are read; the vectors of `keep_start` to `keep_end` are kept."""

    start: int
    keep_start: int
    keep_end: int
    end: int


class WindowedEncoder(ABC):
    """It reads any length of text, with a transformer and a tokenizer that a subclass supplies."""

    width: int

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__()
        self.settings = settings
        self._known_words: dict[str, list[int]] = {}

    def vectors(self, words: Sequence[str], device: torch.device) -> Tensor:
        """The mean of each word's pieces at each chosen layer: [words, layers, width]."""
        pieces_by_word = self._pieces(words)
        pieces = list(chain.from_iterable(pieces_by_word))
        counts = torch.tensor(list(map(len, pieces_by_word)), device=device)  # [words]
        owner = torch.repeat_interleave(counts)  # [pieces]
        sums = torch.zeros(len(words), len(self.settings.layers), self.width, device=device)
        windows = plan_windows(len(pieces), self._room, self.settings.context)
        rows = [self._opening + pieces[w.start : w.end] + self._closing for w in windows]
        for window, states in zip(windows, self._read(rows, len(pieces)), strict=True):
            shift = len(self._opening) - window.start
            kept = states[window.keep_start + shift : window.keep_end + shift]
            sums.index_add_(0, owner[window.keep_start : window.keep_end], kept.float())
        return sums.div_(counts[:, None, None])

    @abstractmethod
    def _read(self, rows: list[list[int]], pieces: int) -> Iterable[Tensor]:
        """For each window of a text that has so many `pieces`: [pieces, layers, width]."""

    @abstractmethod
    def _split(self, words: list[str]) -> list[list[int]]:
        """Each word's pieces. A word that looks like a special token is not one."""

    @abstractmethod
    def _spelling(self, piece: int) -> str: ...

    @abstractmethod
    def _piece(self, spelling: str) -> int | None: ...

    def _frame(self, ids: list[int], special: list[int], positions: int, unknown: int) -> None:
        """Learn what goes round a window from a short text's `ids`, and which are `special`."""
        self._opening = ids[: special.index(0)]
        self._closing = ids[len(ids) - special[::-1].index(0) :]
        window = min(self.settings.window, positions - 2)  # RoBERTa and its kin reserve two.
        self._room = window - len(self._opening) - len(self._closing)
        self._unknown = unknown

    def _pieces(self, words: Sequence[str]) -> list[list[int]]:
        spelled = _as_written(words)
        with _TOKENIZING:
            known = self._known_words
            if len(known) > _WORDS_REMEMBERED:
                known.clear()
            if new := list(set(spelled) - known.keys()):
                for word, ids in zip(new, self._split(new), strict=True):
                    known[word] = self._spaced_as(word, ids)[:_MOST_PIECES_A_WORD]
            return [known[word] or [self._unknown] for word in spelled]

    def _spaced_as(self, word: str, ids: list[int]) -> list[int]:
        """With one mark of a space before them if the word has a space, and else with none."""
        first, second, *_ = [*map(self._spelling, ids[:2]), "", ""]
        if word.startswith(" "):
            return ids[1:] if first == _WORD_START and second.startswith(_WORD_START) else ids
        if first == _WORD_START:
            return ids[1:]
        if first.startswith(_WORD_START):
            bare = self._piece(first.removeprefix(_WORD_START))
            return ids if bare is None or bare == self._unknown else [bare, *ids[1:]]
        return ids


def plan_windows(length: int, room: int, context: int) -> list[Window]:
    """Cover `length` pieces with the fewest windows of one size, so that none needs padding.

    Each kept piece has `context` pieces on either side of it, where the text has them.
    """
    if length <= room:
        return [Window(0, 0, length, length)]
    context = min(context, room // 4)
    count = -(-(length - 2 * context) // (room - 2 * context))
    size = -(-(length - 2 * context) // count) + 2 * context
    starts = [index * (length - size) // (count - 1) for index in range(count)]
    cuts = [0, *(start + context for start in starts[1:]), length]
    return [Window(s, cuts[i], cuts[i + 1], s + size) for i, s in enumerate(starts)]


def _as_written(words: Sequence[str]) -> list[str]:
    """Each word with the space it would have before it in print, as encoders saw in pretraining."""
    spacing = {word: _spacing(word) for word in set(words)}
    spelled, joined, is_quoted = [], False, False
    for word in words:
        text, joins_left, joins_right = spacing[word]
        if word == '"':
            joins_left, joins_right, is_quoted = is_quoted, not is_quoted, not is_quoted
        spelled.append(text if joined or joins_left else " " + text)
        joined = joins_right
    return spelled


def _spacing(word: str) -> tuple[str, bool, bool]:
    """The word without surrogates, and whether it touches the one before, and the one after."""
    word = word.encode(errors="replace").decode()
    joins_left = bool(_JOINS_LEFT.fullmatch(word) or _UNSPACED.match(word))
    return word, joins_left, word in _JOINS_RIGHT or bool(_UNSPACED.match(word[-1:]))
