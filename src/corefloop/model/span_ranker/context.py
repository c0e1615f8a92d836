"""Stage 1: the encoder's word vectors, narrowed and read in both directions."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefloop.model.settings import NetworkSettings
from corefloop.model.span_ranker.layers import Dropout
from corefloop.model.span_ranker.words import SHAPES, Words

_ROW = 96  # The LSTM reads rows of this many words side by side: far quicker than one long row.
_MARGIN = 16
_ROWS_A_BATCH = 64  # The LSTM's working memory is many times the size of its input.


class ContextReader(nn.Module):
    def __init__(self, width: int, settings: NetworkSettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.dropout = Dropout(settings.dropout)
        self.narrow = nn.Linear(width, hidden)
        self.shape = nn.Linear(SHAPES, hidden, bias=False)
        self.lstms = nn.ModuleList(
            nn.LSTM(hidden, hidden // 2, bidirectional=True, batch_first=True)
            for _ in range(settings.lstm_layers)
        )
        self.norm = nn.LayerNorm(hidden)

    def forward(self, vectors: Tensor, words: Words) -> Tensor:
        """[words, width] -> [words, hidden]"""
        states = self.narrow(self.dropout(vectors)) + self.shape(words.shape)
        count = len(states)
        # Training cuts rows anywhere, which regularises. Prediction overlaps them instead.
        margin = 0 if self.training else _MARGIN
        shift = int(torch.randint(_ROW, ())) if self.training and count > _ROW else 0
        padding = (0, 0, shift + margin, -(count + shift) % _ROW + margin)
        states = functional.pad(states, padding).unfold(0, _ROW + 2 * margin, _ROW).transpose(1, 2)
        batches = [states] if self.training else states.split(_ROWS_A_BATCH)
        states = torch.cat([self._read(rows)[:, margin : margin + _ROW] for rows in batches])
        return self.dropout(self.norm(states.flatten(0, 1)[shift : shift + count]))

    def _read(self, states: Tensor) -> Tensor:
        """[rows, row, hidden]"""
        for lstm in self.lstms:
            states = states / 2 + lstm(self.dropout(states))[0]
        return states
