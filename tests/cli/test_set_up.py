"""Tables in bulk, retired tables and sign-in slips, on the command line."""

import os
import pty
import re
import subprocess

from dealerassist.service.auth import sign_in
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.imports import people
from tests.support import machine
from tests.support.room import code

NO_FEE = "table add 30 --game super-pan-nine --min 10 --max 100"


def test_tables_are_copied_in_a_range_retired_and_brought_back(run, lite_room):
    assert run("table copy 1 30 --through 32 --max 200").startswith("Tables 30 to 32: Pai Gow Tiles, $10 to $200")
    assert lite_room.table("32").rules.fee_schedule == lite_room.table("1").rules.fee_schedule
    assert "No table is added" in run(f"{NO_FEE.replace('30', '28')} --through 30", exits=1)
    assert "Table 1 is open" in run("table retire 1", exits=1)
    run("table retire 31")
    assert re.findall(r"^  (3\d) ", run("table list"), re.MULTILINE) == ["30", "32"]
    assert re.findall(r"^  (\d+) ", run("table list --retired"), re.MULTILINE) == ["31"]
    assert "back in service" in run("table reinstate 31")
    run("verify")


def test_a_script_is_told_that_a_table_has_no_fee(run):
    assert run(NO_FEE).endswith("No fee is collected there.\n")


def test_at_a_terminal_a_table_with_no_fee_asks_first(run, lite_room):
    def answering(answer, line):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        env = machine.environment(lite_room.database.folder)
        done = subprocess.run(
            [*machine.COMMAND, *line.split()], stdin=terminal, env=env, capture_output=True, check=False
        )
        os.close(keyboard)
        os.close(terminal)
        return b"Go on?" in done.stdout, done.returncode

    assert answering(b"n\n", NO_FEE) == (True, 1)
    assert answering(b"n\n", f"{NO_FEE} --no-fee") == (False, 0)
    assert answering(b"y\n", "table set 9 --player-fee none --banker-fee none") == (True, 0)
    assert lite_room.table("9").rules.fees.player == ()


def test_slips_are_printed_for_all_who_wait_and_again_only_when_asked(run, lite_room):
    people.add_staff(lite_room.service, None, [("2", ("501", "Bo", "dealer")), ("3", ("502", "Al", "supervisor"))])
    assert "no PIN yet, no password yet" in run("staff list")
    sheet = run("staff slips")
    assert re.findall(r"(\w+), badge", sheet) == ["Al", "Bo"]
    assert "Nobody needs a code. --again" in run("staff slips", exits=1)
    old, new = (re.findall(r"PIN: (\d+)", text)[-1] for text in (sheet, run("staff slips --again 501")))
    tablet, own = lite_room.tablet(), Secrets(pin="582039")
    assert code(sign_in.with_pin, lite_room.service, "501", old, tablet, own) == "wrong-secret"
    assert sign_in.with_pin(lite_room.service, "501", new, tablet, own).actor.name == "Bo"


def test_a_new_role_names_the_command_that_gives_what_is_lacking(run):
    assert re.search(r"has no password yet.*`dealerassist staff slips 101`", run("staff set 101 --role supervisor"))
    assert re.findall(r"One-time (\w+):", run("staff slips 101")) == ["password"]


def test_a_pass_is_required_and_then_no_longer(run, lite_room):
    assert "now needs a pass" in run("require-pass on")
    assert "changes nothing" in run("require-pass on", exits=1)
    assert "no longer needs a pass" in run("require-pass off")
    assert [entry.event.settings.requires_pass for entry in lite_room.entries("room.changed")] == [True, False]
