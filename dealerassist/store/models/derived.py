"""What is derived from the log. `rebuild` remakes all of it."""

from sqlalchemy import BigInteger, Index
from sqlmodel import Field, SQLModel

from dealerassist.store.models.columns import big, given


class Room(SQLModel, table=True):
    id: int = given()
    settings: bytes


class Staff(SQLModel, table=True):
    id: int = given()
    badge: str = Field(unique=True)
    name: str
    role: str
    active: bool


class StaffLanguage(SQLModel, table=True):
    __tablename__ = "staff_language"

    staff_id: int = given()
    language: str


class Tablet(SQLModel, table=True):
    id: int = given()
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

    id: int = given()
    schedule: bytes  # JSON: its latest version
    retired: bool


class GamingTable(SQLModel, table=True):
    __tablename__ = "gaming_table"

    id: str = Field(primary_key=True)
    version: int = big()
    dealer_id: int | None
    tablet_id: int | None
    touched: str
    state: bytes


class StoredSection(SQLModel, table=True):
    __tablename__ = "section"

    id: int = given()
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
    seq: int = big()  # of its first entry
    day: bytes
    opened: int = big()  # the `day.opened` entry that a replay starts from: its own, unless the days were refiled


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
    number: int = given()
    seq: int = big()  # of the entry that closed it
    latest: int = big()  # of the entry that holds its figures now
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
    box: int | None = big()
    deck: str | None
    undos: int
    waivers: int
    wagered: int = big()
    bank_net: int = big()
    collection: int = big()
    jackpot: int = big()
    seats: bytes  # JSON: each seat's net, or null for no action
    even: bytes | None  # JSON: the seats whose net of nothing was no push
    fees: bytes  # JSON: why it was waived, if it was; the rate; and how many
    state: bytes | None  # the table as it left it, for some rounds only: see `store/past_states.py`


class ShiftTotal(SQLModel, table=True):
    __tablename__ = "shift_total"

    day: str = Field(primary_key=True)
    shift: str = Field(primary_key=True)
    table_id: str = Field(primary_key=True)
    collection: int = big()


class DropBox(SQLModel, table=True):
    """One use of a box."""

    __tablename__ = "drop_box"
    __table_args__ = (Index("ix_drop_box_label", "label", "removed"), Index("ix_drop_box_table_day", "table_id", "day"))

    table_id: str = Field(primary_key=True)
    placed: int = given(sa_type=BigInteger)
    fund: str  # collection or jackpot
    label: str
    at: str
    removed: str | None
    removed_by: int | None = big()  # the entry
    seq: int = big()  # of the entry that put it on
    day: str = Field(index=True)
    shift: str


class RoundDrop(SQLModel, table=True):
    """What one round dropped in one box. The round may still be open."""

    __tablename__ = "round_drop"
    __table_args__ = (Index("ix_round_drop_box", "table_id", "placed"),)

    table_id: str = Field(primary_key=True)
    number: int = given()
    placed: int = given(sa_type=BigInteger)
    fund: str
    cents: int = big()
    latest: int = big()  # the entry that last touched it


class TableTray(SQLModel, table=True):
    """A tray's last count, and what has moved since. The columns are those of `Tray`."""

    __tablename__ = "tray"

    table_id: str = Field(primary_key=True)
    counted_at: str
    last_count: int = big()
    play: int = big()
    refunds: int = big()
    corrections: int = big()
    earlier_paper: int = big()
    unrecorded: int
    buy_ins: int = big()


class BoxBooks(SQLModel, table=True):
    """What happened at a table's tray while one drop box was on. The sums run up to the tray's last count."""

    __tablename__ = "box_books"

    table_id: str = Field(primary_key=True)
    placed: int = given(sa_type=BigInteger)
    opening: int = big()
    closing: int | None = big()
    fills: int = big()
    credits: int = big()
    play: int = big()
    refunds: int = big()
    corrections: int = big()
    unrecorded: int
    is_of_format_1: bool  # a count in it says nothing of what had moved
    commission: int = big()  # of every round that has closed, counted or not


class StoredBuyIn(SQLModel, table=True):
    """As last corrected."""

    __tablename__ = "buy_in"
    __table_args__ = (Index("ix_buy_in_box", "table_id", "placed"),)

    table_id: str = Field(primary_key=True)
    number: int = given()
    placed: int = big()
    version: int = big()
    bought_at: str
    is_late: bool
    counted: bool
    seat: int | None
    patron_id: int | None
    staff_id: int | None  # who entered it
    amount: int = big()


class BuyInFigure(SQLModel, table=True):
    """Each amount that a buy-in has had, with the entry that gave it."""

    __tablename__ = "buy_in_figure"

    table_id: str = Field(primary_key=True)
    number: int = given()
    seq: int = given(sa_type=BigInteger)
    amount: int = big()


class StoredTransfer(SQLModel, table=True):
    """A fill or a credit, as last corrected."""

    __tablename__ = "transfer"
    __table_args__ = (Index("ix_transfer_table", "table_id", "seq"),)

    seq: int = given(sa_type=BigInteger)
    table_id: str
    day: str
    kind: str
    amount: int = big()
    slip: str
    slip_key: str | None = Field(index=True)  # the same however the slip's number is typed


class ChipsLapse(SQLModel, table=True):
    """Finds a round's `chips.lapsed` entries, which are filed under whichever round was open at the time."""

    __tablename__ = "chips_lapse"

    table_id: str = Field(primary_key=True)
    number: int = given()
    seq: int = given(sa_type=BigInteger)


class RoundDifference(SQLModel, table=True):
    """One that a later correction has replaced has no row."""

    __tablename__ = "round_difference"
    __table_args__ = (Index("ix_round_difference_round", "table_id", "number"),)

    seq: int = given(sa_type=BigInteger)
    party: str = Field(primary_key=True)  # its `Party.id`
    table_id: str
    number: int
    short: int = big()
    resolution: str = Field(index=True)
    patrons: bytes


class Bar(SQLModel, table=True):
    seq: int = given(sa_type=BigInteger)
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

    number: int = given()
    table_id: str


class Origin(SQLModel, table=True):
    seq: int = given(sa_type=BigInteger)
    name: str
    key: str
    why: str


class Alarm(SQLModel, table=True):
    seq: int = given(sa_type=BigInteger)
    at: str
    why: str  # JSON: its messages
    checkpoint: str
    acknowledged: bool
    kind: str
    subject: str


class BoxCount(SQLModel, table=True):
    __tablename__ = "box_count"

    table_id: str = Field(primary_key=True)
    placed: int = given(sa_type=BigInteger)
    seq: int = given(sa_type=BigInteger)
    amount: int = big()
    counters: str
    staff_id: int | None  # who entered it


class SignOff(SQLModel, table=True):
    __tablename__ = "sign_off"

    seq: int = given(sa_type=BigInteger)
    report: str
    first: str
    last: str
    size: int = big()
    staff_id: int


class StoredExam(SQLModel, table=True):
    __tablename__ = "exam"

    id: int = given()
    exam: bytes  # JSON
    withdrawn: bool


class ExamResult(SQLModel, table=True):
    """The columns after `at` are the fields of `ExamFinished`."""

    __tablename__ = "exam_result"

    seq: int = given(sa_type=BigInteger)
    at: str
    exam: int
    staff: int = Field(index=True)
    attempt: int
    game: str
    seed: int
    questions: int
    score: int
    pass_mark: int
    seconds: int
    ending: str
    passed: bool


class StoredQualification(SQLModel, table=True):
    """A pass or an approval that stands."""

    __tablename__ = "qualification"

    staff: int = given()
    game: str = Field(primary_key=True)
    seq: int = big()
    at: str
    approved_by: int | None
    score: int | None
    questions: int | None


DERIVED: tuple[type[SQLModel], ...] = (
    Room,
    Staff,
    StaffLanguage,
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
    StoredExam,
    ExamResult,
    StoredQualification,
)


class SearchTerm(SQLModel, table=True):
    """The entries of one span of the log that have one term. `store/terms.py` writes and reads them."""

    __tablename__ = "search_term"
    __table_args__ = (Index("ix_search_term_span", "span"),)

    term: str = Field(primary_key=True)
    span: int = given()
    bitmap: bytes


class SearchMark(SQLModel, table=True):
    __tablename__ = "search_mark"

    id: int = given()
    size: int = big()  # how many entries are in the index
