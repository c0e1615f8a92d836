"""A model's CoNLL F1, as `predict` runs it, and its parties check. Singletons don't count.

python benchmarks/starter_scores.py CORPORA dev|test [MODEL]

MODEL is an exported model; the default is the starter. The last two lines are about the
model-made labels themselves: how they agree with a second labelling, and with people's.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import corpora
from corefloop import load, write
from corefloop.corpus.document import Document
from corefloop.corpus.sample import read_sample
from corefloop.evaluation.metrics import evaluate
from corefloop.model.starter import training_hashes

sys.path.append(str(Path(__file__).parents[1] / "infra"))
from starter.excerpts import labelled_excerpts
from starter.labelled import written


def resolved(model: Path | None, documents: Sequence[Document]) -> list[Document]:
    unlabelled = [document.unlabelled() for document in documents]
    return [result.document for result in load(model).predict(unlabelled)]


def f1(model: Path | None, documents: Sequence[Document], singletons: bool = False) -> float:
    return _f1(zip(documents, resolved(model, documents), strict=True), singletons)


def parties(folder: Path, predicted: Sequence[Document]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        write(predicted, file := Path(scratch, "predicted.jsonl"))
        said = subprocess.check_output([sys.executable, folder / "cuad/check_parties.py", file])
    return "{percent_right}%, {contracts_with_parties_merged} merged".format(**json.loads(said))


def unseen_contracts(folder: Path) -> list[Document]:
    """Those of CUAD's hundred of which the starter has learnt no part."""
    return [d for d in corpora.contracts(folder) if d.text_hash not in training_hashes()]


def agreement(keys: Iterable[Document], others: Sequence[Document]) -> str:
    """The labels are compared by their characters, since a corpus has tokens of its own."""
    by_name = {document.id: document for document in keys}
    pairs = [[_ranges(by_name[other.id]), _ranges(other)] for other in others]
    return f"F1 {evaluate(pairs, singletons=False).conll_f1:.1f} on {len(others)} texts"


def _ranges(document: Document) -> list[list[tuple[int, int]]]:
    return [[document.characters(span) for span in c] for c in document.clusters or ()]


def _f1(pairs: Iterable[tuple[Document, Document]], singletons: bool) -> float:
    return evaluate(((a.clusters, b.clusters) for a, b in pairs), singletons=singletons).conll_f1


def main(folder: Path, split: str, model: Path | None) -> None:
    ontogum, litbank = (corpora.read(c, folder / c).splits for c in ("ontogum", "litbank"))
    rows = {
        "Contract excerpts, model-labelled": labelled_excerpts(folder, "contracts-*", split),
        "Contracts' endings, model-labelled": labelled_excerpts(folder, "endings-*", split),
        "Judgments, model-labelled": labelled_excerpts(folder, "judgments-*", split),
        "Transcripts, e-mail, terms, letters and stories, model-written": written(split),
        "OntoGUM, the five unseen genres": corpora.unseen_genres(ontogum[split]),
        "OntoGUM, all genres": ontogum[split],
        "LitBank": litbank[split],
        "The sample": read_sample().splits[split],
    }
    print("| Set | Documents | F1 |\n|---|---:|---:|")
    for name, documents in rows.items():
        if documents:
            print(f"| {name} | {len(documents)} | {f1(model, documents):.1f} |", flush=True)
    if split == "test":
        unseen = unseen_contracts(folder)
        print(f"Parties in {len(unseen)} contracts: {parties(folder, resolved(model, unseen))}.")
    first = (d for part in ("train", "dev", "test") for d in labelled_excerpts(folder, "*", part))
    second, blind = (labelled_excerpts(folder, name, name) for name in ("second", "blind"))
    wanted = {document.text for document in second}
    print(f"A second labelling: {agreement((d for d in first if d.text in wanted), second)}.")
    print(f"A blind labelling of OntoGUM: {agreement(ontogum['dev'], blind)}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]) if sys.argv[3:] else None)
