"""How long each command takes from start to exit, on a small room, against importing SQLModel alone."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks import servers
from benchmarks.measure import Figure, at_most, seconds

TARGETS = {"staff list": 1.3}
COMMANDS = (
    "--version",
    "--help",
    "staff list",
    "token list",
    "token add 101",
    "tablet list",
    "table list",
    "fee-schedule list",
    "section list",
    "game list",
    "patron --help",
    "house-way --help",
    "export report rounds ROOM/rounds.csv",
    "export report rounds ROOM/rounds.pdf",
    "export evidence ROOM/evidence.zip",
    "verify ROOM/evidence.zip",
    "verify",
    "upgrade",
)


def run() -> Iterator[Figure]:
    with servers.scratch() as folder:
        room = folder / "room"
        # An installed program has its bytecode ready, whatever this shell says. The first run of each writes it.
        env = servers.environment(room) | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "pyc")}
        execute = partial(subprocess.run, env=env, check=True, capture_output=True)
        execute([*servers.COMMAND, "simulate", "--rounds", "12"])
        baseline = partial(execute, [sys.executable, "-c", "import sqlmodel"])
        for command in COMMANDS:
            ours = partial(execute, [*servers.COMMAND, *(word.replace("ROOM", str(room)) for word in command.split())])
            ours()
            target = TARGETS.get(command)
            mine, theirs = seconds(ours, baseline, runs=11 if target else 3)
            measure = f"`{command.replace('ROOM/', '')}`, to importing SQLModel alone"
            note = f"{mine:.2f} s against {theirs:.2f} s"
            if target:
                yield at_most(measure, mine / theirs, target, note)
            else:
                yield Figure(measure, round(mine / theirs, 3), None, True, note)
