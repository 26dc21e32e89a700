"""Holding the log to what was acknowledged."""

from datetime import UTC, datetime
from itertools import groupby

from sqlalchemy import select

from dealerassist.audit.checkpoint import read_checkpoint
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.messages import ENGLISH
from dealerassist.room.days import day_at
from dealerassist.service import alarms, signing_keys
from dealerassist.service.verifying import verify
from dealerassist.store.projections import DAYS, ROUNDS, room_settings
from tests.faults.replies import table_in_words


def check_table(entries, stored, dealer):
    """Every command was sent until it was answered, so the log must hold just those that were acknowledged."""
    table = dealer.table.id
    changes = [e for e in entries if e.table == table and (e.version or 0) > dealer.first_version]
    logged = [
        (version, by, [entry.event.write(ENGLISH) for entry in entries])
        for (version, by), entries in groupby(changes, lambda entry: (entry.version, entry.by))
    ]
    lost = [command for command in dealer.acknowledged if command not in logged]
    assert not lost, f"Table {table} lost what was acknowledged: {lost[0]}"
    assert logged == dealer.acknowledged, f"Table {table} logged {len(logged)} commands for {len(dealer.acknowledged)}."
    ours, theirs = table_in_words(stored), table_in_words(dealer.table)
    differences = {name: (ours[name], theirs[name]) for name in ours if ours[name] != theirs[name]}
    assert not differences, f"Table {table} is not as its replies left it: {differences}"


def check_patrons(entries, clerk):
    added = [entry.data["patron"] for entry in entries if entry.type == "patron.added"]
    assert added == clerk.acknowledged, f"{len(added)} patrons were added, for {len(clerk.acknowledged)} acknowledged."


def check_days(room, began):
    """No round is left under a day that a wrong clock opened."""
    with room.database.read() as conn:
        true_days = {str(day_at(room_settings(conn), moment).date) for moment in (began, datetime.now(UTC))}
        assert {*conn.scalars(select(ROUNDS.c.day)), *conn.scalars(select(DAYS.c.date))} <= true_days


def checkpoints_seen(clerk, folders, copies):
    """Every one that any instance showed, copied out or kept."""
    copied = [read_checkpoint(file.read_text(encoding="utf-8")) for file in copies.rglob("*.checkpoint")]
    return clerk.checkpoints.union(copied, filter(None, map(signing_keys.last_signed, folders)))


def check_log(room, held):
    """One log must extend them all. The harness has acknowledged each alarm that a fault should raise."""
    verify(room.service, VerifyOptions(held=[*held]))
    with room.database.read() as conn:
        assert [alarm for alarm in alarms.waiting(conn) if alarm.kind != "clock" and not _of_a_full_disk(alarm)] == []


def _of_a_full_disk(alarm):
    return alarm.kind == "key" and "File too large" in alarm.why
