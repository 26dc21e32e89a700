"""The sessions report, for ratings: each patron's time and play at each table."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Any

from sqlalchemy import bindparam, select

from dealerassist.audit.entry import read_entry
from dealerassist.reports.definitions.people import Money, collections_only, everyones_money
from dealerassist.reports.definitions.rounds import with_lines
from dealerassist.reports.definitions.sittings import Sitting, sittings_of, start_of
from dealerassist.reports.report import DAY_COLUMN, TABLE, Column, Report, ReportSource, Row
from dealerassist.room.days import Day
from dealerassist.service.corrections import figures_in
from dealerassist.service.patrons import PATRONS
from dealerassist.store import log
from dealerassist.store.projections import ROUNDS
from dealerassist.store.table_state import floor_order

_Span = tuple[datetime, datetime]
_SAME_AS = select(PATRONS.c.same_as).filter_by(id=bindparam("id"))
_MAX_PEOPLE_REMEMBERED = 10_000


@dataclass(slots=True)
class _Session:
    sitting: Sitting | None  # none for play without a seat
    rounds: int = 0  # that bear on it in any way, void ones too
    hands: int = 0
    banked: int = 0
    unrecorded: int = 0
    wagers: int = 0  # how many of the hands have a known wager
    wagered: int = 0
    on_bonus_bets: int = 0
    fees: int | None = None
    net: int | None = None

    def add(self, parts: list[Money], is_void: bool) -> None:
        """One round, with each of this person's parts in it."""
        self.rounds += 1
        self.fees = (self.fees or 0) + sum(each.fees for each in parts)
        played = [each for each in parts if each.result != "dealt out"]
        if is_void or not played:
            return
        self.hands += 1
        self.banked += any(each.kind == "bank" for each in played)
        if any(each.net is None for each in played):
            self.unrecorded += 1
            return
        self.net = (self.net or 0) + sum(each.net or 0 for each in played)
        if wagers := [each.amount or 0 for each in played if each.kind != "bank"]:
            self.wagers += 1
            self.wagered += sum(wagers)
            self.on_bonus_bets += sum(each.amount or 0 for each in played if each.kind == "bonus")

    def may_have_played(self) -> None:
        """They were seated for a round whose wagers were not entered."""
        self.rounds += 1
        self.unrecorded += 1

    def figures(self) -> tuple[int | None, ...]:
        """From Hands to Bonus bets."""
        nothing = None if self.unrecorded else 0  # as much as can be said of a figure that no round has added to
        known_result = nothing if self.net is None else self.net
        return (
            self.hands or nothing,
            self.banked,
            self.unrecorded,
            self.wagered or nothing,
            (2 * self.wagered + self.wagers) // (2 * self.wagers) if self.wagers else None,
            nothing if self.fees is None else self.fees,
            None if self.unrecorded else known_result,
            known_result,
            self.on_bonus_bets or nothing,
        )


class _DaysSessions:
    def __init__(self, source: ReportSource, sittings: list[Sitting], person_of: Callable[[int], int]) -> None:
        self._source, self._person_of = source, person_of
        self.by_table: dict[str, dict[int, list[_Session]]] = defaultdict(lambda: defaultdict(list))  # and by person
        for each in sittings:
            self.by_table[each.table][each.person].append(_Session(each))

    def add(self, round: Any) -> None:
        """`round` is its row in the derived table, with its latest entry's line."""
        conn, at_table = self._source.conn, self.by_table[round.table_id]
        figures = figures_in(conn, read_entry(round.line))
        by_person = defaultdict(list)
        for each in everyones_money(conn, round, figures):
            if each.patron:
                by_person[self._person_of(each.patron)].append(each)
        is_void = figures.kind == "void"
        for person, parts in by_person.items():
            sessions = at_table[person]
            (_seated_for(round, sessions) or _without_a_seat(sessions)).add(parts, is_void)
        if round.kind == "banked" and not is_void and collections_only(conn, round, figures):
            for person in at_table.keys() - by_person.keys():
                session = _seated_for(round, at_table[person])
                if session and session.sitting and session.sitting.last_round != round.number:
                    session.may_have_played()


def _seated_for(round: Any, sessions: list[_Session]) -> _Session | None:
    """Whoever leaves in the middle of a hand has still played it."""
    dealt_on_paper = round.played_at and datetime.fromisoformat(round.played_at)
    for session in reversed(sessions):
        if not (sitting := session.sitting):
            continue
        if dealt_on_paper:
            if sitting.sat and sitting.sat <= dealt_on_paper <= (sitting.left or dealt_on_paper):
                return session
        elif sitting.first_round <= round.number <= (sitting.last_round or round.number):
            return session
    return None


def _without_a_seat(sessions: list[_Session]) -> _Session:
    """It comes after the person's sittings."""
    if not sessions or sessions[-1].sitting:
        sessions.append(_Session(None))
    return sessions[-1]


def _spans_covered(source: ReportSource, day: Day, now: datetime) -> list[_Span]:
    """The parts of the day that have passed, and that are of the scope's shift."""
    edges = sorted({start_of(source, day), *(starts for _, starts in day.shifts), day.ends})
    wanted = [span for span in pairwise(edges) if source.scope.shift in (None, day.shift_at(span[0]))]
    return [(start, min(end, now)) for start, end in wanted]


def _time_seated(sitting: Sitting, spans: list[_Span]) -> timedelta | None:
    if sitting.sat is None:
        return None
    overlaps = (min(sitting.left or end, end) - max(sitting.sat, start) for start, end in spans)
    return sum((each for each in overlaps if each > timedelta()), timedelta())


def _of_one_day(
    source: ReportSource, day: Day, first: int, stop: int, person_of: Callable[[int], int], now: datetime
) -> Iterator[Row]:
    scope, spans = source.scope, _spans_covered(source, day, now)
    found = _DaysSessions(source, sittings_of(source, day, first, stop, person_of), person_of)
    for round in with_lines(replace(source, scope=replace(scope, first=day.date, last=day.date)), ROUNDS.c.latest):
        found.add(round)
    for table in sorted(found.by_table, key=floor_order):
        for person, sessions in found.by_table[table].items():
            for session in sessions if not scope.patrons or person in scope.patrons else ():
                sitting = session.sitting
                time = _time_seated(sitting, spans) if sitting and not scope.dealer else None
                if session.rounds or time:
                    yield (
                        day.date,
                        table,
                        person,
                        source.patron(person),
                        sitting and sitting.sat and sitting.sat.astimezone(source.room.zone),
                        sitting and sitting.left and sitting.left.astimezone(source.room.zone),
                        None if time is None else (time + timedelta(seconds=30)) // timedelta(minutes=1),
                        *session.figures(),
                    )


def _sessions(source: ReportSource) -> Iterator[Row]:
    @lru_cache(maxsize=_MAX_PEOPLE_REMEMBERED)
    def person_of(patron: int) -> int:
        return source.conn.scalar(_SAME_AS, {"id": patron}) or patron

    now = log.latest(source.conn, 1, before=source.size)[0].time
    for day, first, stop in source.days:
        yield from _of_one_day(source, day, first, stop, person_of, now)


SESSIONS = Report(
    "Sessions",
    "Each patron's time and play at each table, for ratings.",
    (
        DAY_COLUMN,
        TABLE,
        Column("Patron id", "number", "For a guest who has been linked to a card, its holder's.", width=9),
        Column("Patron", "text", "Their name today.", width=18),
        Column("Sat", "time", "When they sat, or when the day began. Empty for play without a seat.", width=22),
        Column("Left", "time", "Empty if they were still seated as the day ended, or are now.", width=22),
        Column("Minutes", "number", "In a seat, to the nearest. Empty in one dealer's report.", totalled=True, width=8),
        Column("Hands", "number", "The rounds that they had money in, but not void ones.", totalled=True, width=7),
        Column("Banked", "number", "Those of the hands in which they had money in a bank.", totalled=True, width=7),
        Column(
            "Not entered",
            "number",
            "The rounds that they played or sat through, for which no wagers or result were entered.",
            totalled=True,
            width=8,
        ),
        Column("Wagered", "money", "Their entered wagers, or what they put in pots. No bank's stake.", totalled=True),
        Column("Average wager", "money", "Wagered, for each hand that added to it."),
        Column("Fees", "money", "What the log has them paying. One from a pot is nobody's.", totalled=True),
        Column("Result", "money", "What they won, apart from Fees. Empty if any round was not entered."),
        Column("Known result", "money", "The same, for the rounds that were entered.", totalled=True),
        Column("Bonus bets", "money", "The part of Wagered that was on them.", totalled=True),
    ),
    _sessions,
)
