"""A closed round: replaying it, ruling it again, and putting it right."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry
from dealerassist.room import corrections
from dealerassist.room.corrections import Changes, Difference, Figures, Resolution
from dealerassist.room.round_events import DifferenceResolved, DisputeRecorded, RoundCorrected
from dealerassist.rules.refusal import Refusal, quoted
from dealerassist.rules.ruling import REVISION
from dealerassist.service import charts, reading
from dealerassist.service.core import Actor, Service
from dealerassist.service.signatures import Signature
from dealerassist.store import log, tables
from dealerassist.store.projections import DIFFERENCES, ROUNDS, figures_of
from dealerassist.table.apply import advance
from dealerassist.table.decide import need_to_hold
from dealerassist.table.events import RoundClosed, TableAdded
from dealerassist.table.state import Table


@dataclass(frozen=True, slots=True)
class Frame:
    """The table as one command left it."""

    entries: list[Entry]
    table: Table


def frames(conn: Connection, table_id: str, number: int) -> list[Frame]:
    """A round step by step, from its entries and the table as the round before left it."""
    start = conn.scalar(select(ROUNDS.c.state).filter_by(table_id=table_id, number=number - 1))
    table, found = tables.read(start) if start else None, []
    moves = (entry for entry in log.entries(conn, table=table_id, round=number) if entry.version)
    for _, command in groupby(moves, lambda entry: entry.version):
        entries = list(command)
        events = [entry.event for entry in entries]
        table = Table(table_id, events[0].rules) if isinstance(events[0], TableAdded) else table
        assert table
        # The last frame keeps the round on the felt, which closing it would clear.
        table = table if isinstance(events[-1], RoundClosed) else advance(table, events)
        found.append(Frame(entries, table))
    return found


def figures_at(conn: Connection, seq: int) -> Figures:
    event = log.entries(conn, seq - 1, 1)[0].event
    if isinstance(event, RoundCorrected):
        return event.figures
    assert isinstance(event, RoundClosed)
    return figures_of(event)


def what_if(conn: Connection, round: reading.RoundSummary, changes: Changes) -> tuple[Figures, tuple[Difference, ...]]:
    """Stores nothing."""
    before, played = figures_at(conn, round.latest), frames(conn, round.table, round.number)
    seated = played[-1].table.play.seats if played else {}
    after = corrections.rule_again(before, changes, seated, partial(charts.find, conn))
    return after, corrections.differences(before, after)


def correct(
    service: Service,
    actor: Actor,
    signature: Signature,
    table_id: str,
    number: int,
    latest: int,
    reason: str,
    changes: Changes | None,
    resolutions: Mapping[str, Resolution],
    return_collection: bool = False,
) -> RoundCorrected:
    """With no changes, void it. `latest` is the entry whose figures the two people were looking at."""
    with service.transaction(actor, "deal") as tx:
        table = tables.load(tx.conn, table_id, lock=True)
        if not actor.may("sign"):
            need_to_hold(table, actor.dealer)
        round = reading.closed_round(tx.conn, table.id, number)
        if round.latest != latest:
            raise Refusal("stale", "Someone else has just corrected this round. Look at it again.")
        before = figures_at(tx.conn, latest)
        after = what_if(tx.conn, round, changes)[0] if changes else corrections.voided(before, return_collection)
        if after == before:
            raise Refusal("no-change", "That is how the round stands already.")
        found = corrections.differences(before, after)
        if strays := resolutions.keys() - {each.who for each in found}:
            raise Refusal("bad-request", f"{quoted(min(strays))} is neither over nor short after this correction.")
        settled = tuple(resolutions.get(each.who, "open") for each in found)
        event = RoundCorrected(latest, reason, (actor.id, signature.staff), REVISION, after, found, settled)
        tx.record(event, table, number)
        return event


def resolve(service: Service, actor: Actor, correction: int, who: str, resolution: Resolution, note: str) -> None:
    with service.transaction(actor, "sign", whole_room=True) as tx:
        row = tx.conn.execute(select(DIFFERENCES).filter_by(seq=correction, who=who)).first()
        if row is None:
            raise Refusal("not-found", f"Entry {correction} has no difference for {quoted(who)}.")
        if row.resolution == resolution:
            raise Refusal("no-change", "That is recorded already.")
        event = DifferenceResolved(correction, who, row.resolution, resolution, note)
        tx.record(event, tables.load(tx.conn, row.table_id), row.number)


def record_dispute(service: Service, actor: Actor, table_id: str, number: int, dispute: DisputeRecorded) -> None:
    with service.transaction(actor, "sign") as tx:
        table = tables.load(tx.conn, table_id)
        tx.record(dispute, table, reading.closed_round(tx.conn, table.id, number).number)
