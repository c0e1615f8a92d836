"""Great Expectations checks spans, clusters, constraints and leakage before any training."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations import expectations as expect
from great_expectations.data_context.types.base import ProgressBarsConfig

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.great_expectations import tables
from corefloop_pipelines.integrations.great_expectations.tables import Record, Row

_ROWS_SHOWN = 3


class ValidationFailure(CorefloopError):
    pass


def validate(
    splits: Mapping[str, Sequence[Record]],
    constraints: Sequence[Record] = (),
    *,
    trains_afresh: bool = True,
) -> list[dict[str, Any]]:
    """Check the JSON-lines records of "train" and other splits; return what was checked."""
    everything = [record for records in splits.values() for record in records]
    rows = {
        "documents": tables.document_rows(splits),
        "training mentions": tables.mention_rows(splits["train"]),
        "mentions": tables.mention_rows(everything),
        "clusters": tables.cluster_rows(everything),
        "constraints": tables.constraint_rows(splits["train"], constraints),
    }
    logging.getLogger("great_expectations").setLevel(logging.ERROR)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    source = context.data_sources.add_pandas("labelled set")
    batches = {
        table: source.add_dataframe_asset(table)
        .add_batch_definition_whole_dataframe(table)
        .get_batch({"dataframe": pd.DataFrame(content)})
        for table, content in rows.items()
    }
    report, problems = [], []
    for table, problem, expectation in _checks():
        # An empty frame has no columns. Where a table must have rows, that is its own check.
        counts_rows = isinstance(expectation, expect.ExpectTableRowCountToBeBetween)
        if not rows[table] and not (counts_rows and trains_afresh):
            continue
        result = batches[table].validate(expectation, result_format="SUMMARY")
        report.append({"table": table, "rows": len(rows[table]), **result.describe_dict()})
        if not result.success:
            failing = result.result.get("partial_unexpected_index_list", [])[:_ROWS_SHOWN]
            problems += [f"- {problem}", *(f"    {_describe(rows[table][i])}" for i in failing)]
    if problems:
        raise ValidationFailure(
            "\n".join(["The data failed validation; nothing was changed.", *problems])
        )
    return report


def _checks() -> Iterator[tuple[str, str, expect.Expectation]]:
    """A table, what a failure means, and the expectation."""
    between = expect.ExpectColumnValuesToBeBetween
    at_least = partial(expect.ExpectColumnPairValuesAToBeGreaterThanB, or_equal=True)
    yield (
        "documents",
        "Two documents share an id. Rename one.",
        expect.ExpectColumnValuesToBeUnique(column="document"),
    )
    yield "documents", "A document is empty. Remove it.", between(column="tokens", min_value=1)
    yield (
        "documents",
        "The same text stands in two splits (leakage). Keep it in one.",
        expect.ExpectColumnValuesToBeNull(column="text_also_in"),
    )
    yield (
        "training mentions",
        "The training documents have no mentions. Add labelled ones.",
        expect.ExpectTableRowCountToBeBetween(min_value=1),
    )
    yield (
        "mentions",
        "A span starts before its document. Correct it.",
        between(column="first", min_value=0),
    )
    yield (
        "mentions",
        "A span ends before it starts. Correct it.",
        at_least(column_A="last", column_B="first"),
    )
    yield (
        "mentions",
        "A span ends past its document. Correct it.",
        at_least(column_A="last_token", column_B="last"),
    )
    yield (
        "mentions",
        "A span is listed twice. Keep it in one cluster.",
        expect.ExpectCompoundColumnsToBeUnique(column_list=["document", "first", "last"]),
    )
    yield "clusters", "A cluster is empty. Remove it.", between(column="mentions", min_value=1)
    yield (
        "constraints",
        "The labels break a constraint from the answers. Run the session again.",
        expect.ExpectColumnValuesToBeInSet(column="holds", value_set=[True]),
    )


def _describe(row: Row) -> str:
    return ", ".join(f"{column}: {value}" for column, value in row.items() if value is not None)
