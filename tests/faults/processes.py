"""The servers that the harness starts, and so may break."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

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
