"""A command imports only what it needs, since importing is most of the time that it takes."""

import subprocess
import sys

import pytest
from alembic.script import ScriptDirectory

from dealerassist.paths import MIGRATIONS
from dealerassist.store import schema
from tests.support import machine

SLOW_LIBRARIES = {"alembic", "flask", "gunicorn", "openpyxl", "psycopg", "reportlab", "xlsxwriter"}
RULES_OF_PLAY = {"marshmallow", "dealerassist.rules", "dealerassist.table.any_table"}
_LISTS_ITS_MODULES = """
import atexit, runpy, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
runpy.run_module("dealerassist", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--version", SLOW_LIBRARIES | RULES_OF_PLAY | {"sqlalchemy"}),
        ("--help", SLOW_LIBRARIES),  # which imports every command's module
        ("staff list", SLOW_LIBRARIES | RULES_OF_PLAY),
        ("table list", SLOW_LIBRARIES),
        ("export report rounds rounds.csv", SLOW_LIBRARIES),
    ],
)
def test_a_command_does_without_what_it_does_not_use(lite_room, tmp_path, command, unwanted):
    ran = subprocess.run(
        [sys.executable, "-c", _LISTS_ITS_MODULES, *command.split()],
        env=machine.environment(lite_room.database.folder, None),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    imported = set(ran.stderr.split())
    assert "dealerassist.cli" in imported
    assert not imported & unwanted


def test_the_revisions_read_from_file_names_are_those_that_alembic_finds():
    newest_first = [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]
    assert list(schema.revisions()) == newest_first[::-1]
