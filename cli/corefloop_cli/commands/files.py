"""Commands that work on files alone, without a workspace."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from corefloop.common.errors import CorefloopError
from corefloop.common.words import counted
from corefloop.corpus.formats import Choices, Reading, check_output, read_documents, write_documents
from corefloop.corpus.languages import ENGLISH
from corefloop_cli.commands.options import (
    AsJson,
    Encoding,
    Language,
    Layer,
    Links,
    Paths,
    SkipBad,
    TextColumn,
    choices,
    tell,
)


class Singletons(StrEnum):
    keep = "keep"
    drop = "drop"


def convert(
    paths: Paths,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="Ends in .jsonl, .conll, .conllu, .tsv (WebAnno), .csv or .html."
        ),
    ],
    skip_bad: SkipBad = False,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    layer: Layer = None,
    links: Links = None,
    language: Language = ENGLISH,
) -> None:
    """Write documents in another format."""
    check_output(output)
    reading = _read(paths, skip_bad, text_column, choices(encoding, layer, links, language))
    if not reading.documents:
        raise CorefloopError("No document could be read, so nothing was written.")
    require_other_file(output, reading)
    tell("Note", write_documents(reading.documents, output))
    print(f"Wrote {counted(len(reading.documents), 'document')} to {output}")


def stats(
    paths: Paths,
    as_json: AsJson = False,
    skip_bad: SkipBad = False,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    layer: Layer = None,
    links: Links = None,
    language: Language = ENGLISH,
) -> None:
    """Count documents, tokens, mentions and entities as the files list them, with singletons."""
    reading = _read(paths, skip_bad, text_column, choices(encoding, layer, links, language))
    documents = reading.documents
    entities = [entity for document in documents for entity in document.clusters or ()]
    counts = {
        "documents": len(documents),
        "tokens": sum(map(len, documents)),
        "mentions": sum(map(len, entities)) + reading.repeated_mentions,
        "entities": len(entities) + reading.repeated_entities,
    }
    if as_json:
        print(json.dumps(counts))
        return
    for name, count in counts.items():
        print(f"{name:<10}{count:>12,}")
    if reading.repeated_mentions:
        print(
            f"With each span kept once, as other commands read them: "
            f"{sum(map(len, entities)):,} mentions in {len(entities):,} entities."
        )


def score(
    key: Annotated[Path, typer.Argument(help="The right answers: a file or a folder.")],
    response: Annotated[
        Path, typer.Argument(help="The same documents, as a system labelled them.")
    ],
    singletons: Annotated[
        Singletons, typer.Option(help="Whether entities of one mention count, on both sides.")
    ] = Singletons.keep,
    as_json: AsJson = False,
    encoding: Encoding = None,
    layer: Layer = None,
    links: Links = None,
    language: Language = ENGLISH,
) -> None:
    """Score a response against a key: MUC, B³, CEAFe, their mean, and LEA, in percent."""
    from corefloop.evaluation.metrics import evaluate
    from corefloop.evaluation.pairing import pair_documents

    chosen = choices(encoding, layer, links, language)
    pairing = pair_documents(*(_read([path], chosen=chosen) for path in (key, response)))
    tell("Note", pairing.notes)
    result = evaluate(pairing.clusters, singletons=singletons is Singletons.keep)
    if as_json:
        print(json.dumps(asdict(result)))
        return
    print(f"{'':<8}{'Recall':>10}{'Precision':>11}{'F1':>8}")
    rows = {"MUC": result.muc, "B-cubed": result.bcubed, "CEAFe": result.ceafe, "LEA": result.lea}
    for name, row in rows.items():
        print(f"{name:<8}{row.recall:>10.2f}{row.precision:>11.2f}{row.f1:>8.2f}")
    print(f"{'CoNLL F1':<29}{result.conll_f1:>8.2f}")


def require_other_file(output: Path, reading: Reading) -> None:
    if output.exists() and any(output.samefile(source) for source in set(reading.sources)):
        raise CorefloopError(f"{output} is one of the files being read. Choose another output.")


def _read(
    paths: list[Path],
    skip_bad: bool = False,
    text_column: str | None = None,
    chosen: Choices | None = None,
) -> Reading:
    reading = read_documents(paths, skip_bad=skip_bad, text_column=text_column, choices=chosen)
    tell("Skipped", reading.problems)
    tell("Note", reading.notes)
    return reading
