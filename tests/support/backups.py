"""A room with sealed days and an incremental backup, and restoring that."""

from contextlib import contextmanager

from sqlalchemy import select
from sqlmodel import SQLModel

from dealerassist.demo import simulation
from dealerassist.service import backup, backup_watch, incremental_backup, old_days, restoring
from dealerassist.store import backup_files, copying_parts, sealing
from dealerassist.store.database import Database
from tests.support.evidence import FloorOffice
from tests.support.room import Room, quick_service


def use_small_parts(monkeypatch):
    """So that a few days make several blocks, and several history files."""
    monkeypatch.setattr(sealing, "ENTRIES_A_BLOCK", 70)
    monkeypatch.setattr(copying_parts, "BLOCKS_A_STRETCH", 2)


def play_days(room, days, rounds=8):
    for day in range(days):
        simulation.simulate(room.service, rounds, seed=day, among=["1", "3"])
        FloorOffice(room).next_day()
    old_days.seal_now(room.service)


def rows_of(conn, but=()):
    tables = (table for table in SQLModel.metadata.tables.values() if table.name not in but)
    return {table.name: sorted(map(tuple, conn.execute(select(table))), key=repr) for table in tables}


class Backups:
    def __init__(self, room, scratch):
        self.room, self.scratch, self.folder = room, scratch, scratch / "backups"
        self.folder.mkdir()
        public_key, self.key = backup_files.new_key()
        backup_watch.set_up(room.service, public_key)
        self._opened = []

    def take(self, room=None):
        with incremental_backup.into((room or self.room).service, self.folder) as backing_up:
            return backing_up.once()[1]

    def of_kind(self, kind):
        """Up to date."""
        if kind == "folder":
            self.take()
            return self.folder
        backup.back_up(self.room.service, file := self.scratch / f"whole-{len(self._opened)}")
        return file

    def files(self, kind=""):
        return sorted(self.folder.glob(f"chain-*/{kind}*.age"))

    def empty_room(self, url=None):
        self._opened.append(Database(self.scratch / f"restored-{len(self._opened)}", url))
        return Room(quick_service(self._opened[-1], self.room.clock))

    @contextmanager
    def restoring(self, room, path=None, key=None, until=None):
        given = restoring.Backup(path or self.folder, key or self.key, until)
        with restoring.from_backup(room.service, given) as restore:
            yield restore

    def opened(self, url=None, held=(), **given):
        """A room that can deal, but whose history has not come."""
        room = self.empty_room(url)
        with self.restoring(room, **given) as restore:
            restore.open_the_room(None, held)
        return room

    def finish(self, room, **given):
        with self.restoring(room, **given) as restore:
            restore.finish()
        return room

    def restored(self, url=None, **given):
        return self.finish(self.opened(url, **given), **given)

    def close(self):
        for database in self._opened:
            database.close()
