"""Making a workspace: whole, or not at all."""

import json
import os
import shutil
import uuid
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.common.files import drafted_folder
from corefloop.corpus import cuad, ontonotes, published
from corefloop.corpus.formats.jsonl import to_record
from corefloop.corpus.languages import ENGLISH, language_code
from corefloop.corpus.sample import read_sample
from corefloop.corpus.splits import SPLITS, Corpus
from corefloop.model.locating import house_rules_of, language_of, starter_named
from corefloop_pipelines.admin import initial_model
from corefloop_pipelines.integrations.prefect.server import write_prefect_toml
from corefloop_pipelines.settings.yaml_files import RECOMMENDED
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import FORMAT, MARKER, TEMPLATE, Workspace

CORPORA = ("sample", *published.SOURCES, cuad.NAME, ontonotes.NAME, "none")
_NOT_IN_GIT = (
    "/.prefect/",
    "/.scratch/",
    "/cache/",
    "/corefloop.db*",
    "/initial-model/",
    "/mlflow/",
    "/prefect.toml",
    "/report.html",
)


def require_vacant(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CorefloopError(f"{folder} is not an empty folder. Name a new or empty one.")


def load_corpus(name: str, copy: Path | None = None, *, singletons: bool = False) -> Corpus:
    """`singletons` is for "none": a corpus has its own scheme."""
    if name not in CORPORA:
        raise CorefloopError(f"There is no corpus {name!r}. Choose from {', '.join(CORPORA)}.")
    if singletons and name != "none":
        raise CorefloopError("--singletons goes with --corpus none: a corpus has its own scheme.")
    if name == ontonotes.NAME:
        return ontonotes.read_ontonotes(copy)
    if name == cuad.NAME:
        return cuad.read_cuad(copy)
    if name in published.SOURCES:
        if copy is None:
            copy = Path(
                os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "corefloop", name
            )
            published.download(published.SOURCES[name], copy)
        return published.read_corpus(published.SOURCES[name], copy)
    if copy is not None:
        raise CorefloopError(
            f"--from needs --corpus {', '.join(published.SOURCES)}, cuad or ontonotes."
        )
    return (
        read_sample()
        if name == "sample"
        else Corpus(name, {split: [] for split in SPLITS}, singletons)
    )


def create_workspace(
    folder: Path, corpus: Corpus, model: Path | None = None, language: str | None = None
) -> Workspace:
    """`model` is a starter's name, an exported model or a workspace, for `live` to start from.

    The language is by default the model's, or else the corpus's.
    """
    from corefloop_pipelines.integrations.dvc import versioning
    from corefloop_pipelines.integrations.great_expectations import validation

    require_vacant(folder)
    language = _language(language, corpus, model)
    starter = starter_named(model) if model else None
    corpus = initial_model.fitted_corpus(corpus, model) if model and not starter else corpus
    if corpus.name != "none":
        validation.validate(
            {split: list(map(to_record, docs)) for split, docs in corpus.splits.items()}
        )
    with drafted_folder(folder.resolve()) as root:
        shutil.copytree(TEMPLATE, root, copy_function=shutil.copyfile, dirs_exist_ok=True)
        facts = {
            "format": FORMAT,
            "corpus": corpus.name,
            "singletons": corpus.singletons,
            "id": uuid.uuid4().hex,
            "language": language,
            "defaults": RECOMMENDED,
        }
        (root / MARKER).write_text(json.dumps(facts, indent=1) + "\n")
        (root / ".gitignore").write_text("\n".join(_NOT_IN_GIT) + "\n")
        write_prefect_toml(root)
        workspace = Workspace.open(root)
        if corpus.name == ontonotes.NAME:
            _use_the_papers_counts(workspace.settings_file)
        if starter:
            initial_model.choose_starter(workspace, starter)
        elif model:
            initial_model.take_in(workspace, model)
        validation.create_project(workspace)
        workspace.database.create()
        if model and not starter:
            workspace.rules.begin_with(house_rules_of(model), "the initial model")
        for split, documents in corpus.splits.items():
            workspace.documents.add(documents, Role(split), added=False)
        workspace.database.close()
        versioning.create_repository(workspace)
    return Workspace.open(folder)


def _language(given: str | None, corpus: Corpus, model: Path | None) -> str:
    theirs = language_of(model) if model else corpus.language
    language = language_code(given or theirs)
    if model and (language == ENGLISH) != (theirs == ENGLISH):
        raise CorefloopError(
            f"The model {model} is for the language {theirs}, and cannot learn {language}: English "
            "models have an encoder and features of their own. Leave out --model or --language."
        )
    if language == ENGLISH and corpus.language != ENGLISH:
        raise CorefloopError(
            f"The corpus {corpus.name} is in {corpus.language}, which an English model cannot "
            "learn. Choose another corpus or language."
        )
    return language


def _use_the_papers_counts(settings: Path) -> None:
    text = settings.read_text().replace("seed_share: 0.25", "seed_documents: 700")
    settings.write_text(text.replace("session_share: 0.1", "session_documents: 280"))
