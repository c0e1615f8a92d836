"""A model's CoNLL F1, as `predict` runs it, and its parties check. Singletons don't count.

python benchmarks/starter_scores.py CORPORA dev|test [MODEL]

MODEL is `fast` or an exported model; the default is `accurate`. GAP and WinoBias have only
dev parts here. The last two lines are about the
model-made labels themselves: how they agree with a second labelling, and with people's.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import corpora
import starter_checks as checks
from corefloop import load
from corefloop.corpus.document import Document
from corefloop.corpus.sample import read_sample
from corefloop.evaluation.metrics import evaluate

sys.path.append(str(Path(__file__).parents[1] / "infra"))
from starter.excerpts import labelled_excerpts
from starter.labelled import written


def resolved(model: Path | None, documents: Sequence[Document]) -> list[Document]:
    unlabelled = [document.unlabelled() for document in documents]
    return [result.document for result in load(model).predict(unlabelled)]


def f1(model: Path | None, documents: Sequence[Document], singletons: bool = False) -> float:
    return _f1(zip(documents, resolved(model, documents), strict=True), singletons)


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
        "Contracts' runs with many pronouns, model-labelled": labelled_excerpts(
            folder, "pronouns-*", split
        ),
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
    loaded, unseen = load(model), checks.unseen_contracts(folder, split)
    print(f"Parties in {len(unseen)} contracts: {checks.parties(folder, resolved(model, unseen))}.")
    print(f"The applicant: {checks.applicants(loaded, folder, split)}.")
    print(f"GAP's validation set, F1: {checks.gap_f1(loaded, folder)}.")
    for kind in "12":
        sides = (checks.winobias_accuracy(loaded, folder, f"{s}*{kind}") for s in ("pro", "anti"))
        print(f"WinoBias type {kind}, with / against the stereotype: {' / '.join(sides)}.")
    first = (d for part in ("train", "dev", "test") for d in labelled_excerpts(folder, "*", part))
    second, blind = (labelled_excerpts(folder, name, name) for name in ("second", "blind"))
    wanted = {document.text for document in second}
    print(f"A second labelling: {agreement((d for d in first if d.text in wanted), second)}.")
    print(f"A blind labelling of OntoGUM: {agreement(ontogum['dev'], blind)}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]) if sys.argv[3:] else None)
