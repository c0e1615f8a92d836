"""Running sessions in a process that dies, or finds the disk full, at a chosen moment."""

import itertools
import multiprocessing
import os
import resource
import signal
import sys

from sqlalchemy import Engine, event

from corefloop.errors import CorefloopError
from corefloop_pipelines.session.schedule import sessions_due
from corefloop_pipelines.session.steps import STEPS
from corefloop_pipelines.workspace import Workspace

_CHANGES = ("os.rename", "os.remove", "os.link", "shutil.rmtree", "subprocess.Popen")
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__, "corefloop.model.span_ranker", "torch._dynamo"])


def attempt(workspace, experiment, sessions, step, *, die_at=None, largest_file=None):
    """Advance until `step` has been done once. Gives "killed", "done", or an error's message.

    The process is killed at the step's change number `die_at`: of a file, or of a database.
    """
    reader, writer = _processes.Pipe(duplex=False)
    arguments = (workspace.root, experiment, sessions, step, die_at, largest_file, writer)
    process = _processes.Process(target=_run, args=arguments)
    process.start()
    process.join()
    if process.exitcode == -signal.SIGKILL:
        return "killed"
    assert process.exitcode == 0
    return reader.recv()


def _run(root, experiment, sessions, target, die_at, largest_file, writer):
    def arm():
        changes = itertools.count()

        def changed(*_arguments):
            if next(changes) == die_at:
                os.kill(os.getpid(), signal.SIGKILL)

        def audit(name, arguments):
            if name in _CHANGES or (name == "open" and (arguments[2] or 0) & os.O_WRONLY):
                changed()

        sys.addaudithook(audit)
        event.listen(Engine, "commit", changed)
        if largest_file is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    try:
        for _ in sessions_due(Workspace.open(root), experiment, 0, sessions):
            for step in STEPS:
                if step.__name__ == target:
                    arm()
                step(str(root), experiment)
                if step.__name__ == target:
                    writer.send("done")
                    os._exit(0)  # As abruptly as a kill: not even the draft is cleared away.
    except CorefloopError as error:
        writer.send(str(error))
    os._exit(0)
