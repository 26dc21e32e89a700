"""Each fill and credit as it now stands, and so which slips have been used."""

import re
from dataclasses import asdict
from datetime import date, timedelta

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry
from dealerassist.store import models
from dealerassist.store.models import core
from dealerassist.table.commands import SlipUse
from dealerassist.table.floor_events import TransferCorrected
from dealerassist.table.tray import Transfer

TRANSFERS = core(models.StoredTransfer)
SLIPS_REPEAT_AFTER = timedelta(days=365)  # a printed series may start again each year


def add(conn: Connection, entry: Entry, transfer: Transfer, day: str) -> None:
    conn.execute(TRANSFERS.insert().values(seq=entry.seq, table_id=entry.table, day=day, **_columns(transfer)))


def correct(conn: Connection, entry: Entry, event: TransferCorrected) -> None:
    conn.execute(
        TRANSFERS.update().filter_by(table_id=entry.table, seq=event.corrects).values(_columns(event.transfer))
    )


def refile(conn: Connection, first: int, stop: int, day: str) -> None:
    conn.execute(TRANSFERS.update().where(TRANSFERS.c.seq >= first, TRANSFERS.c.seq < stop).values(day=day))


def _columns(transfer: Transfer) -> dict[str, object]:
    return asdict(transfer) | {"slip_key": _key(transfer.slip) or None}


def _key(slip: str) -> str:
    """The same for `f 17` as for `F-0017`."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", "".join(filter(str.isalnum, slip.upper())))


def find(conn: Connection, table_id: str, seq: int) -> Transfer | None:
    row = conn.execute(select(TRANSFERS).filter_by(table_id=table_id, seq=seq)).first()
    return Transfer(row.kind, row.amount, row.slip) if row else None


def latest(conn: Connection, table_id: str, count: int) -> dict[int, Transfer]:
    """By entry, the newest first."""
    rows = conn.execute(select(TRANSFERS).filter_by(table_id=table_id).order_by(TRANSFERS.c.seq.desc()).limit(count))
    return {row.seq: Transfer(row.kind, row.amount, row.slip) for row in rows}


def use_of_slip(conn: Connection, slip: str, today: date) -> SlipUse | None:
    recent = select(TRANSFERS).filter_by(slip_key=_key(slip)).where(TRANSFERS.c.day > str(today - SLIPS_REPEAT_AFTER))
    row = conn.execute(recent.limit(1)).first()
    return SlipUse(row.seq, row.table_id, row.day) if row else None
