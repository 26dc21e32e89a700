"""A table as it was at some past time, for a round that was dealt on paper then."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import Connection, func, select

from dealerassist.audit.entry import stamp
from dealerassist.common.refusal import Refusal
from dealerassist.service import corrections, patrons, queries, restores, sheets
from dealerassist.service.earlier_entries import MAX_RULES_VERSIONS
from dealerassist.service.paper_seats import Claim, Seating, players_on
from dealerassist.service.restores import Restore
from dealerassist.store import boxes, entry_times, log, partial_room, past_states, search
from dealerassist.store.boxes import BOXES, Fund
from dealerassist.store.projections import ROUNDS
from dealerassist.table.any_table import AnyTable, new_table
from dealerassist.table.closing import PAPER, RoundSettled
from dealerassist.table.events import AnyRules, RulesChanged, TableAdded
from dealerassist.table.floor import label_of
from dealerassist.table.floor_events import OutageNoted
from dealerassist.table.poker.rules import PokerRules

_MAX_LATER_BOXES = 12  # that are offered after a restore
_CARRIED_FOR = timedelta(days=1)  # how long a sheet's players and deck are remembered, once the tablet is back
_SLIP_IN_TIME = timedelta(hours=1)  # a sheet with a lower number, and a time up to this much later, may have come first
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
    sheets_decks: tuple[str, ...]  # those that earlier sheets name
    claims: dict[int, Claim]  # who is in each seat, and what says so
    doubts: dict[int, tuple[Claim, Claim]]  # the seats of which that cannot be known
    is_lost: bool  # a restore lost that time

    @property
    def seat_count(self) -> int:
        return new_table(self.table, self.rules).seat_count

    @property
    def seats(self) -> dict[int, int]:
        """The patron in each, where that is known."""
        return {seat: claim.patron for seat, claim in self.claims.items() if claim.patron}

    @property
    def decks(self) -> list[str]:
        """Those that the log or an earlier sheet has."""
        return [deck for deck in dict.fromkeys((self.deck, *self.sheets_decks)) if deck]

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
    conn: Connection, sheet: sheets.Sheet, moment: datetime, now: datetime, rules_version: int | None = None
) -> TableThen:
    """It refuses a time at which no round can have been dealt."""
    table_id = sheet.table
    moment = datetime.fromisoformat(stamp(moment))  # only as exact as the times that it is compared with
    if moment > now:
        raise Refusal("bad-request", "That time has not come yet.", field="played_at")
    if (restored_from := partial_room.first(conn)) and moment < entry_times.of_entry(conn, restored_from):
        raise partial_room.not_yet()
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
    since = restore.backed_up_at if restore else max(_opened(conn, table_id, moment), min(as_of, moment - _CARRIED_FOR))
    nearby = _paper_rounds(conn, table_id, since, moment + _SLIP_IN_TIME)
    earlier = [each for each in nearby if (_dealt(each), each.number) < (moment, PAPER + sheet.number)]
    out_of_order = [each for each in nearby if _dealt(each) > moment and each.number < PAPER + sheet.number]
    seating = _seating(conn, table_id, moment, earlier, out_of_order, is_lost=restore is not None)
    return TableThen(
        table=table_id,
        rules=rules,
        rules_versions=versions,
        boxes=uses,
        deck=table.deck if table else None,
        sheets_decks=tuple(each.deck for each in earlier if each.deck),
        claims=seating.known,
        doubts=seating.doubts,
        is_lost=restore is not None,
    )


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
    """The table after its last command up to that time, and the time of that command.

    Entering a sheet notes the outage on its table. That is no sign that the tablet was in use, so it is passed over.
    """
    live = select(ROUNDS.c.number, ROUNDS.c.at).filter_by(table_id=table_id)
    closed = live.where(ROUNDS.c.number < PAPER, ROUNDS.c.at <= stamp(moment))
    last = conn.execute(closed.order_by(ROUNDS.c.number.desc()).limit(1)).first()
    for frame in reversed(corrections.frames(conn, table_id, last.number + 1 if last else 1)):
        if frame.entries[0].time <= moment and frame.entries[0].type != OutageNoted.type:
            return frame.table, frame.entries[0].time
    if last is None:
        return None, moment
    return past_states.after_round(conn, table_id, last.number), datetime.fromisoformat(last.at)


def _opened(conn: Connection, table_id: str, moment: datetime) -> datetime:
    """When the table last opened, which is when a drop box went on that was not swapped for another."""
    of_the_table = select(BOXES).filter_by(table_id=table_id, fund="collection")
    removals = of_the_table.with_only_columns(BOXES.c.removed_by).where(BOXES.c.removed_by.is_not(None))
    openings = of_the_table.where(BOXES.c.at <= stamp(moment), BOXES.c.seq.not_in(removals.correlate(None)))
    at = conn.scalar(openings.with_only_columns(func.max(BOXES.c.at)))
    return datetime.fromisoformat(at) if at else moment


def _paper_rounds(conn: Connection, table_id: str, since: datetime, until: datetime) -> list[queries.RoundSummary]:
    """Those that were dealt between two times, in order. Sheets that have one time go by their numbers."""
    dealt = sheets.ENTERED.filter_by(table_id=table_id).where(ROUNDS.c.played_at.between(stamp(since), stamp(until)))
    return queries.summaries(conn, dealt.order_by(ROUNDS.c.played_at, ROUNDS.c.number))


def _dealt(paper: queries.RoundSummary) -> datetime:
    assert paper.played_at
    return datetime.fromisoformat(paper.played_at)


def _seating(
    conn: Connection,
    table_id: str,
    moment: datetime,
    earlier: list[queries.RoundSummary],
    out_of_order: list[queries.RoundSummary],
    is_lost: bool,
) -> Seating:
    """Go through the earlier sheets, looking at the tablet before each and after the last."""
    seating = Seating(cache(lambda patron: patrons.get(conn, patron).person))
    times = [*map(_dealt, earlier), moment]
    # A backup's seats are too old to go by.
    tablet = {} if is_lost else _seats_as_logged(conn, table_id, times)
    for time, time_before, paper in zip(times, [times[0], *times], [*earlier, None], strict=False):
        if time in tablet:
            seats, as_of = tablet[time]
            seating.tablet_shows(seats, was_used=as_of > time_before)
        if paper:
            seating.sheet_shows(paper.number - PAPER, *_players(conn, paper))
    for paper in out_of_order:
        seated, owners = _players(conn, paper)
        seating.sheet_may_show(paper.number - PAPER, owners | seated)
    return seating


def _seats_as_logged(
    conn: Connection, table_id: str, times: list[datetime]
) -> dict[datetime, tuple[dict[int, int], datetime]]:
    """For each time, the tablet's seats and the time of its last command. One reading serves a whole outage."""
    found = {}
    table, as_of = _as_logged(conn, table_id, times[-1])
    for time in reversed(times):
        if time < as_of:
            table, as_of = _as_logged(conn, table_id, time)
        found[time] = (dict(table.seats) if table else {}, as_of)
    return found


def _players(conn: Connection, paper: queries.RoundSummary) -> tuple[dict[int, int], dict[int, int]]:
    played = log.entry_at(conn, paper.seq).event
    if not isinstance(played, RoundSettled):  # a poker tally names nobody
        return {}, {}
    return players_on(played, corrections.figures_at(conn, paper.latest))
