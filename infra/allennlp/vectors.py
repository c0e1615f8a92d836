"""Write a spaCy model's word vectors as a GloVe text file, for the setting `model.glove`.

python infra/allennlp/vectors.py MODEL CORPUS TARGET

MODEL is a folder that holds the model's package, at any depth. Only the words of the documents in
CORPUS are written, because every saved version of an AllenNLP model holds all of its vectors.
"""

import sys
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab

from corefloop.common.files import write_atomically
from corefloop_pipelines.study import corpora

GLOVE_DEVIATION = 0.4  # The model's other settings were chosen for vectors of about this size.


def main(model: Path, corpus: Path, target: Path) -> None:
    found = next(model.rglob("vocab/vectors"), None)
    if found is None:
        sys.exit(f"{model} holds no spaCy model with word vectors, such as en_core_web_lg.")
    vocabulary = Vocab().from_disk(found.parent)
    splits = corpora.read(corpus.parent, corpus.name).splits.values()
    tokens = {token for split in splits for document in split for token in document.tokens}
    words = sorted(w for w in tokens if w.split() == [w] and vocabulary.has_vector(w))
    table = np.array([vocabulary.get_vector(word) for word in words])
    table *= GLOVE_DEVIATION / table.std()
    lines = (
        f"{word} {' '.join(f'{value:.3f}' for value in row)}\n"
        for word, row in zip(words, table.tolist(), strict=True)
    )
    write_atomically(target, "".join(lines))
    print(f"Wrote {target}, with vectors for {len(words):,} of {len(tokens):,} words.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
