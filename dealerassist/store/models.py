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
    """An entry that is not sealed yet."""

    __tablename__ = "log_entry"
    __table_args__ = (Index("ix_log_entry_round", "table_id", "round_no", "seq"),)

    seq: int = _given(sa_type=BigInteger)
    type: str
    table_id: str | None
    round_no: int | None
    line: bytes
    hashes: bytes  # of this leaf, and of each subtree that it completes


class LogBlock(SQLModel, table=True):
    """Entries of one sealed gaming day. `store/blocks.py` packs and reads them."""

    __tablename__ = "log_block"

    first: int = _given(sa_type=BigInteger)
    stop: int = _big()  # the entry after its last
    root: bytes  # of the log as far as `stop`
    hashes: bytes  # of each tall subtree that its entries complete
    packed: bytes


class LogHead(SQLModel, table=True):
    __tablename__ = "log_head"

    id: int = _given()
    size: int = _big()
    edge: bytes
    at: str
    entry_counts: bytes | None  # JSON, by subject; none until the first entry of format 2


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


class FeeSchedule(SQLModel, table=True):
    __tablename__ = "fee_schedule"

    id: int = _given()
    schedule: bytes  # JSON: its latest version
    retired: bool


class GamingTable(SQLModel, table=True):
    __tablename__ = "gaming_table"

    id: str = Field(primary_key=True)
    version: int = _big()
    dealer_id: int | None
    tablet_id: int | None
    touched: str
    state: bytes


class StoredSection(SQLModel, table=True):
    __tablename__ = "section"

    id: int = _given()
    name: str
    removed: bool


class SectionTable(SQLModel, table=True):
    __tablename__ = "section_table"

    table_id: str = Field(primary_key=True)
    section_id: int


class DealerTurn(SQLModel, table=True):
    """Who holds a table, and since when."""

    __tablename__ = "dealer_turn"

    table_id: str = Field(primary_key=True)
    staff_id: int
    since: str


class GamingDay(SQLModel, table=True):
    __tablename__ = "gaming_day"

    date: str = Field(primary_key=True)
    seq: int = _big()  # of its first entry
    day: bytes
    opened: int = _big()  # the `day.opened` entry that a replay starts from: its own, unless the days were refiled


class ClosedRound(SQLModel, table=True):
    """Its money is as last corrected."""

    __tablename__ = "closed_round"
    __table_args__ = (
        Index("ix_closed_round_at", "at", "table_id"),
        Index("ix_closed_round_day", "day", "seq"),
        Index("ix_closed_round_box", "table_id", "box"),
        Index("ix_closed_round_deck", "deck", "seq"),
        Index("ix_closed_round_table", "table_id", "seq"),
        Index("ix_closed_round_table_day", "table_id", "day", "seq"),
    )

    table_id: str = Field(primary_key=True)
    number: int = _given()
    seq: int = _big()  # of the entry that closed it
    latest: int = _big()  # of the entry that holds its figures now
    at: str
    played_at: str | None  # for a round that was entered late
    day: str
    shift: str
    kind: str  # banked or poker
    status: str  # settled, collected, misdeal, corrected or voided
    dealer_id: int | None
    banker_seat: int | None
    banker_id: int | None
    has_third_party: bool  # with money in any bank
    box: int | None = _big()
    deck: str | None
    undos: int
    waivers: int
    wagered: int = _big()
    bank_net: int = _big()
    collection: int = _big()
    jackpot: int = _big()
    seats: bytes  # JSON: each seat's net, or null for no action
    even: bytes | None  # JSON: the seats whose net of nothing was no push
    fees: bytes  # JSON: why it was waived, if it was; the rate; and how many
    state: bytes | None  # the table as it left it, for some rounds only: see `store/past_states.py`


class ShiftTotal(SQLModel, table=True):
    __tablename__ = "shift_total"

    day: str = Field(primary_key=True)
    shift: str = Field(primary_key=True)
    table_id: str = Field(primary_key=True)
    collection: int = _big()


class DropBox(SQLModel, table=True):
    """One use of a box."""

    __tablename__ = "drop_box"
    __table_args__ = (Index("ix_drop_box_label", "label", "removed"), Index("ix_drop_box_table_day", "table_id", "day"))

    table_id: str = Field(primary_key=True)
    placed: int = _given(sa_type=BigInteger)
    fund: str  # collection or jackpot
    label: str
    at: str
    removed: str | None
    removed_by: int | None = _big()  # the entry
    seq: int = _big()  # of the entry that put it on
    day: str = Field(index=True)
    shift: str


class RoundDrop(SQLModel, table=True):
    """What one round dropped in one box. The round may still be open."""

    __tablename__ = "round_drop"
    __table_args__ = (Index("ix_round_drop_box", "table_id", "placed"),)

    table_id: str = Field(primary_key=True)
    number: int = _given()
    placed: int = _given(sa_type=BigInteger)
    fund: str
    cents: int = _big()
    latest: int = _big()  # the entry that last touched it


class TableTray(SQLModel, table=True):
    """A tray's last count, and what has moved since. The columns are those of `Tray`."""

    __tablename__ = "tray"

    table_id: str = Field(primary_key=True)
    counted_at: str
    last_count: int = _big()
    play: int = _big()
    refunds: int = _big()
    corrections: int = _big()
    earlier_paper: int = _big()
    unrecorded: int
    buy_ins: int = _big()


class BoxBooks(SQLModel, table=True):
    """What happened at a table's tray while one drop box was on. The sums run up to the tray's last count."""

    __tablename__ = "box_books"

    table_id: str = Field(primary_key=True)
    placed: int = _given(sa_type=BigInteger)
    opening: int = _big()
    closing: int | None = _big()
    fills: int = _big()
    credits: int = _big()
    play: int = _big()
    refunds: int = _big()
    corrections: int = _big()
    unrecorded: int
    is_of_format_1: bool  # a count in it says nothing of what had moved
    commission: int = _big()  # of every round that has closed, counted or not


class StoredBuyIn(SQLModel, table=True):
    """As last corrected."""

    __tablename__ = "buy_in"
    __table_args__ = (Index("ix_buy_in_box", "table_id", "placed"),)

    table_id: str = Field(primary_key=True)
    number: int = _given()
    placed: int = _big()
    version: int = _big()
    bought_at: str
    is_late: bool
    counted: bool
    seat: int | None
    patron_id: int | None
    staff_id: int | None  # who entered it
    amount: int = _big()


class BuyInFigure(SQLModel, table=True):
    """Each amount that a buy-in has had, with the entry that gave it."""

    __tablename__ = "buy_in_figure"

    table_id: str = Field(primary_key=True)
    number: int = _given()
    seq: int = _given(sa_type=BigInteger)
    amount: int = _big()


class StoredTransfer(SQLModel, table=True):
    """A fill or a credit, as last corrected."""

    __tablename__ = "transfer"
    __table_args__ = (Index("ix_transfer_table", "table_id", "seq"),)

    seq: int = _given(sa_type=BigInteger)
    table_id: str
    day: str
    kind: str
    amount: int = _big()
    slip: str
    slip_key: str | None = Field(index=True)  # the same however the slip's number is typed


class ChipsLapse(SQLModel, table=True):
    """Finds a round's `chips.lapsed` entries, which are filed under whichever round was open at the time."""

    __tablename__ = "chips_lapse"

    table_id: str = Field(primary_key=True)
    number: int = _given()
    seq: int = _given(sa_type=BigInteger)


class RoundDifference(SQLModel, table=True):
    """One that a later correction has replaced has no row."""

    __tablename__ = "round_difference"
    __table_args__ = (Index("ix_round_difference_round", "table_id", "number"),)

    seq: int = _given(sa_type=BigInteger)
    party: str = Field(primary_key=True)  # its `Party.id`
    table_id: str
    number: int
    short: int = _big()
    resolution: str = Field(index=True)
    patrons: bytes


class Bar(SQLModel, table=True):
    seq: int = _given(sa_type=BigInteger)
    patron_id: int = Field(index=True)  # on whom it was set. It holds for every id that is linked to this one
    kind: str
    since: str
    until: str | None  # its last gaming day
    ends: str | None
    lifted: str | None  # when it was lifted or replaced
    other_id: int | None  # in format 1, the other end of a link that it was copied over


class DefectiveDeck(SQLModel, table=True):
    __tablename__ = "defective_deck"

    deck: str = Field(primary_key=True)


class PaperSheet(SQLModel, table=True):
    __tablename__ = "paper_sheet"

    number: int = _given()
    table_id: str


class Origin(SQLModel, table=True):
    seq: int = _given(sa_type=BigInteger)
    name: str
    key: str
    why: str


class Alarm(SQLModel, table=True):
    seq: int = _given(sa_type=BigInteger)
    at: str
    why: str  # JSON: its messages
    checkpoint: str
    acknowledged: bool
    kind: str
    subject: str


class BoxCount(SQLModel, table=True):
    __tablename__ = "box_count"

    table_id: str = Field(primary_key=True)
    placed: int = _given(sa_type=BigInteger)
    seq: int = _given(sa_type=BigInteger)
    amount: int = _big()
    counters: str
    staff_id: int | None  # who entered it


class SignOff(SQLModel, table=True):
    __tablename__ = "sign_off"

    seq: int = _given(sa_type=BigInteger)
    report: str
    first: str
    last: str
    size: int = _big()
    staff_id: int


DERIVED: tuple[type[SQLModel], ...] = (
    Room,
    Staff,
    Tablet,
    Chart,
    FeeSchedule,
    GamingTable,
    StoredSection,
    SectionTable,
    DealerTurn,
    GamingDay,
    ClosedRound,
    ShiftTotal,
    DropBox,
    RoundDrop,
    TableTray,
    BoxBooks,
    StoredBuyIn,
    BuyInFigure,
    StoredTransfer,
    ChipsLapse,
    RoundDifference,
    Bar,
    DefectiveDeck,
    PaperSheet,
    Origin,
    Alarm,
    BoxCount,
    SignOff,
)


class SearchTerm(SQLModel, table=True):
    """The entries of one span of the log that have one term. `store/terms.py` writes and reads them."""

    __tablename__ = "search_term"
    __table_args__ = (Index("ix_search_term_span", "span"),)

    term: str = Field(primary_key=True)
    span: int = _given()
    bitmap: bytes


class SearchMark(SQLModel, table=True):
    __tablename__ = "search_mark"

    id: int = _given()
    size: int = _big()  # how many entries are in the index


# Beside the log: a rebuild leaves these alone


class StoredNote(SQLModel, table=True):
    """What someone typed. Its entry holds the hash of the salt and the text."""

    __tablename__ = "note"

    seq: int = _given(sa_type=BigInteger)
    field: str = Field(primary_key=True)
    salt: bytes
    text: str


class Credential(SQLModel, table=True):
    staff_id: int = _given()
    pin: str | None
    password: str | None
    pin_origin: str  # one of `secrets.Origin`
    password_origin: str


class TabletSecret(SQLModel, table=True):
    __tablename__ = "tablet_secret"

    tablet_id: int = _given()
    digest: bytes = Field(unique=True)  # of the one-time code, and then of the tablet's own token
    code_expires: str | None
    seen: str | None  # when it last asked for its screen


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
    issuer: int | None  # of a token, unless its own staff member issued it; 0 for the command line


class Attempt(SQLModel, table=True):
    """One wrong try at a PIN or a password."""

    staff_id: int = _given()
    secret: str = Field(primary_key=True)  # pin or password
    number: int = _given()
    address: str | None
    tablet: int | None
    guesser: int | None  # who was signed in there
    at: str = Field(index=True)
    noticed: str | None  # when `at` was first seen to be in the future
    excused: bool  # as a slip of the owner's
    lock_minutes: int  # of the lock-out that it started, or 0


class Patron(SQLModel, table=True):
    __table_args__ = ({"sqlite_autoincrement": True},)  # so that a restore can skip the ids that it lost

    id: int | None = Field(default=None, primary_key=True)
    card: str | None = Field(unique=True)
    name: str | None
    same_as: int | None = Field(index=True)  # a placeholder who turned out to be on record
    company: str | None = Field(index=True)  # with `badge`, for a third-party player
    badge: str | None
    is_staff: bool


class RecordBeforeLink(SQLModel, table=True):
    __tablename__ = "record_before_link"

    patron_id: int = _given()  # a linked guest, who gets this back if the link is undone
    name: str | None
    company: str | None
    badge: str | None
    is_staff: bool


class StoredReply(SQLModel, table=True):
    __tablename__ = "stored_reply"

    staff_id: int = _given()
    key: str = Field(primary_key=True)
    digest: bytes
    reply: bytes
    at: str = Field(index=True)


class SignedCheckpoint(SQLModel, table=True):
    __tablename__ = "signed_checkpoint"

    size: int = _given(sa_type=BigInteger)
    at: str
    note: str


class WriteCheck(SQLModel, table=True):
    """The one row that a health check writes, to learn whether a commit goes through."""

    __tablename__ = "write_check"

    id: int = _given()
    checks: int = _big()


class Tally(SQLModel, table=True):
    """Refusals that are waiting for the minute's summary."""

    id: int = _given()
    counts: bytes
    summarised: str


class BackupMark(SQLModel, table=True):
    """How far the incremental backup has got. There is no row unless it is set up."""

    __tablename__ = "backup_mark"

    id: int = _given()
    public_key: str  # to which its files are encrypted
    size: int = _big()
    at: str


class RestoreMark(SQLModel, table=True):
    """How far back a restore has got. There is no row once it has finished: see `store/partial_room.py`."""

    __tablename__ = "restore_mark"

    id: int = _given()
    first: int = _big()  # the oldest entry that is here
    edge: bytes  # of the tree of the entries before that
    backup: str  # which one the old rows are to come from


class StandingEntry(SQLModel, table=True):
    """A copy of an old entry that play depends on, until a restore has brought its block."""

    __tablename__ = "standing_entry"

    seq: int = _given(sa_type=BigInteger)
    line: bytes
