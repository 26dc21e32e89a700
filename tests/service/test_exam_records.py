"""Exams and qualifications through a rebuild, a backup, a move and a regulator's packet."""

import pytest

from dealerassist.service import backup, exams, qualifications, rooms, verifying
from dealerassist.store import exam_rows
from dealerassist.store.database import Database
from dealerassist.store.projections import today
from tests.support import packets
from tests.support.backups import Backups, rows_of
from tests.support.evidence import FloorOffice
from tests.support.exams import Learner
from tests.support.room import TABLE

TABLES = ("exam", "exam_result", "qualification", "open_attempt", "exam_answers")


def examine(room):
    """It leaves an entry of each type, and an attempt under way."""
    supervisor, other = room.token("201").actor, room.record("102").id
    exam = exams.set_exam(room.service, supervisor, TABLE, questions=2, pass_mark=50)
    Learner(room, exam).take(wrong=(0,))
    Learner(room, exam, "102").start().answer(0)
    exams.withdraw(room.service, supervisor, exam.id)
    for game in ("poker", "double-hand-poker"):
        qualifications.give(room.service, supervisor, other, game, "Seen dealing")
    qualifications.remove(room.service, supervisor, other, "poker", "A slip")
    rooms.change(room.service, None, requires_pass=True)


def records(database):
    with database.read() as conn:
        every = rows_of(conn)
    return {name: every[name] for name in TABLES}


def test_a_rebuild_remakes_who_is_qualified(room):
    examine(room)
    before = records(room.database)
    assert all(before.values())
    with room.database.write() as conn:
        for table in (exam_rows.EXAMS, exam_rows.RESULTS, exam_rows.QUALIFICATIONS):
            conn.execute(table.delete())
    verifying.rebuild(room.service)
    verifying.verify(room.service)
    assert records(room.database) == before


@pytest.mark.parametrize("kind", ["folder", "whole"])
def test_a_restore_brings_back_results_answers_and_an_attempt_under_way(room, tmp_path, kind):
    backups = Backups(room, tmp_path)
    backups.take()
    examine(room)
    assert records(backups.restored(path=backups.of_kind(kind)).database) == records(room.database)
    backups.close()


def test_a_move_carries_them(lite_room, url, tmp_path):
    examine(lite_room)
    before, target = records(lite_room.database), Database(tmp_path, url)
    backup.move(lite_room.database, target)
    assert records(target) == before
    target.close()


def test_a_packet_for_a_table_has_none_of_it_and_one_for_the_room_verifies(lite_room, tmp_path):
    earlier = exams.set_exam(lite_room.service, None, "3", questions=1)
    FloorOffice(lite_room).next_day()
    Learner(lite_room, earlier).take()  # so the room's packet has a result, but not the entry that set its exam
    examine(lite_room)
    lite_room.dealer().short_bank_round()
    with lite_room.database.read() as conn:
        day = today(conn).date
    for tables, has_them in ((TABLE, False), ("", True)):
        packet = packets.export(lite_room, day, tables=tables)
        assert "complete" in packet.said(tmp_path)
        assert any(entry["type"].startswith(("exam.", "qualification.")) for entry in packet.entries) == has_them
        assert (b"approved to deal" in packet.files["reports/exceptions.csv"]) == has_them
