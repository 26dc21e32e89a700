"""A checkpoint from a time that a restore lost always fails, and `verify` names that restore."""

from dataclasses import replace

import pytest

from dealerassist.audit.bundle import verify_file
from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.reports import exports
from dealerassist.service import backup, checkpoints, restoring, signing_keys, verifying
from dealerassist.store.database import Database
from dealerassist.store.projections import today
from tests.support import packets
from tests.support.room import Room, quick_service


class Restored:
    """A room that lost one round."""

    def __init__(self, room, folder, url=None):
        self._folder = folder
        self.backup_size = backup.back_up(room.service, folder / "backup").size
        self.kept = checkpoints.sign(room.service)
        room.dealer().short_bank_round()
        self.lost = checkpoints.sign(room.service)
        with room.database.read() as conn:
            self.key = signing_keys.current(conn, room.database.folder)[1]
        self.room = Room(quick_service(Database(folder / "restored", url), room.clock))
        restoring.restore(self.room.service, folder / "backup", self.key, [self.lost])
        self.seq = self.room.entries("origin.started")[-1].seq

    def outgrow_what_was_lost(self):
        for badge, table in (("101", "1"), ("102", "2")):
            self.room.dealer(badge, table).short_bank_round()
        assert len(self.room.entries()) > self.lost.size

    def verify(self, what, held):
        options, service = VerifyOptions(held=[held]), self.room.service
        with self.room.database.read() as conn:
            day = today(conn).date
            scope = exports.scope_of(conn, day)
        if what == "database":
            verifying.verify(service, options)
        elif what == "resumed":
            verifying.verify(service, replace(options, resume=True))
        elif what == "packet":
            packets.export(self.room, day).said(self._folder, options)
        else:
            exports.begin(service, None, job := exports.Job("evidence", "zip", scope, whole=what == "bundle"))
            with (self._folder / "bundle.zip").open("wb") as out:
                exports.write(service, job, out)
            verify_file(self._folder / "bundle.zip", options)

    def fault(self, what, held):
        with pytest.raises(Fault) as raised:
            self.verify(what, held)
        assert type(raised.value) is not Unproved
        return str(raised.value)

    @property
    def explanation(self):
        return (
            f"The log records a restore at entry {self.seq}, from a backup of {self.backup_size} entries. "
            f"This checkpoint has {self.lost.size}, so it is larger than that backup was."
        )


@pytest.fixture
def restored(lite_room, tmp_path):
    restored = Restored(lite_room, tmp_path)
    yield restored
    restored.room.database.close()


def test_the_restore_is_named_whether_or_not_the_log_has_grown_as_long_again(lite_room, url, tmp_path):
    restored = Restored(lite_room, tmp_path, url)
    shorter = restored.fault("database", restored.lost)
    restored.outgrow_what_was_lost()
    longer = restored.fault("database", restored.lost)
    restored.room.database.close()
    assert (shorter.startswith("The log ends at"), longer.startswith("An entry from")) == (True, True)
    for said in (shorter, longer):
        assert restored.explanation in said
        assert "does not show that the restore was honest" in said


@pytest.mark.parametrize("what", ["resumed", "bundle", "day", "packet"])
def test_every_check_that_has_the_restores_entry_names_it(restored, what):
    restored.outgrow_what_was_lost()
    assert restored.explanation in restored.fault(what, restored.lost)
    restored.verify(what, restored.kept)


@pytest.mark.parametrize("what", ["database", "bundle"])
def test_a_restore_is_no_excuse_for_a_checkpoint_from_before_its_backup_or_after_itself(restored, what):
    restored.outgrow_what_was_lost()
    newest = checkpoints.sign(restored.room.service)
    for origin, size in ((restored.lost.origin, restored.backup_size), (newest.origin, newest.size - 1)):
        said = restored.fault(what, restored.key.sign(origin, size, bytes(32)))
        assert (said.startswith("An entry from"), "restore" in said) == (True, False)


def test_a_checkpoint_whose_origin_was_lost_too_is_explained(restored):
    of_a_lost_origin = restored.key.sign("dealerassist/room/lost", restored.lost.size, restored.lost.root)
    assert restored.explanation in restored.fault("database", of_a_lost_origin)
