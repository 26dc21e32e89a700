"""The servers that a benchmark starts for itself, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import psycopg

from benchmarks import proxy
from dealerassist.web.tuning import KEEPALIVE_SECONDS, THREADS, WORKER_CLASS

HOST, WORKERS = "127.0.0.1", 2
COMMAND = [sys.executable, "-m", "dealerassist"]


@dataclass
class Server:
    port: int
    pid: int
    certificate: Path | None = None  # of the nginx that has that port, if the server is behind one
    takes_turns: bool = False

    @property
    def url(self) -> str:
        return f"{'https' if self.certificate else 'http'}://{HOST}:{self.port}"

    @contextmanager
    def turn(self) -> Iterator[None]:
        """If the server takes turns, it runs only inside this. So none of its upkeep falls in a rival's turn."""
        if not self.takes_turns:
            yield
            return
        for worker in self._workers():
            os.kill(int(worker.name), signal.SIGCONT)
        try:
            yield
        finally:
            os.killpg(self.pid, signal.SIGSTOP)

    def _workers(self) -> list[Path]:
        return [Path("/proc", pid) for pid in Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()]

    def megabytes(self) -> float:
        pages = sum(int((worker / "statm").read_text().split()[1]) for worker in self._workers())
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def processor_seconds(self) -> float:
        ticks = sum(int(n) for worker in self._workers() for n in (worker / "stat").read_text().split()[13:15])
        return ticks / os.sysconf("SC_CLK_TCK")


def take_turns(*rivals: Server) -> None:
    """Stop each server until its turn. gunicorn's arbiter stays stopped, or it would replace its silent workers."""
    for server in rivals:
        server.takes_turns = True
        os.killpg(server.pid, signal.SIGSTOP)


@contextmanager
def scratch() -> Iterator[Path]:
    """Under build/, because the system's temporary folder may be in memory."""
    Path("build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir="build") as folder:
        yield Path(folder).absolute()


def environment(folder: Path, url: str | None = None) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if not name.startswith("DEALERASSIST_")}
    return env | {"DEALERASSIST_DATA": str(folder)} | ({"DEALERASSIST_DATABASE_URL": url} if url else {})


@contextmanager
def ours(folder: Path, url: str | None = None, proxied: bool = False) -> Iterator[Server]:
    port = _free_port()
    command = [*COMMAND, "serve", "--port", str(port), "--workers", str(WORKERS)]
    with _running([*command, *(["--proxy", HOST] if proxied else [])], port, folder, url) as server:
        yield server


@contextmanager
def rival(app: str, folder: Path, url: str | None = None) -> Iterator[Server]:
    port = _free_port()
    settings = f"-b {HOST}:{port} -w {WORKERS} -k {WORKER_CLASS} --threads {THREADS} --keep-alive {KEEPALIVE_SECONDS}"
    command = [sys.executable, "-m", "gunicorn", *settings.split(), "--no-control-socket"]
    with _running([*command, f"benchmarks.baselines:{app}()"], port, folder, url) as server:
        yield server


@contextmanager
def behind_nginx(server: Server) -> Iterator[Server]:
    port = _free_port()
    with scratch() as folder, proxy.nginx(folder, port, server.port):
        yield Server(port, server.pid, folder / proxy.CERTIFICATE)


@contextmanager
def _running(command: list[str], port: int, folder: Path, url: str | None) -> Iterator[Server]:
    with (folder / f"{port}.log").open("w+") as said:
        process = subprocess.Popen(
            command, env=environment(folder, url), stdout=said, stderr=said, start_new_session=True
        )
        try:
            while not _answers(port):
                if process.poll() is not None:
                    raise RuntimeError(f"The server did not start: {Path(said.name).read_text()}")
                time.sleep(0.1)
            time.sleep(2)  # for the other worker
            yield Server(port, process.pid)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _answers(port: int) -> bool:
    connection = HTTPConnection(HOST, port, timeout=60)
    try:
        connection.request("GET", "/healthz")
        return bool(connection.getresponse().status)
    except OSError:
        return False
    finally:
        connection.close()


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listening:
        return int(listening.getsockname()[1])


@contextmanager
def postgresql() -> Iterator[Callable[[str], str]]:
    """A cluster with its default settings, so every commit is flushed. It gives the URL of a new database."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")][0]
    if not found:
        raise SystemExit("This benchmark needs PostgreSQL's server programs (initdb, pg_ctl).")
    user, port = "nobody" if os.geteuid() == 0 else None, _free_port()  # it will not run as root
    address = f"postgresql://bench@{HOST}:{port}"

    def new_database(name: str) -> str:
        with psycopg.connect(f"{address}/postgres", autocommit=True) as conn:
            conn.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    with tempfile.TemporaryDirectory(prefix="dealerassist-pg-", dir="/var/tmp") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [Path(found).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "bench", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-w", "-l", "log", "-o", f"-p {port} -h {HOST} -k {folder} -c max_connections=200", "start")
        try:
            yield new_database
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
