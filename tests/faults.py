"""Running sessions in a process that dies, or finds the disk full, at a chosen moment."""

import itertools
import os
import resource
import signal
import sys
import traceback

from sqlalchemy import Engine, event

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.admin.erasing import erase
from corefloop_pipelines.session.schedule import sessions_due
from corefloop_pipelines.session.steps import STEPS
from corefloop_pipelines.workspace.folder import Workspace
from forks import PROCESSES, fork

_CHANGES = ("os.rename", "os.remove", "os.link", "shutil.rmtree", "subprocess.Popen")


def attempt(workspace, experiment, sessions, step, *, die_at=None, largest_file=None):
    """Advance until `step` has been done once. Gives "killed", "done", or an error's message.

    The process is killed at the step's change number `die_at`: of a file, or of a database.
    """
    reader, writer = PROCESSES.Pipe(duplex=False)
    arguments = (workspace.root, experiment, sessions, step, die_at, largest_file, writer)
    process = fork(_run, *arguments)
    process.join()
    if process.exitcode == -signal.SIGKILL:
        return "killed"
    assert reader.poll(), f"It ended, with {process.exitcode}, before it came to {step}."
    result = reader.recv()
    assert not result.startswith("Traceback"), result
    return result


def die_at_change(number):
    """Kill this process just before it changes a file or a database for that time, from 0."""
    changes = itertools.count()

    def changed(*_arguments):
        if next(changes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(name, arguments):
        if name in _CHANGES or (name == "open" and (arguments[2] or 0) & os.O_WRONLY):
            changed()

    sys.addaudithook(audit)
    event.listen(Engine, "commit", changed)


def erase_until(root, name, change):
    die_at_change(change)
    erase(Workspace.open(root), name, "lee")


def _run(root, experiment, sessions, target, die_at, largest_file, writer):
    def arm():
        die_at_change(die_at)
        if largest_file is not None:
            for stream in (1, 2):  # pytest has made them files.
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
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
    except Exception:
        writer.send(traceback.format_exc())
    os._exit(0)
