"""A table as it was at some past time, for a round that was dealt on paper then."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from dealerassist.audit.entry import stamp
from dealerassist.common.refusal import Refusal
from dealerassist.service import corrections, restores, sheets
from dealerassist.service.earlier_entries import MAX_RULES_VERSIONS
from dealerassist.service.restores import Restore
from dealerassist.store import boxes, log, search, table_state
from dealerassist.store.boxes import BOXES, Fund
from dealerassist.store.projections import ROUNDS
from dealerassist.table.any_table import AnyTable, new_table
from dealerassist.table.closing import PAPER, RoundSettled
from dealerassist.table.events import AnyRules, RulesChanged, TableAdded
from dealerassist.table.floor import label_of
from dealerassist.table.poker.rules import PokerRules

_MAX_LATER_BOXES = 12  # that are offered after a restore
_BOX_NAMES: dict[Fund, str] = {"collection": "drop box", "jackpot": "jackpot box"}
_BOX_FIELDS: dict[Fund, str] = {"collection": "box", "jackpot": "jackpot_box"}


@dataclass(frozen=True, slots=True)
class BoxUse:
    label: str
    placed: int
    is_later: bool  # the log has it going on after that time


@dataclass(frozen=True, slots=True)
class TableThen:
    table: str
    rules: AnyRules
    rules_versions: dict[int, AnyRules]  # more than one only after a restore, which may have lost a change
    boxes: dict[Fund, list[BoxUse]]  # those that a sheet may name, with the likeliest first
    deck: str | None
    seats: dict[int, int]  # the patron in each
    is_lost: bool  # a restore lost that time

    @property
    def seat_count(self) -> int:
        return new_table(self.table, self.rules).seat_count

    def box(self, fund: Fund, typed: str | None) -> BoxUse:
        for use in self.boxes[fund]:
            if typed is None or use.label == label_of(typed):
                return use
        known = " or ".join(use.label for use in self.boxes[fund])
        raise Refusal(
            "bad-request",
            f"Table {self.table}'s {_BOX_NAMES[fund]} can only have been {known}. "
            f"If it was {label_of(typed or '')}, put that on the table first.",
            field=_BOX_FIELDS[fund],
        )


def table_then(
    conn: Connection, table_id: str, moment: datetime, now: datetime, rules_version: int | None = None
) -> TableThen:
    """It refuses a time at which no round can have been dealt."""
    if moment > now:
        raise Refusal("bad-request", "That time has not come yet.", field="played_at")
    restore = restores.that_lost(conn, table_id, moment)
    versions = _rules_versions(conn, table_id, moment, restore)
    rules = versions.get(rules_version or min(versions))
    if rules is None:
        why = f"Version {rules_version} of table {table_id}'s rules was not in force at that time."
        raise Refusal("bad-request", why, field="rules_version")
    takes_jackpot = isinstance(rules, PokerRules) and rules.takes_jackpot_drop
    funds: tuple[Fund, ...] = ("collection", "jackpot") if takes_jackpot else ("collection",)
    uses = {fund: _boxes(conn, table_id, fund, moment, restore) for fund in funds}
    table, as_of = _as_logged(conn, table_id, moment)
    seats = dict(table.seats) if table and not restore else {}  # those of a backup are too old to go by
    for paper in _paper_rounds(conn, table_id, restore.backed_up_at if restore else as_of, moment):
        seats = _seats_after(seats, paper)
    return TableThen(table_id, rules, versions, uses, table.deck if table else None, seats, restore is not None)


def _rules_versions(conn: Connection, table_id: str, moment: datetime, restore: Restore | None) -> dict[int, AnyRules]:
    """Those in force by the log. After a restore, also those set since, which may repeat a change that was lost."""
    wanted = [[f"t{table_id}"], [f"k{TableAdded.type}", f"k{RulesChanged.type}"]]
    versions = {}
    for entry in search.find(conn, wanted, 0, log.head(conn).size, MAX_RULES_VERSIONS):
        event = entry.event
        assert isinstance(event, TableAdded | RulesChanged)
        if entry.time <= moment or restore:
            versions[event.rules.version] = event.rules
        if entry.time <= moment:
            break
    if not versions:
        raise Refusal("bad-request", f"Table {table_id} had not been set up at that time.", field="played_at")
    return dict(sorted(versions.items()))


def _boxes(conn: Connection, table_id: str, fund: Fund, moment: datetime, restore: Restore | None) -> list[BoxUse]:
    """The one that was on by the log, and any that may have gone on while nothing could be logged."""
    of_the_table = select(BOXES).filter_by(table_id=table_id, fund=fund).order_by(BOXES.c.placed)
    later = of_the_table.where(BOXES.c.at > stamp(moment))
    placed = boxes.placed_at(conn, table_id, fund, moment)
    rows = [*conn.execute(of_the_table.filter_by(placed=placed))] if placed else []
    if restore:
        rows += conn.execute(later.limit(_MAX_LATER_BOXES))
    elif rows:  # a swap during an outage is logged when the outage ends
        rows += conn.execute(later.where(BOXES.c.seq == rows[0].removed_by))
    if not rows:
        raise Refusal("bad-request", _why_no_box(table_id, fund, restore), field="played_at")
    uses: dict[str, BoxUse] = {}
    for row in rows:
        uses.setdefault(row.label, BoxUse(row.label, row.placed, is_later=row.placed != placed))
    return [*uses.values()]


def _why_no_box(table_id: str, fund: Fund, restore: Restore | None) -> str:
    if restore:
        first_step = "Open the table with" if fund == "collection" else "Put on"
        return (
            f"The restore lost what table {table_id} did at that time, and it has no {_BOX_NAMES[fund]} on record. "
            f"{first_step} the box that was on it, and then enter this sheet."
        )
    if fund == "jackpot":
        return f"Table {table_id} had no jackpot box on at that time. Check the time."
    return f"Table {table_id} was closed at that time, with no drop box on. Check the time."


def _as_logged(conn: Connection, table_id: str, moment: datetime) -> tuple[AnyTable | None, datetime]:
    """The table after its last command up to that time, and the time of that command."""
    live = select(ROUNDS.c.number, ROUNDS.c.at, ROUNDS.c.state).filter_by(table_id=table_id)
    closed = live.where(ROUNDS.c.number < PAPER, ROUNDS.c.at <= stamp(moment))
    last = conn.execute(closed.order_by(ROUNDS.c.number.desc()).limit(1)).first()
    for frame in reversed(corrections.frames(conn, table_id, last.number + 1 if last else 1)):
        if frame.entries[0].time <= moment:
            return frame.table, frame.entries[0].time
    return (table_state.read(last.state), datetime.fromisoformat(last.at)) if last else (None, moment)


def _paper_rounds(conn: Connection, table_id: str, since: datetime, until: datetime) -> list[RoundSettled]:
    """Those that were dealt between two times, in order."""
    dealt = sheets.ENTERED.filter_by(table_id=table_id).where(ROUNDS.c.played_at.between(stamp(since), stamp(until)))
    seqs = conn.scalars(dealt.with_only_columns(ROUNDS.c.seq).order_by(ROUNDS.c.played_at, ROUNDS.c.seq)).all()
    events = (log.entries(conn, seq - 1, 1)[0].event for seq in seqs)
    return [event for event in events if isinstance(event, RoundSettled)]


def _seats_after(seats: dict[int, int], paper: RoundSettled) -> dict[int, int]:
    """A seat was its named player's, or else its banker's or its front wager's owner's. Nobody has two seats."""
    players = {wager.seat: wager.parts[0].patron for wager in paper.wagers if wager.spot == 1}
    if paper.banker:
        players[paper.banker.seat] = paper.banker.patron
    named = {each.seat: each.patron for each in paper.late.players} if paper.late else {}
    seats = dict(seats)
    for seat, patron in players.items():
        if patron and patron not in seats.values():
            seats[seat] = patron
    return {seat: patron for seat, patron in seats.items() if patron not in named.values()} | named
