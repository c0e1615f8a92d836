"""infra/compose.yaml without Docker: its own commands and health checks, as plain processes.

Every host becomes loopback, every port a free one, and every volume a temporary folder.
"""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

import corefloop_cli.processes
from helpers import BIN, CHECKOUT, eventually

SERVERS = CHECKOUT / ".venv-servers" / "bin"
INFRA = CHECKOUT / "infra"
HOSTS = "postgres|s3|prefect|dask|mlflow|service-1|service-2"
PORTS = (3000, 3001, 3002, 4200, 4201, 5000, 5001, 5432, 8080, 8333, 8786, 8787, 8888, 9333)
PORTS += (8791, 8792, 8793, 8794)
MLFLOW_NAME = "mlflow.team.test"  # Only ever sent as a header.
TETHER = [sys.executable, "-P", str(Path(corefloop_cli.processes.__file__).with_name("tether.py"))]


def compose(env_file, *options):
    command = [SERVERS / "docker-compose", "--file", INFRA / "compose.yaml", "--env-file", env_file]
    command += [*options, "config", "--format", "json"]
    return subprocess.run(command, capture_output=True, text=True, env={"PATH": os.defpath})


def free_ports():
    """Below the range that the system hands out. SeaweedFS also takes each one plus 10,000."""
    for port in random.sample(range(12_000, 22_000), 500):
        try:
            for taken in (port, port + 10_000):
                socket.create_server(("127.0.0.1", taken)).close()
        except OSError:
            continue
        yield port


class Stack:
    def __init__(self, workspace, folder):
        self.folder, self.processes, self._exits = folder, {}, ExitStack()
        self.ports = dict(zip(PORTS, free_ports(), strict=False))
        subprocess.run([INFRA / "make-env.sh", workspace.root, folder / ".env"], check=True)
        written = (folder / ".env").read_text()
        written = re.sub(r"WORKER_THREADS=\d+", "WORKER_THREADS=1", written)  # As its twin trains.
        (folder / ".env").write_text(
            written.replace("http://127.0.0.1:5000", f"https://{MLFLOW_NAME}")
        )
        self.secrets = dict(line.split("=") for line in (folder / ".env").read_text().splitlines())
        self.paths = {
            "/workspace": workspace.root,
            "/data": folder / "s3",
            "/tmp/prefect-ui": folder / "prefect-ui",
            "/etc/caddy/Caddyfile": folder / "Caddyfile",
        }
        (folder / "Caddyfile").write_text(self.local((INFRA / "Caddyfile").read_text()))
        result = compose(folder / ".env", "--profile", "gpu")
        assert result.returncode == 0, result.stderr
        self.services = json.loads(result.stdout)["services"]

    def local(self, text):
        text = re.sub(rf"\b({HOSTS})(?=:\d)|(?<=--host=)({HOSTS})|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(r"\b\d{4}\b", lambda n: str(self.ports.get(int(n[0]), n[0])), text)
        for inside, outside in self.paths.items():
            text = re.sub(rf"(?<![\w/]){inside}\b", str(outside), text)
        return text.replace("$$", "$")

    def url(self, port):
        return f"http://127.0.0.1:{self.ports[port]}"

    def environment(self, name):
        own = self.services[name].get("environment", {})
        inherited = {
            k: v for k, v in os.environ.items() if not re.match("PREFECT|AWS|MLFLOW|PG", k)
        }
        return {
            **inherited,
            "PATH": f"{BIN}:{os.environ['PATH']}:{SERVERS}",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            "PREFECT_HOME": str(self.folder / name),
            "XDG_DATA_HOME": str(self.folder / name),
            **{key: self.local(value) for key, value in own.items()},
        }

    def up(self, *names):
        """As `docker compose up --wait`: each starts once what it depends on is ready."""
        waiting = [name for name in names if name not in self.processes]
        ready = set(self.processes)

        def progress():
            for name in list(waiting):
                if self.services[name].get("depends_on", {}).keys() <= ready:
                    self.start(name)
                    waiting.remove(name)
            ready.update(name for name in self.processes.keys() - ready if self.is_ready(name))
            return ready >= set(names)

        eventually(progress, seconds=900, pause=1)

    def start(self, name):
        service, home = self.services[name], self.folder / name
        home.mkdir(exist_ok=True)
        command = [*(service.get("entrypoint") or ()), *(service.get("command") or ())]
        command = self._postgres() if name == "postgres" else list(map(self.local, command))
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                [*TETHER, *map(str, command)],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=home,
                env=self.environment(name),
            )

    def is_ready(self, name):
        status, check = self.processes[name].poll(), self.services[name].get("healthcheck")
        log = (self.folder / f"{name}.log").read_text()
        assert status is None or (status == 0 and not check), f"{name} stopped:\n{log[-4000:]}"
        if not check:
            return status == 0
        command = self.local(check["test"][1])
        result = subprocess.run(
            command, shell=True, env=self.environment(name), capture_output=True
        )
        return result.returncode == 0

    def kill(self, name):
        tether = self.processes.pop(name)
        for process in psutil.Process(tether.pid).children(recursive=True):
            process.kill()
        tether.communicate()

    def sql(self, statement, database="corefloop"):
        command = [
            SERVERS / "psql",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.ports[5432]),
            "-U",
            "corefloop",
        ]
        command += ["-v", "ON_ERROR_STOP=1", "-Atc", statement, database]
        environment = self.environment("set-up")
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def down(self):
        for process in self.processes.values():
            process.stdin.close()
        for process in self.processes.values():
            process.wait()
        self._exits.close()

    def _postgres(self):
        """What the image's entry point does. PostgreSQL refuses to run as root."""
        home = Path(self._exits.enter_context(tempfile.TemporaryDirectory()))
        (home / "password").write_text(self.secrets["POSTGRES_PASSWORD"])
        user = []
        if os.getuid() == 0:
            shutil.chown(home, "nobody")
            user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        data = ["-D", home / "data"]
        options = ["-U", "corefloop", "-A", "scram-sha-256", "--pwfile", home / "password"]
        quietly = {"check": True, "capture_output": True, "cwd": home}
        subprocess.run([*user, SERVERS / "initdb", *data, *options, "-N", "-E", "UTF8"], **quietly)
        script = b"CREATE DATABASE corefloop;\n" + (INFRA / "databases.sql").read_bytes()
        single = [*user, SERVERS / "postgres", "--single", *data, "postgres"]
        subprocess.run(single, input=script, **quietly)
        listening = ["-h", "127.0.0.1", "-p", self.ports[5432], "-k", ""]
        return ["env", "-C", home, *user, SERVERS / "postgres", *data, *listening]


@contextmanager
def composed(workspace, folder):
    stack = Stack(workspace, folder)
    try:
        yield stack
    finally:
        stack.down()
