"""Holding the log to what was acknowledged."""

from itertools import groupby

from dealerassist.audit.notes import read_checkpoint
from dealerassist.audit.verdict import Asked
from dealerassist.service import keys
from dealerassist.service.verifying import verify


def check_table(entries, stored, dealer):
    """Every command was sent until it was answered, so the log must hold just those that were acknowledged."""
    table = dealer.table.id
    changes = [e for e in entries if e.table == table and (e.version or 0) > dealer.first_version]
    logged = [
        (version, by, [(entry.type, entry.data) for entry in entries])
        for (version, by), entries in groupby(changes, lambda entry: (entry.version, entry.by))
    ]
    lost = [command for command in dealer.acknowledged if command not in logged]
    assert not lost, f"Table {table} lost what was acknowledged: {lost[0]}"
    assert logged == dealer.acknowledged, f"Table {table} logged {len(logged)} commands for {len(dealer.acknowledged)}."
    assert stored == dealer.table, f"Table {table} is not as its replies left it."


def check_patrons(entries, clerk):
    added = [entry.data["patron"] for entry in entries if entry.type == "patron.added"]
    assert added == clerk.acknowledged, f"{len(added)} patrons were added, for {len(clerk.acknowledged)} acknowledged."


def check_log(room, clerk, folders, copies):
    """One log must extend every checkpoint that any instance showed, copied out or kept. Returns them."""
    copied = [read_checkpoint(file.read_text(encoding="utf-8")) for file in copies.rglob("*.checkpoint")]
    held = clerk.checkpoints.union(copied, filter(None, map(keys.last_signed, folders)))
    verify(room.service, Asked(held=[*held]))
    assert not room.entries("alarm.raised"), "The alarm was raised."
    return held
