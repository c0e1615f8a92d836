"""What tests in several folders do: run sessions, commands and servers."""

import io
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path
from unittest import mock

import httpx
import psutil
import yaml
from sqlalchemy import Engine, event

from forks import fork

BIN = Path(sys.executable).parent
CHECKOUT = Path(__file__).parents[1]
_RUN_FLOWS = ({"run"}, {"train"}, {"init", "--model"})


def copy_workspace(source, target, **settings):
    """Open a copy, with these sections of corefloop.yaml replaced."""
    from corefloop_pipelines.workspace.folder import Workspace

    shutil.copytree(source, target)
    path = target / "corefloop.yaml"
    path.write_text(yaml.safe_dump({**yaml.safe_load(path.read_text()), **settings}))
    return Workspace.open(target)


def make_tiny_encoder(folder, sample):
    """The folder of a small BERT with random weights, which knows the sample's words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({t.lower() for split in sample.splits.values() for d in split for t in d.tokens})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", "##ing", *words]
    BertTokenizer(vocab={word: n for n, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(vocabulary), num_hidden_layers=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


def add(workspace, documents, role="pool", **options):
    from corefloop.corpus.formats import Reading
    from corefloop_pipelines.store.documents import Role
    from corefloop_pipelines.workspace.adding import add_documents

    reading = Reading(tuple(documents), tuple(Path(f"{d.id}.txt") for d in documents))
    return add_documents(workspace, reading, Role(role), **options)


def advance(workspace, experiment, sessions=1, seed=None):
    """The flow's steps in the flow's order, without the wait for a Prefect server."""
    from corefloop_pipelines.session.schedule import sessions_due
    from corefloop_pipelines.session.steps import STEPS

    done = []
    for name in sessions_due(workspace, experiment, seed, sessions):
        for step in STEPS:
            step(str(workspace.root), experiment)
        done.append(name)
    return done


def outcome(workspace, experiment, sessions=None):
    """What must not depend on where a run ran, or on how often it was interrupted."""
    from corefloop_pipelines.runs.records import chosen_run

    done = chosen_run(workspace, experiment).sessions[:sessions]
    return [(s.data_hash, s.epochs, s.measures, s.model_version) for s in done]


def problems(workspace):
    from corefloop_pipelines.admin.doctor import examine

    return [problem for finding in examine(workspace) for problem in finding.problems]


def corefloop(*arguments, succeeds=True, program=None, own_process=False, cwd=".", **options):
    """Run a command. In a test it runs in this process, where the imports have been paid for.

    It gets a new interpreter if it is given a `program` or an `env`, or is to run a flow, since
    Prefect's settings cannot be changed once they are read. A benchmark's command always does.
    """
    words = list(map(str, arguments))
    runs_a_flow = succeeds and any(command <= set(words) for command in _RUN_FLOWS)
    in_a_test = "PYTEST_CURRENT_TEST" in os.environ
    if own_process or program or options or runs_a_flow or not in_a_test:
        line = [program or BIN / "corefloop", *words]
        result = subprocess.run(
            line, capture_output=True, text=True, timeout=900, cwd=cwd, **options
        )
    else:
        result = in_this_process(*words, cwd=cwd)
    assert (result.returncode == 0) == succeeds, result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result


def in_this_process(*arguments, cwd="."):
    """The command's `main`. What it sets for the whole process is then put back."""
    from corefloop_cli.main import main
    from corefloop_cli.processes import tools

    line, output, errors = ["corefloop", *map(str, arguments)], io.StringIO(), io.StringIO()
    with ExitStack() as stack:
        for name in ("corefloop", "corefloop_pipelines"):
            logger = logging.getLogger(name)
            stack.enter_context(mock.patch.multiple(logger, handlers=[], propagate=True))
            stack.callback(logger.setLevel, logger.level)
        stack.enter_context(mock.patch.object(sys, "argv", line))
        refusal = AssertionError("This command uses Prefect. Give it `own_process=True`.")
        stack.enter_context(mock.patch.object(tools, "prefect_in_use", side_effect=refusal))

        def close_afterwards(connection):  # SQLite tidies its files as the last connection closes.
            stack.callback(connection.engine.dispose)

        event.listen(Engine, "engine_connect", close_afterwards)
        stack.callback(event.remove, Engine, "engine_connect", close_afterwards)
        with chdir(cwd), redirect_stdout(output), redirect_stderr(errors):
            try:
                main()
            except SystemExit as ending:
                status = ending.code
    return subprocess.CompletedProcess(line, status, output.getvalue(), errors.getvalue())


def forked_command(*arguments):
    """Start a command in a process of its own, without the wait for its imports."""
    return fork(_command, list(map(str, arguments)))


def _command(words):
    from corefloop_cli.main import main

    sys.argv = ["corefloop", *words]
    main()


def with_rule_model():
    """An environment in which commands, and the servers they start, use the rule model."""
    paths = (CHECKOUT / "tests/rule_model_everywhere", os.environ.get("PYTHONPATH"))
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, filter(None, paths)))}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=240, pause=None):
    """The first true value of `condition`. The limit only keeps a failure from hanging.

    By default it looks less often the longer it has waited, since looking takes time from the work.
    """
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, "It never happened."
        time.sleep(pause or min(0.02 + waited / 10, 0.5))
    return value


@dataclass
class Running:
    process: subprocess.Popen | BaseProcess
    url: str
    client: httpx.Client
    workspace: object

    def family(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def kill(self):
        family = self.family()
        for process in reversed(family):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        eventually(lambda: not any(map(_is_alive, family)))


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def running(command, workspace, *arguments, port=None, env=None):
    """`corefloop serve` or `corefloop up` on loopback, ready; stopped as by Ctrl-C.

    Where the command is not the subject, `serving` is far quicker.
    """
    port = port or free_port()
    line = [BIN / "corefloop", command, "-w", workspace.root, "--port", port, *arguments]
    url = f"http://127.0.0.1:{port}"
    with (
        subprocess.Popen(
            list(map(str, line)), stdout=subprocess.PIPE, text=True, env=env
        ) as process,
        httpx.Client(base_url=url, timeout=300, trust_env=False) as client,
    ):
        try:
            assert any("Ctrl-C" in said for said in process.stdout), f"{command} did not start"
            yield Running(process, url, client, workspace)
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def serving(workspace):
    """The service on loopback, ready: BentoML's whole application, without its supervisor."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        tempfile.TemporaryDirectory() as home,
    ):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        process = fork(_serve, workspace.root, listener, home)
        listener.close()  # Requests then fail, and do not wait, once the service has ended.
        try:
            with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
                eventually(lambda: client.get("/readyz").is_success)
                yield Running(process, url, client, workspace)
        finally:
            process.kill()
            process.join()


def _serve(root, listener, home):
    import uvicorn

    from corefloop_services.service import Corefloop

    os.environ.update(
        BENTOML_HOME=home,
        COREFLOOP_HOST="127.0.0.1",
        COREFLOOP_WORKSPACE=str(root),
        PREFECT_HOME=str(root / ".prefect"),
        PROMETHEUS_MULTIPROC_DIR=home,
    )
    # On a busy machine, an idle connection would be closed just as the next request is sent on it.
    config = uvicorn.Config(Corefloop.to_asgi(), log_config=None, timeout_keep_alive=3600)
    # As BentoML does. Unless a socket says that it is TCP, asyncio holds each reply back for 40 ms.
    uvicorn.Server(config).run([socket.socket(fileno=listener.detach())])


def ok(response):
    assert response.is_success, response.text
    return response.json()


def schema_changes(workspace):
    from alembic.autogenerate import compare_metadata
    from alembic.migration import MigrationContext

    from corefloop_pipelines.store.schema import metadata

    with workspace.database.reading() as connection:
        return compare_metadata(MigrationContext.configure(connection), metadata)


def change_live(workspace, **changes):
    """Set these in the experiment `live`. The other settings of a section stay."""
    path = workspace.experiments / "live.yaml"
    settings = yaml.safe_load(path.read_text()) or {}
    for name, value in changes.items():
        settings[name] = {**settings.get(name, {}), **value} if isinstance(value, dict) else value
    path.write_text(yaml.safe_dump(settings))
    return workspace


def without_starter(workspace):
    """Let `live` train its first model from the seed."""
    return change_live(workspace, starter=False)
