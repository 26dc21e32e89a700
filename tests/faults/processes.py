"""The servers that the harness starts, and so may break."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg

from tests.support import machine

ROOT = Path(__file__).parents[2]
PATIENCE = 90
_LAUNCHER = [sys.executable, "-m", "tests.faults.launcher"]


def wait_for(what, holds):
    deadline = time.monotonic() + PATIENCE
    while not (found := holds()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.02)
    return found


def limit_files(parent, size, user=None):
    """Writes past `size` fail in this process and its children, as on a full disk. None lifts the limit."""

    def limit(pid):
        soft = "unlimited" if size is None else size
        command = ["prlimit", f"--pid={pid}", f"--fsize={soft}:"]
        subprocess.run(command, user=user, capture_output=True, check=False)  # it may just have ended

    limit(parent)  # first, so that no new child escapes
    for child in machine.children(parent):
        limit(child)


class Instance:
    """One gunicorn, with a data folder of its own as on a host of its own."""

    def __init__(self, folder, url, clock, copies):
        self.folder = folder
        self._env = machine.environment(folder, url) | {"DEALERASSIST_CHECKPOINTS": str(copies)}
        self._clock, self._server = str(clock.file), None

    def start(self):
        self._server = machine.Server(self._env, self._clock, command=_LAUNCHER, cwd=ROOT)
        self.address = self._server.start().url.removeprefix("http://")

    def workers(self):
        def both():
            found = machine.children(self._server.process.pid)
            return found if len(found) == 2 else None

        return wait_for("two workers", both)

    def kill_worker(self):
        """The older one, which is the likelier to be serving."""
        victim = self.workers()[0]
        os.kill(victim, signal.SIGKILL)
        wait_for("the worker's end", lambda: victim not in machine.children(self._server.process.pid))

    def kill_master(self):
        """Its workers are left to finish, beside those of its successor."""
        old = self._server
        os.kill(old.process.pid, signal.SIGKILL)
        try:
            self.start()
        finally:
            self._end(old)

    def kill_all(self):
        self.stop()
        self.start()

    def limit_files(self, size):
        limit_files(self._server.process.pid, size)

    def stop(self):
        if self._server:
            self._end(self._server)
        self._server = None

    def _end(self, server):
        with suppress(ProcessLookupError):  # the master is not yet reaped, so the group's id is still its own
            os.killpg(server.process.pid, signal.SIGKILL)
        server.process.wait()
        server.process.stdout.close()
        with server.errors, self.folder.with_suffix(".log").open("a") as log:
            server.errors.seek(0)
            shutil.copyfileobj(server.errors, log)


class Cluster:
    """A PostgreSQL with its durability left on, which the tests' shared one has not."""

    def __enter__(self):
        self._programs, self._port = machine.postgresql_programs(), machine.free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="dealerassist-pg-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # it will not run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self.url = f"postgresql://tester@127.0.0.1:{self._port}/postgres"
        assert self._run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync").wait() == 0
        self._process = None
        self.start()
        return self

    def __exit__(self, *error):
        self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, user=self._user, cwd=self._folder, **quiet)

    def start(self):
        """Whenever it is not running, as a service manager would."""

        def answers():
            if self._process is None or self._process.poll() is not None:
                self._process = self._run("postgres", "-p", str(self._port), "-h", "127.0.0.1", "-k", self._folder)
            with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=5):
                return True

        wait_for("PostgreSQL", answers)

    def crash(self):
        """An immediate shutdown: nothing is flushed, and the next start recovers from the write-ahead log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def limit_files(self, size):
        if self._process.poll() is None:
            limit_files(self._process.pid, size, self._user)
