"""The auditor's page, followed line by line."""

import os
import shlex
import subprocess

import pytest

from tests.support import machine
from tests.test_docs import blocks

pytestmark = pytest.mark.slow


def test_the_auditors_steps_run_with_no_room_and_fail_on_another_rooms_evidence(tmp_path):
    command = f'dealerassist() {{ {shlex.join(machine.COMMAND)} "$@"; }}\n'

    def run(script, room):
        env = machine.environment(tmp_path / room) | {"PATH": os.defpath}
        return subprocess.run(["bash", "-ec", command + script], env=env, cwd=tmp_path, capture_output=True, text=True)

    take, export, check = blocks("audit", "bash")
    simulate = "dealerassist simulate --rounds 7 --seed 1\n"
    assert run(simulate + take + simulate + export, "room").returncode == 0
    done = run(check, "nowhere")
    assert done.returncode == 0, done.stderr
    assert "14 rounds were ruled again" in done.stdout
    assert "A held checkpoint covers the first" in done.stdout
    assert not (tmp_path / "nowhere").exists()

    assert run(simulate + "rm evidence.zip\n" + export, "other").returncode == 0
    done = run(check, "nowhere")
    assert (done.returncode, "not signed by the key that you gave" in done.stderr) == (1, True)
