"""Setting the incremental backup up, and noticing when it has stopped."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, select

from dealerassist.common.refusal import Refusal
from dealerassist.room import alarm_messages as says
from dealerassist.service import alarms
from dealerassist.service.checkpoints import CHECKPOINTS
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import log
from dealerassist.store.models import BackupMark, core

MARK = core(BackupMark)
MINUTES_BEFORE_THE_ALARM = 3


def mark(conn: Connection) -> Row[Any] | None:
    return conn.execute(select(MARK)).first()


def public_key(conn: Connection) -> str:
    if (found := mark(conn)) is None:
        raise Refusal("no-key", "Backups are not set up. Run `dealerassist backups set-up`.")
    return str(found.public_key)


def set_up(service: Service, key: str, replace: bool = False) -> None:
    """From now on, the server raises the alarm unless backups are taken."""
    with service.transaction(None, "set-up", whole_room=True) as tx:
        if (found := mark(tx.conn)) and not replace:
            raise Refusal("already-exists", f"Backups are set up already, for {found.public_key}. Add --replace.")
        tx.conn.execute(MARK.delete())
        tx.conn.execute(MARK.insert().values(id=1, public_key=key, size=0, at=service.now()))


def turn_off(service: Service) -> None:
    with service.transaction(None, "set-up", whole_room=True) as tx:
        public_key(tx.conn)
        tx.conn.execute(MARK.delete())


def note_backed_up(service: Service, key: str, size: int) -> None:
    with service.database.write() as conn:
        conn.execute(MARK.update().filter_by(public_key=key).values(size=size, at=service.now()))


def note_restored(tx: Transaction) -> None:
    """All that the room has is in a backup, so the time until the alarm starts afresh."""
    tx.conn.execute(MARK.update().values(size=log.head(tx.conn).size, at=tx.service.now()))


def check(tx: Transaction) -> None:
    """A server signs a checkpoint each minute that it runs. Counting them too keeps a room that was shut from alarm."""
    found = mark(tx.conn)
    if found is None or tx.service.now(-timedelta(minutes=MINUTES_BEFORE_THE_ALARM)) < found.at <= tx.service.now():
        return
    since = select(CHECKPOINTS.c.size).where(CHECKPOINTS.c.size > found.size)
    if tx.conn.scalar(since.offset(MINUTES_BEFORE_THE_ALARM - 1).limit(1)):
        alarms.raise_alarm(tx, "backup", [says.BACKUPS_STOPPED(entries=log.head(tx.conn).size - found.size)])
