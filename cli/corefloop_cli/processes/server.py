"""A child process with a log file, started and stopped by a `with` block."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.probing import responds
from corefloop_pipelines.workspace.folder import Workspace

LOOPBACK = "127.0.0.1"
_START_SECONDS = 300


@dataclass(frozen=True)
class Server:
    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def check(self) -> None:
        if self.process.poll() is not None:
            last_line = ["", *self.log.read_text(errors="replace").strip().splitlines()][-1]
            raise CorefloopError(f"{self.name} stopped: {last_line}\nIts log is {self.log}.")

    def release(self) -> None:
        """Tell it to stop, without waiting."""
        assert self.process.stdin
        self.process.stdin.close()

    def wait_for(self, url: str) -> None:
        self.wait_until(lambda: responds(url))

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            self.check()
            if time.monotonic() > deadline:
                raise CorefloopError(f"{self.name} did not start. Its log is {self.log}.")
            time.sleep(0.25)


@contextmanager
def started(
    workspace: Workspace, name: str, arguments: Sequence[object], environment: Mapping[str, str]
) -> Iterator[Server]:
    """Run `python -m ARGUMENTS`. It has a session of its own, so Ctrl-C reaches only the caller."""
    log = workspace.scratch(f"{name.lower().replace(' ', '-')}.log")
    tether = [sys.executable, "-P", str(Path(__file__).with_name("tether.py"))]
    launcher = [sys.executable, "-P", "-m", "corefloop_cli.processes.launcher"]
    with log.open("ab") as output:
        process = subprocess.Popen(
            [*tether, *launcher, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd=log.parent,
            env={**os.environ, **environment},
            start_new_session=True,
        )
    server = Server(name, process, log)
    try:
        yield server
    finally:
        server.release()
        process.wait()


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def require_free(host: str, port: int, flag: str) -> None:
    """Waits a little first: a server that was just stopped may still hold the port."""
    deadline = time.monotonic() + 3
    while True:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            return socket.create_server((host, port), family=family).close()
        except OSError as error:
            if time.monotonic() > deadline:
                raise CorefloopError(
                    f"Cannot listen on {host} port {port}: {error.strerror}. Stop what is using "
                    f"it, or choose another with {flag}."
                ) from None
            time.sleep(0.25)
