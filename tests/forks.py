"""Processes that start at once: each is forked from one that has done the imports of `warm_up`.

Those take ten seconds, which a new interpreter would spend again.
"""

import multiprocessing
import os
import threading
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from unittest import mock

from corefloop.model.resolver import BACK_ENDS

PROCESSES = multiprocessing.get_context("forkserver")
_UNPATCHED = dict(os.environ)


def fork(function, *arguments):
    """Start a process that has this one's environment and back ends, and never outlives it."""
    _start_fork_server()
    inherited = (dict(os.environ), dict(BACK_ENDS))
    process = PROCESSES.Process(target=_call, args=(*inherited, function, arguments), daemon=True)
    process.start()
    return process


@cache
def _start_fork_server():
    """It serves later tests too, so it takes nothing that the present one has set."""
    paths = filter(None, (str(Path(__file__).parent), _UNPATCHED.get("PYTHONPATH")))
    environment = {"OMP_NUM_THREADS": "1", **_UNPATCHED, "PYTHONPATH": os.pathsep.join(paths)}
    PROCESSES.set_forkserver_preload(["warm_up"])
    with mock.patch.dict(os.environ, environment, clear=True):
        forkserver.ensure_running()


def _call(environment, back_ends, function, arguments):
    os.environ.update(environment)
    BACK_ENDS.update(back_ends)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    function(*arguments)


def _end_with_parent():
    multiprocessing.parent_process().join()
    os._exit(1)
