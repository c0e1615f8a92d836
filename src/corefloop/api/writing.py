"""Results to a file. Some formats hold more of a result than its labelled document."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from corefloop.api.results import Result
from corefloop.corpus.formats import html_view, jsonl, resolved, write_documents
from corefloop.corpus.formats.writing import RENDERERS, Renderers

RESOLVED_ENDINGS = (".txt", ".jsonl", ".jsonlines")


def write_results(results: Sequence[Result], path: Path, **options: Any) -> tuple[str, ...]:
    """As `write_documents`. The `options` are those of `Result.resolve`."""
    return write_documents([r.document for r in results], path, renderers(results, **options))


def renderers(results: Sequence[Result], **options: Any) -> Renderers:
    def lines(*_: object) -> str:
        return jsonl.lines(_record(result, options) for result in results)

    return {
        **RENDERERS,
        ".jsonl": lines,
        ".jsonlines": lines,
        ".html": lambda documents, notes: html_view.render(
            documents, notes, [result.certainty.of_mentions for result in results]
        ),
        ".txt": lambda documents, _: resolved.render(
            documents, [result.resolve(**options) for result in results]
        ),
    }


def _record(result: Result, options: dict[str, Any]) -> jsonl.Record:
    """The first three follow `clusters`."""
    return jsonl.to_record(result.document) | {
        "confidences": [[mention.confidence for mention in entity] for entity in result.clusters],
        "entity_names": [entity.name for entity in result.entities],
        "entity_terms": [entity.terms for entity in result.entities],
        "resolved_text": result.resolve(**options),
        "replacements": list(map(asdict, result.find_replacements(**options))),
    }
