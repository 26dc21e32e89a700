import os
import shlex
import subprocess
import time
from pathlib import Path

import pytest

UNIT = Path(__file__).parents[2] / "deploy" / "dealerassist-backup.service"


@pytest.mark.parametrize(
    ("ages", "kept"),
    [(range(10), 7), ([n / 2 for n in range(20)], 14), ([0, *range(365, 372)], 7)],
    ids=["daily", "twice a day", "the clock is a year fast"],
)
def test_a_week_of_backups_is_kept_and_never_fewer_than_seven(tmp_path, ages, kept):
    files = [tmp_path / f"room-{age}.backup" for age in ages]
    for file, age in zip(files, ages, strict=True):
        file.touch()
        os.utime(file, (then := time.time() - age * 86_400 - 60, then))
    tidy = UNIT.read_text().rpartition("ExecStart=")[2].splitlines()[0]
    subprocess.run(shlex.split(tidy.replace("/var/backups/dealerassist", str(tmp_path))), check=True)
    assert [file for file in files if file.exists()] == files[:kept]
