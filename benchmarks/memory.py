"""The peak memory of verifying and of each export, when the log is ten times as long."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import rooms
from benchmarks.measure import Figure, at_most
from dealerassist.demo import sample
from dealerassist.reports.exports import REPORTS

SHORT, LONG = rooms.SMALL, rooms.LARGE
_EVERY_DAY = ("--from", str(rooms.START.date()), "--to", "2099-12-31")
_FITS_A_PDF = {"rotation": ("--table", "1,2,3,4"), "wagers": ("--table", "1")}  # with every table, they are refused

# Linux's own high-water mark. The one from `getrusage` starts at the parent's.
_WATCHED = """
import atexit, runpy
atexit.register(lambda: print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))))
runpy.run_module("dealerassist", run_name="__main__")
"""


def run() -> Iterator[Figure]:
    with rooms.copy_of(SHORT) as short, rooms.copy_of(LONG) as long:
        for name, command in _commands():
            less, more = _peak(short, command), _peak(long, command)
            note = f"{more:.1f} MiB at {LONG:,} entries against {less:.1f} at {SHORT:,}"
            yield at_most(f"{name}: peak memory at ten times the entries", more / less, 1.2, note)


def _commands() -> Iterator[tuple[str, tuple[str, ...]]]:
    yield "Verifying the database", ("verify",)
    yield "Evidence", ("export", "evidence", "ROOM/evidence.zip")
    yield "Verifying a bundle", ("verify", "ROOM/evidence.zip")
    for name in REPORTS:
        whose = ("--card", str(sample.CARDS[0])) if name == "patron" else ()
        for form in ("csv", "xlsx", "pdf"):
            within = _FITS_A_PDF.get(name, ()) if form == "pdf" else ()
            command = "export", "report", name, f"ROOM/out.{form}", *_EVERY_DAY, *whose, *within
            yield f"The {name} report as {form.upper()}", command
    yield "A regulator's request", ("export", "request", "ROOM/out.zip", *_EVERY_DAY, "--requester=A", "--case=1")


def _peak(room: Path, command: tuple[str, ...]) -> float:
    """The most MiB that the command had resident."""
    said = subprocess.run(
        [sys.executable, "-c", _WATCHED, *(word.replace("ROOM", str(room)) for word in command)],
        env=os.environ
        | {"DEALERASSIST_DATA": str(room), "DEALERASSIST_DATABASE_URL": "", "DEALERASSIST_CHECKPOINTS": ""},
        stdout=subprocess.PIPE,
        check=True,
    )
    return int(said.stdout.split()[-1]) / 1024
