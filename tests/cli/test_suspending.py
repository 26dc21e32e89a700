"""Ctrl-Z must not stop a command that may hold the write lock."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support import machine
from tests.support.backups import Backups

pytestmark = pytest.mark.slow

# The program, which gets Ctrl-Z's signal as it opens the database.
WITH_CTRL_Z = """
import os, signal, sys
from dealerassist.cli import main
from dealerassist.store.database import Database

real = Database.__init__

def opening(*arguments, **keywords):
    os.kill(os.getpid(), signal.SIGTSTP)
    real(*arguments, **keywords)

Database.__init__ = opening
main(sys.argv[1:])
"""


@pytest.mark.parametrize("command", ["restore", "upgrade", "rebuild", "seal"])
def test_ctrl_z_is_ignored_and_a_terminal_is_told_why(lite_room, tmp_path, command):
    folder, arguments = lite_room.database.folder, [sys.executable, "-c", WITH_CTRL_Z, command]
    if command == "restore":
        with closing(Backups(lite_room, tmp_path)) as backups:
            folder, arguments = tmp_path / "new", [*arguments, backups.of_kind("file")]
    screen, terminal = pty.openpty()
    with subprocess.Popen(arguments, env=machine.environment(folder), stderr=terminal, process_group=0) as process:
        ended = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
        process.send_signal(signal.SIGKILL)
    os.close(terminal)
    with os.fdopen(screen, "rb") as shown:
        assert (ended.si_code, ended.si_status) == (os.CLD_EXITED, 0)
        assert shown.readline().startswith(b"Ctrl-Z is ignored, since tables would wait")
