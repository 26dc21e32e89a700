"""Real parts that the tests start for themselves, on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "dealerassist"]


def missing(reason):
    """A user's run skips what it cannot start or find. CI may not."""
    if os.environ.get("DEALERASSIST_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


def environment(folder, url=None):
    env = {name: value for name, value in os.environ.items() if not name.startswith("DEALERASSIST_")}
    own = {"DEALERASSIST_DATA": str(folder), "XDG_DATA_HOME": f"{folder}-home", "HOME": f"{folder}-home"}
    return env | own | ({"DEALERASSIST_DATABASE_URL": url} if url else {})


def postgresql_programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if not found[0]:
        missing("PostgreSQL's server programs (initdb, pg_ctl) are not installed")
    return Path(found[0]).parent


@contextmanager
def postgresql():
    programs, folder, port = postgresql_programs(), Path(tempfile.mkdtemp(prefix="dealerassist-pg-")), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # it will not run as root
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        subprocess.run(
            [programs / program, "-D", folder / "data", *arguments],
            user=user,
            cwd=folder,
            check=True,
            capture_output=True,
        )

    run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync")
    options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
    run("pg_ctl", "-w", "-l", folder / "log", "-o", options, "start")
    try:
        yield f"postgresql://tester@127.0.0.1:{port}"
    finally:
        run("pg_ctl", "-m", "immediate", "stop")
        shutil.rmtree(folder)


class Server:
    """`dealerassist serve` or `demo`, as a user starts it."""

    def __init__(self, env, *arguments, command=COMMAND, cwd=None):
        self.env, self.cwd, self.port = env, cwd, free_port()
        self.command = [*command, *(arguments or ["serve"]), "--port", str(self.port)]

    def start(self):
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            self.command,
            env=self.env,
            cwd=self.cwd,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
            start_new_session=True,
        )
        self.said = ""
        for line in self.process.stdout:
            self.said += line
            if address := re.search(r" is at (\S+)", line):
                self.url = address[1]
                return self
        self.errors.seek(0)
        raise AssertionError(f"The server did not start: {self.said}{self.errors.read()}")

    def read_until(self, text):
        while text not in self.said and (line := self.process.stdout.readline()):
            self.said += line
        return self.said

    def kill(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process.stdout.close()
            self.errors.seek(0)
            print(self.errors.read(), file=sys.stderr)
            self.errors.close()

    __enter__ = start

    def __exit__(self, *error):
        self.kill()


def children(parent):
    """The ids of a process's children, oldest first."""
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):  # it has just ended
            fields = file.read_text().rpartition(")")[2].split()
            if int(fields[1]) == parent:
                found.append((int(fields[19]), int(file.parent.name)))
    return [pid for _, pid in sorted(found)]
