"""Great Expectations checks spans, clusters, constraints and leakage before any training.

It takes seconds to import, so that waits until there is something to check.
"""

import logging
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.common.words import counted
from corefloop_pipelines.integrations.great_expectations import tables
from corefloop_pipelines.integrations.great_expectations.tables import Record, Row
from corefloop_pipelines.workspace.folder import CHECKS, Workspace

if TYPE_CHECKING:
    from great_expectations import core

logger = logging.getLogger(__name__)
LAST_DATA_DOCS = Path(CHECKS, "uncommitted", "data_docs", "index.html")
_ROWS_SHOWN = 10


class ValidationFailure(CorefloopError):
    pass


def validate(
    splits: Mapping[str, Sequence[Record]],
    constraints: Sequence[Record] = (),
    *,
    trains_afresh: bool = True,
    workspace: Workspace | None = None,
    page: Path | None = None,
) -> list[dict[str, Any]]:
    """Check the JSON-lines records of "train" and other splits; return what was checked.

    Args:
        workspace: Whose checkpoint to run, in place of the default one.
        page: Where to write the Data Docs, if the checks pass.
    """
    from corefloop_pipelines.integrations.great_expectations.data_docs import data_docs

    rows = tables.all_rows(splits, constraints, trains_afresh=trains_afresh)
    report, problems = [], []
    with _project_root(workspace) as root:
        results = _run_checkpoint(root, rows)
        for table, suite in results:
            for result in suite.results:
                about = {
                    "table": table,
                    "rows": len(rows.get(table, ())),
                    "suite": suite.suite_name,
                }
                report.append({**about, **result.describe_dict()})
                lines = [] if result.success else _failure(result, rows.get(table, ()))
                if result.expectation_config and result.expectation_config.severity == "critical":
                    problems += lines
                elif lines:
                    logger.warning(
                        "A check that does not stop training failed:\n%s", "\n".join(lines)
                    )
        if workspace:
            write_atomically(root / LAST_DATA_DOCS, data_docs(suite for _, suite in results))
            if problems:
                problems.append(f"{root / LAST_DATA_DOCS} has every result.")
            elif page:
                write_atomically(page, (root / LAST_DATA_DOCS).read_bytes())
    if problems:
        raise ValidationFailure(
            "\n".join(["The data failed validation; nothing was changed.", *problems])
        )
    return report


def create_project(workspace: Workspace) -> None:
    """So that a team can add its checks before the first session."""
    from corefloop_pipelines.integrations.great_expectations.project import opened_project

    with opened_project(workspace.root, tables.all_rows({"train": []}, (), trains_afresh=False)):
        pass


@contextmanager
def _project_root(workspace: Workspace | None) -> Iterator[Path]:
    if workspace:
        with FileLock(workspace.scratch("validation.lock")):
            yield workspace.root
    else:
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)


def _run_checkpoint(
    root: Path, rows: Mapping[str, Sequence[Row]]
) -> list[tuple[str, "core.ExpectationSuiteValidationResult"]]:
    """Each suite's result, with the name of its table."""
    from corefloop_pipelines.integrations.great_expectations.project import (
        CHECKPOINT,
        opened_project,
    )

    # MLflow keeps the results of earlier sessions.
    shutil.rmtree(root / CHECKS / "uncommitted" / "validations", ignore_errors=True)
    try:
        with opened_project(root, rows) as context:
            results = list(context.checkpoints.get(CHECKPOINT).run().run_results.values())
    except OSError:
        raise
    except Exception as error:  # A hand-edited project fails with errors of any type.
        cause = " ".join(str(error).split())[:400]
        raise ValidationFailure(
            f"Cannot run the checkpoint {CHECKPOINT!r} in {root / CHECKS}: {cause}\nCorrect its "
            "files, or delete that folder to get the default checks again."
        ) from error
    stored = {path.stem for path in (root / CHECKS / "expectations").glob("*.json")}
    for name in sorted(stored - {result.suite_name for result in results}):
        logger.warning("The suite %r was not run: add it to the checkpoint %r.", name, CHECKPOINT)
    return [(r.meta["active_batch_definition"]["data_asset_name"], r) for r in results]


def _failure(result: "core.ExpectationValidationResult", rows: Sequence[Row]) -> list[str]:
    config = result.expectation_config
    assert config
    given = {name: value for name, value in config.kwargs.items() if name != "batch_id"}
    notes = " ".join(config.notes) if isinstance(config.notes, list) else config.notes
    remedy = "Correct the data, or change the check."
    said = notes or f"Not met: {config.description or f'{config.type} {given}'}. {remedy}"
    if not result.result:
        faults = [result.exception_info, *result.exception_info.values()]
        why = (f.get("exception_message") for f in faults if hasattr(f, "get"))
        return [f"- {config.type} {given} could not be checked: {next(filter(None, why), '')}"]
    failing = result.result.get("partial_unexpected_index_list", [])[:_ROWS_SHOWN]
    lines = [f"- {said}", *(f"    {_describe(rows[int(index)])}" for index in failing if rows)]
    if (more := result.result.get("unexpected_count", 0) - len(failing)) > 0:
        lines.append(f"    and {counted(more, 'more row')}")
    if "observed_value" in result.result:
        lines.append(f"    found: {result.result['observed_value']}")
    return lines


def _describe(row: Row) -> str:
    return ", ".join(f"{column}: {value}" for column, value in row.items() if value is not None)
