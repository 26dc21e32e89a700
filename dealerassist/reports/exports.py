"""One export, from its log entry to its last byte."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import IO

import orjson
from sqlalchemy import Connection

from dealerassist.audit.checkpoint import Checkpoint
from dealerassist.audit.request import Request, read_request
from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.reports import evidence, regulator_request
from dealerassist.reports.definitions import (
    access,
    buy_ins,
    collections,
    drop,
    exceptions,
    rotation,
    rounds,
    sessions,
    third_parties,
    trays,
    wagers,
    win,
)
from dealerassist.reports.definitions.exception_kinds import KINDS
from dealerassist.reports.formats import writers
from dealerassist.reports.formats.writers import ReportRun
from dealerassist.reports.packet.selection import changes_since
from dealerassist.reports.report import ReportSource, Scope
from dealerassist.reports.search import patron_of
from dealerassist.room.entry_subjects import OF_THE_ROOM, of_table, to_be_counted
from dealerassist.room.proof_events import Exported
from dealerassist.service import checkpoints, patrons, queries, staff
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store import log, partial_room, search, table_state
from dealerassist.store.projections import DAY, DAYS, room_settings, today

REPORTS = {
    "collections": collections.COLLECTIONS,
    "drop": drop.DROP,
    "jackpot": drop.JACKPOT,
    "trays": trays.TRAYS,
    "win": win.WIN,
    "win-by-box": win.WIN_BY_BOX,
    "buy-ins": buy_ins.BUY_INS_REPORT,
    "rotation": rotation.ROTATION,
    "rounds": rounds.EVERY_ROUND,
    "wagers": wagers.WAGERS,
    "patron": wagers.PATRON,
    "sessions": sessions.SESSIONS,
    "third-parties": third_parties.THIRD_PARTIES,
    "exceptions": exceptions.EXCEPTIONS,
    "access": access.ACCESS,
}
FORMS = ("csv", "zip", "xlsx", "pdf", "json")
PREVIEW = "preview"  # the form of a request that only says, in JSON, what would leave. It is not logged
_RECENT_EXPORTS = 200  # that may be logged between a request and the writing of its packet
_CONTRADICTED = (
    "Signing has stopped, because the log contradicts a checkpoint. "
    "Run `dealerassist verify` to see where, and then `dealerassist key replace`."
)


@dataclass(frozen=True, slots=True)
class Job:
    what: str  # a report's name, or evidence, receipt or request
    form: str
    scope: Scope
    whole: bool = False  # evidence of the whole log
    held: tuple[int, ...] = ()  # the sizes of checkpoints to tie evidence to
    old_notes: bool = False  # evidence keeps the entries of format 1 that hold typed text
    notes: bool = False  # a request gives what people typed at its tables
    notes_read: int | None = None  # how many of those its preview had
    round: int | None = None
    requester: str | None = None
    case: str | None = None
    page: int = 1  # of a report on the screen


def scope_of(
    conn: Connection,
    first: date | None = None,
    last: date | None = None,
    shift: str | None = None,
    table: str = "",
    dealer: str | None = None,
    patron: int | None = None,
    card: str | None = None,
    kind: str = "",
    company: str | None = None,
) -> Scope:
    """A filter that could match nothing is refused, since an empty report would look like a quiet day."""
    first, last = first or last or today(conn).date, last or first or today(conn).date
    if first > last:
        raise Refusal("bad-request", f"The first day, {first}, is after the last, {last}.", field="first")
    if shift:
        days = map(
            DAY.validate_json,
            conn.scalars(DAYS.select().with_only_columns(DAYS.c.day).where(DAYS.c.date.between(str(first), str(last)))),
        )
        known = {name.casefold(): name for day in (today(conn), *days) for name, _ in day.shifts}
        if shift.casefold() not in known:
            raise Refusal(
                "not-found", f"There is no shift {quoted(shift)}. The shifts are {', '.join(known.values())}."
            )
        shift = known[shift.casefold()]
    with about_field("card" if card else "patron"):
        person = patron_of(conn, patron, card)
    with about_field("table"):
        named = tuple(dict.fromkeys(table_state.load(conn, name).id for name in table.replace(",", " ").split()))
    if table.strip() and not named:
        raise Refusal("bad-request", f"{quoted(table)} names no table. For every table, leave it empty.", field="table")
    return Scope(
        first,
        last,
        shift,
        named,
        staff.by_badge(conn, dealer).id if dealer else None,
        tuple(patrons.ids_of(conn, person)) if person else (),
        _kinds_named(kind),
        patrons.company_named(conn, company) if company else None,
    )


def _kinds_named(typed: str) -> tuple[str, ...]:
    """A rank stands for all of its kinds."""
    found: list[str] = []
    for name in filter(None, (each.strip().lower() for each in typed.split(","))):
        named = [kind.name for kind in KINDS.values() if name in (kind.name, kind.name.replace(" ", "-"), kind.rank)]
        if not named:
            raise Refusal("not-found", f"There is no kind of exception {quoted(name)}. There are {', '.join(KINDS)}.")
        found += named
    return tuple(dict.fromkeys(found))


def begin(service: Service, actor: Actor | None, job: Job) -> None:
    """Log it, before a byte goes out."""
    if job.what == "patron" and not job.scope.patrons:
        raise Refusal("bad-request", "Say which patron, by card or by id.")
    if job.scope.patrons and job.what not in ("patron", "wagers", "sessions"):
        raise Refusal("bad-request", "Only the patron, wagers and sessions reports can be of one patron.")
    if job.scope.kinds and job.what != "exceptions":
        raise Refusal("bad-request", "Only the exceptions report can be filtered by kind.")
    if job.scope.company and job.what != "third-parties":
        raise Refusal("bad-request", "Only the third-parties report can be of one company.")
    logged = _as_logged(job)
    if job.what == "request":
        with service.database.read() as conn:
            logged = replace(logged, rests_on=changes_since(conn, job.scope))
    with service.transaction(actor, "read") as tx:
        partial_room.require_whole(tx.conn)
        tx.record(logged)


def _as_logged(job: Job) -> Exported:
    filters = {} if job.whole else {name: value for name, value in asdict(job.scope).items() if value}
    more = {name: value for name in ("round", "old_notes", "notes") if (value := getattr(job, name))}
    counted = [*OF_THE_ROOM, *map(of_table, job.scope.tables)] if job.what == "request" else []
    return Exported(job.what, job.form, filters | more, job.requester or "", job.case or "", to_be_counted(counted))


def _logged_request(source: ReportSource, job: Job) -> Request:
    """The entry that `begin` has just logged."""
    ours = _as_logged(job)
    for entry in search.find(source.conn, [[f"k{Exported.type}"]], 0, source.size, _RECENT_EXPORTS):
        found = entry.event
        assert isinstance(found, Exported)
        if replace(found, entry_counts=ours.entry_counts, rests_on=()).write() == ours.write():
            return read_request(entry.line)
    raise RuntimeError("A request must be logged, with `begin`, before it is written.")


def signed(service: Service, size: int) -> Checkpoint | str:
    """Or why none can be signed, and what to do about it."""
    try:
        return checkpoints.sign(service, size) or _CONTRADICTED
    except Refusal as refusal:
        return refusal.detail


def write(
    service: Service, job: Job, out: IO[bytes], sign: Callable[[Service, int], Checkpoint | str] = signed
) -> ReportRun | None:
    """From one moment, with a checkpoint signed at just that point. Evidence is only entries, which never change."""
    with service.database.read() if job.what == "evidence" else service.database.snapshot() as conn:
        earlier = checkpoints.latest(conn)
        size = log.head(conn).size
        signing = sign(service, size)
        checkpoint = signing if isinstance(signing, Checkpoint) else None
        source = ReportSource(conn, room_settings(conn), job.scope, queries.names(conn), size, checkpoint, earlier)
        if job.what in REPORTS:
            return _report(ReportRun(REPORTS[job.what], source), job, out)
        try:
            _evidence(source, job, out)
        except Refusal as refusal:
            if refusal.code == "no-key":
                raise Refusal("no-key", f"{refusal.detail} No new checkpoint can be signed. {signing}") from None
            raise
    return None


def _evidence(source: ReportSource, job: Job, out: IO[bytes]) -> None:
    if job.what == "evidence":
        evidence.write_bundle(source, out, job.whole, job.held, job.old_notes)
    elif job.what == "receipt":
        evidence.write_receipt(source, out, job.scope.tables[0], job.round or 0, job.old_notes)
    else:
        _packet(source, job, out)


def _packet(source: ReportSource, job: Job, out: IO[bytes]) -> None:
    evidence.checkpoint_for(source, whole=False)  # so that a refusal comes at once
    if job.form == PREVIEW:
        out.write(orjson.dumps(regulator_request.preview(source, REPORTS, job.notes)))
    else:
        asker = regulator_request.Asker(job.requester or "", job.case or "", job.held, job.notes_read)
        regulator_request.write_request(source, out, REPORTS, _logged_request(source, job), asker)


def _report(run: ReportRun, job: Job, out: IO[bytes]) -> ReportRun:
    if job.form == "csv":
        writers.write_csv(run, out)
    elif job.form == "xlsx":
        writers.write_xlsx(run, out)
    elif job.form == "pdf":
        from dealerassist.reports.formats.pdf import write_pdf

        write_pdf(run, out)
    elif job.form == "zip":
        with evidence.archive(out) as files:
            with writers.member(files, f"{job.what}.csv") as file:
                writers.write_csv(run, file)
            files.writestr(f"{job.what}.txt", run.described())
    else:
        writers.write_json(run, out, job.form, job.page)
    return run
