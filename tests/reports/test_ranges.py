"""A row of a report is the same, whatever days, shift, table or dealer it is asked for under."""

from collections import Counter
from datetime import date, datetime, timedelta
from itertools import combinations
from random import Random

import pytest

from dealerassist.demo import sample
from dealerassist.reports.definitions import rotation
from dealerassist.reports.definitions.exception_kinds import RANKS
from dealerassist.reports.exports import REPORTS
from dealerassist.reports.patterns import patterns
from dealerassist.reports.report import ReportSource, Scope
from dealerassist.room.corrections.figures import Changes
from dealerassist.service import patrons, queries
from dealerassist.store import log
from dealerassist.store.projections import room_settings, today
from tests.support.room import SIGNATURE, TABLE, Dealer

FIRST_DAY = date(2025, 3, 7)
# `access` is of now, whatever days are asked for, and `win` sums the rows of `win-by-box` over them.
BY_DAY = [name for name in REPORTS if name not in ("access", "win")]


def rows(office, name, first, last, size=None, **filters):
    with office.room.database.snapshot() as conn:
        scope = Scope(first, last, patrons=(2,) if name == "patron" else (), **filters)
        source = ReportSource(conn, room_settings(conn), scope, queries.names(conn), size or log.head(conn).size, None)
        return [*map(tuple, REPORTS[name].rows(source))]


def column(name, heading):
    return [each.name for each in REPORTS[name].columns].index(heading)


def offer_at_the_end_of_the_day(office):
    office.room.clock.now = datetime.fromisoformat("2025-03-08T05:59:00-08:00")
    dealer = office.room.dealer()
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=seat)
    dealer.do("accept-bank", seat=2)
    return dealer


@pytest.mark.parametrize("later", [timedelta(minutes=1), timedelta(days=3)], ids=["at six", "days later"])
@pytest.mark.parametrize("fate", ["undone", "misdeal"])
def test_an_offer_shows_what_another_dealer_did_to_it_on_a_later_day(office, fate, later):
    offer_at_the_end_of_the_day(office)
    office.room.clock.now += later
    relief = office.room.dealer("102")
    if fate == "undone":
        relief.do("undo")
    else:
        relief.do("stake", amount=10_000)
        relief.do("wager", seat=1, amount=2500)
        relief.do("no-more-bets")
        relief.do("misdeal", reason="other", note="A tile fell", supervisor=SIGNATURE)
    for filters in ({}, {"last": "2025-03-31"}, {"shift": "Graveyard"}, {"dealer": "101"}, {"table": TABLE}):
        found = office.rows("rotation", "Answer", "Note", first=str(FIRST_DAY), **filters)
        assert [row for row in found if row[0] != "passed over"] == [("declined", fate), ("accepted", fate)], filters


def test_an_undo_after_the_point_that_a_report_is_taken_from_is_not_in_it(lite_office):
    dealer = offer_at_the_end_of_the_day(lite_office)
    size = len(lite_office.room.entries())
    dealer.do("undo")
    taken = rows(lite_office, "rotation", FIRST_DAY, FIRST_DAY, size)
    assert [row[column("rotation", "Note")] for row in taken if "accepted" in row] == [""]


def next_tap(table, luck):
    """A likely next command at a table of three. Now and then it is an undo or a misdeal."""
    round = table.round
    if round.banker and luck.random() < 0.12:
        return "undo", {"supervisor": SIGNATURE}
    if not round.banker:
        return "accept-bank", {"seat": luck.randint(1, 3)}
    if not round.banks:
        return "stake", {"amount": 10_000}
    if not round.wagers:
        return "wager", {"seat": round.banker.seat % 3 + 1, "amount": 5000}
    if not round.bets_closed:
        return "no-more-bets", {}
    if luck.random() < 0.08:
        return "misdeal", {"reason": "other", "note": "A tile fell", "supervisor": SIGNATURE}
    if not round.dice:
        return "dice", {"total": luck.randint(3, 18)}
    if not round.results:
        return "read", {"seat": round.wagers[0].seat, "hand": luck.choice(["win", "lose"])}
    return "close", {}


def play_across_days(office, luck):
    """Days, shifts and dealers change in the middle of rounds, and boxes and corrections come days late."""
    room = office.room
    dealers = [room.dealer("101"), room.dealer("102", "1")]
    for number, dealer in enumerate(dealers):
        third_party = patrons.add(
            room.service, None, name="Sample", card=f"90{number}", company="Sample", badge=f"T{number}"
        )
        for seat, patron in enumerate((third_party.id, 3 * number + 2, 3 * number + 3), 1):
            dealer.do("sit", seat=seat, patron=patron)
    for step in range(400):
        if step % 45 == 44:
            room.clock.advance(hours=luck.choice([7, 13, 19]))
        if step % 70 == 69:
            dealers = [Dealer(room, a.actor, b.id) for a, b in zip(reversed(dealers), dealers, strict=True)]
            for dealer in dealers:
                dealer.do("take")
        dealer = luck.choice(dealers)
        if step % 30 == 0:
            dealer.do("buy-in", seat=1, amount=10_000)
        name, body = next_tap(dealer.table, luck)
        closed = "error" not in dealer.send(name, **body) and name == "close"
        if closed and luck.random() < 0.3:
            office.floor("swap-box", dealer.id, box=f"B{step}", tray=500_000)
            office.floor("change-jackpot-box", dealer.id, box=f"J{step}")
    settled = [entry for entry in room.entries("round.settled") if entry.table == TABLE]
    office.correct(settled[0].round, Changes(hands={settled[0].data["wagers"][0]["seat"]: "push"}))
    office.correct(settled[1].round, None, return_collection=True)
    with room.database.read() as conn:
        return [FIRST_DAY + timedelta(n) for n in range((today(conn).date - FIRST_DAY).days + 1)]


def counts_of_patterns(office, first, last):
    with office.room.database.read() as conn:
        found = patterns(conn, first, last)
    counts = Counter({table.table: table.hands for table in found.tables})
    counts.update({(table.table, each.banker): each.hands for table in found.tables for each in table.bankers})
    for rates in (found.room, *found.dealers):
        counts.update({(rates.dealer, name): n for name, n in {"rounds": rates.rounds, **rates.counts}.items()})
    return +counts


@pytest.mark.parametrize("seed", [1, 2])
def test_a_report_is_its_days_put_together_and_a_filter_only_leaves_rows_out(office, seed, monkeypatch):
    monkeypatch.setattr(rotation, "MAX_OFFERS_A_BATCH", 7)
    days = play_across_days(office, Random(seed))
    dealers = [{"dealer": office.room.record(person.badge).id} for person in sample.STAFF[:2]]
    shifts = [{"shift": shift} for shift in ("Day", "Swing", "Graveyard")]
    for name in BY_DAY:
        whole = rows(office, name, days[0], days[-1])
        assert len({row[0] for row in whole}) > 1, f"The play gave {name} too little to compare."
        for filters in ({}, *shifts, *dealers, {"tables": (TABLE,)}):
            singly = [rows(office, name, day, day, **filters) for day in days]
            for first, last in combinations(range(len(days)), 2) if not filters else [(0, len(days) - 1)]:
                together = [row for of_day in singly[first : last + 1] for row in of_day]
                if name == "exceptions":
                    together.sort(key=lambda row: RANKS.index(row[column(name, "Rank")]))
                assert rows(office, name, days[first], days[last], **filters) == together, (name, filters)
            # These rows add up several dealers' rounds, and a session's several shifts' too.
            added_up = {"collections": ["dealer"], "third-parties": ["dealer"], "sessions": ["dealer", "shift"]}
            if not filters.keys() & added_up.get(name, ()):
                assert {row for of_day in singly for row in of_day} <= set(whole), (name, filters)
        by_shift = [row for shift in shifts for row in rows(office, name, days[0], days[-1], **shift)]
        if name == "sessions":
            for place in (column(name, each) for each in ("Minutes", "Hands", "Wagered", "Fees")):
                assert sum(row[place] or 0 for row in by_shift) == sum(row[place] or 0 for row in whole)
        else:
            assert Counter(by_shift) == Counter(whole), name

    by_day = [counts_of_patterns(office, day, day) for day in days]
    assert counts_of_patterns(office, days[0], days[-1]) == sum(by_day, Counter())
