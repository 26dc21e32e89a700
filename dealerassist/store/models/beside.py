"""What is kept beside the log. A rebuild leaves these alone."""

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from dealerassist.store.models.columns import big, given


class StoredNote(SQLModel, table=True):
    """What someone typed. Its entry holds the hash of the salt and the text."""

    __tablename__ = "note"

    seq: int = given(sa_type=BigInteger)
    field: str = Field(primary_key=True)
    salt: bytes
    text: str


class Credential(SQLModel, table=True):
    staff_id: int = given()
    pin: str | None
    password: str | None
    pin_origin: str  # one of `secrets.Origin`
    password_origin: str


class TabletSecret(SQLModel, table=True):
    __tablename__ = "tablet_secret"

    tablet_id: int = given()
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


class DrillProgress(SQLModel, table=True):
    """One learner's record in one drill. A backup's steps leave it out, since it changes while the log does not."""

    __tablename__ = "drill_progress"
    staff_id: int = given()
    game: str = Field(primary_key=True)
    drill: str = Field(primary_key=True)
    answered: int
    record: str  # JSON


class Attempt(SQLModel, table=True):
    """One wrong try at a PIN or a password."""

    staff_id: int = given()
    secret: str = Field(primary_key=True)  # pin or password
    number: int = given()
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

    patron_id: int = given()  # a linked guest, who gets this back if the link is undone
    name: str | None
    company: str | None
    badge: str | None
    is_staff: bool


class StoredReply(SQLModel, table=True):
    __tablename__ = "stored_reply"

    staff_id: int = given()
    key: str = Field(primary_key=True)
    digest: bytes
    reply: bytes
    at: str = Field(index=True)


class OpenAttempt(SQLModel, table=True):
    """An attempt at an exam that is under way. A person has one at most."""

    __tablename__ = "open_attempt"

    staff: int = given()
    exam: int
    attempt: int
    ends: str
    answers: bytes  # JSON: those so far


class ExamAnswers(SQLModel, table=True):
    """The answers of an attempt that has ended. The log has only its result."""

    __tablename__ = "exam_answers"

    staff: int = given()
    exam: int = given()
    attempt: int = given()
    answers: bytes  # JSON


class SignedCheckpoint(SQLModel, table=True):
    __tablename__ = "signed_checkpoint"

    size: int = given(sa_type=BigInteger)
    at: str
    note: str


class WriteCheck(SQLModel, table=True):
    """The one row that a health check writes, to learn whether a commit goes through."""

    __tablename__ = "write_check"

    id: int = given()
    checks: int = big()


class Tally(SQLModel, table=True):
    """Refusals that are waiting for the minute's summary."""

    id: int = given()
    counts: bytes
    summarised: str


class BackupMark(SQLModel, table=True):
    """How far the incremental backup has got. There is no row unless it is set up."""

    __tablename__ = "backup_mark"

    id: int = given()
    public_key: str  # to which its files are encrypted
    size: int = big()
    at: str


class RestoreMark(SQLModel, table=True):
    """How far back a restore has got. There is no row once it has finished: see `store/partial_room.py`."""

    __tablename__ = "restore_mark"

    id: int = given()
    first: int = big()  # the oldest entry that is here
    edge: bytes  # of the tree of the entries before that
    backup: str  # which one the old rows are to come from


class StandingEntry(SQLModel, table=True):
    """A copy of an old entry that play depends on, until a restore has brought its block."""

    __tablename__ = "standing_entry"

    seq: int = given(sa_type=BigInteger)
    line: bytes
