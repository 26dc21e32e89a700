"""A PostgreSQL primary and its standby, with durability left on, which the tests' shared server has not."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from tests.faults.processes import limit_files, wait_for
from tests.support import machine

USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root


class Node:
    """One server, with a port and a data folder that stay its own whichever role it has."""

    def __init__(self, folder, name):
        self.port, self.data, self._folder, self._process = machine.free_port(), folder / name, folder, None
        self.url = f"postgresql://tester@127.0.0.1:{self.port}/postgres"

    def run(self, program, *arguments):
        command = [machine.postgresql_programs() / program, "-D", self.data, *arguments]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, user=USER, cwd=self._folder, **quiet)

    def sql(self, statement):
        with psycopg.connect(self.url, connect_timeout=5, autocommit=True) as conn:
            cursor = conn.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        """Whenever it is not running, as a service manager would."""

        def answers():
            if not self._is_running():
                self._process = self.run("postgres", "-p", str(self.port), "-h", "127.0.0.1", "-k", self._folder)
            with suppress(psycopg.OperationalError):
                return self.sql("SELECT 1")

        wait_for("PostgreSQL", answers)

    def crash(self):
        """An immediate shutdown: nothing is flushed, and the next start recovers from the write-ahead log."""
        if self._is_running():
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    @contextmanager
    def frozen(self):
        """Its processes stand still, while its host goes on accepting connections and answering keep-alives."""
        self._process.send_signal(signal.SIGSTOP)
        processes = [*machine.children(self._process.pid), self._process.pid]
        try:
            _signal_each(processes, signal.SIGSTOP)
            yield
        finally:
            _signal_each(processes, signal.SIGCONT)

    def limit_files(self, size):
        if self._is_running():
            limit_files(self._process.pid, size, USER)

    def _is_running(self):
        return self._process is not None and self._process.poll() is None


def _signal_each(processes, number):
    for pid in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


class Cluster:
    """Replication is synchronous. The URL names both servers, and clients take whichever accepts writes."""

    def __enter__(self):
        machine.postgresql_programs()
        self._folder = Path(tempfile.mkdtemp(prefix="dealerassist-pg-"))
        if USER:
            shutil.chown(self._folder, USER)
        self.primary, self.standby = Node(self._folder, "one"), Node(self._folder, "two")
        hosts = "&".join(f"host=127.0.0.1:{node.port}" for node in (self.primary, self.standby))
        self.url = f"postgresql://tester@/postgres?{hosts}&target_session_attrs=read-write"
        assert self.primary.run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync").wait() == 0
        self.primary.start()
        self.primary.sql("ALTER SYSTEM SET wal_keep_size = '512MB'")
        self.primary.sql("ALTER SYSTEM SET wal_retrieve_retry_interval = '200ms'")
        self._make_standby()
        return self

    def __exit__(self, *error):
        self.primary.crash()
        self.standby.crash()
        shutil.rmtree(self._folder)

    def wait_for_standby(self, waits):
        """Whether a commit does."""
        self.primary.sql(f"ALTER SYSTEM SET synchronous_standby_names = '{'*' if waits else ''}'")
        self.primary.sql("SELECT pg_reload_conf()")
        state = "sync" if waits else "async"
        streaming = f"SELECT 1 FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = '{state}'"
        wait_for(f"the standby to be {state}", lambda: self.primary.sql(streaming))

    def fail_over(self):
        """The primary dies, the standby takes over with whatever it has, and a new standby is made from it."""
        self.primary.crash()
        self.standby.start()
        assert self.standby.run("pg_ctl", "promote").wait() == 0
        self.primary, self.standby = self.standby, self.primary
        self._make_standby()

    def _make_standby(self):
        shutil.rmtree(self.standby.data, ignore_errors=True)
        copy = self.standby.run("pg_basebackup", "-d", self.primary.url, "-R", "--checkpoint=fast", "--no-sync")
        assert copy.wait() == 0
        self.standby.start()
        self.wait_for_standby(True)
