"""The database's tables. Times are UTC text as in the log, which sorts as it reads."""

from typing import Any

from sqlalchemy import BigInteger, Index, Table
from sqlmodel import Field, SQLModel


def _big(**kwargs: Any) -> Any:
    """SQLModel's `int` is 32 bits on PostgreSQL."""
    return Field(sa_type=BigInteger, **kwargs)


def _given(**kwargs: Any) -> Any:
    """A key that comes from the log, not from the database."""
    return Field(primary_key=True, sa_column_kwargs={"autoincrement": False}, **kwargs)


def core(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


# The log


class LogEntry(SQLModel, table=True):
    __tablename__ = "log_entry"
    __table_args__ = (Index("ix_log_entry_round", "table_id", "round_no", "seq"),)

    seq: int = _given(sa_type=BigInteger)
    type: str
    table_id: str | None
    round_no: int | None
    line: bytes
    hashes: bytes  # of this leaf, and of each subtree that it completes


class LogHead(SQLModel, table=True):
    __tablename__ = "log_head"

    id: int = _given()
    size: int = _big()
    edge: bytes
    at: str


# Derived from the log


class Room(SQLModel, table=True):
    id: int = _given()
    settings: bytes


class Staff(SQLModel, table=True):
    id: int = _given()
    badge: str = Field(unique=True)
    name: str
    role: str
    active: bool


class Tablet(SQLModel, table=True):
    id: int = _given()
    name: str
    status: str  # waiting, enrolled or revoked
    table_id: str | None  # where the next dealer to sign in on it takes over


class Chart(SQLModel, table=True):
    id: str = Field(primary_key=True)
    name: str
    version: int
    chart: str
    at: str


class GamingTable(SQLModel, table=True):
    __tablename__ = "gaming_table"

    id: str = Field(primary_key=True)
    version: int = _big()
    dealer_id: int | None
    tablet_id: int | None
    state: bytes


class ClosedRound(SQLModel, table=True):
    __tablename__ = "closed_round"

    table_id: str = Field(primary_key=True)
    number: int = _given()
    seq: int = _big()
    at: str
    status: str  # settled or voided
    dealer_id: int | None
    banker_seat: int | None
    banker_id: int | None
    wagered: int = _big()
    bank_net: int = _big()
    collection: int = _big()
    seats: bytes  # JSON: each seat's net, or null for no action


# Beside the log: a rebuild leaves these alone


class Credential(SQLModel, table=True):
    staff_id: int = _given()
    pin: str | None
    password: str | None


class TabletSecret(SQLModel, table=True):
    __tablename__ = "tablet_secret"

    tablet_id: int = _given()
    digest: bytes = Field(unique=True)  # of the one-time code, and then of the tablet's own token
    code_expires: str | None


class Login(SQLModel, table=True):
    __table_args__ = ({"sqlite_autoincrement": True},)  # the log names logins, so no id is used twice

    id: int | None = Field(default=None, primary_key=True)
    digest: bytes = Field(unique=True)
    staff_id: int
    tablet_id: int | None
    how: str
    label: str
    started: str
    expires: str


class Attempt(SQLModel, table=True):
    staff_id: int = _given()
    source: str = Field(primary_key=True)
    failures: int
    last: str


class Patron(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    card: str | None = Field(unique=True)
    name: str | None
    same_as: int | None  # a placeholder who turned out to be on record
    company: str | None  # with `badge`, for a third-party player
    badge: str | None
    is_staff: bool


class StoredReply(SQLModel, table=True):
    __tablename__ = "stored_reply"

    staff_id: int = _given()
    key: str = Field(primary_key=True)
    digest: bytes
    reply: bytes
    at: str = Field(index=True)


class Tally(SQLModel, table=True):
    """Refusals that are waiting for the minute's summary."""

    id: int = _given()
    counts: bytes
    summarised: str
