"""The floor at a live table."""

from datetime import UTC, date, datetime

import pytest

from dealerassist.common.json_forms import write_json
from dealerassist.room.days import day_at
from dealerassist.room.settings import RoomSettings
from dealerassist.table.commands import Facts
from tests.support.felt import SUPERVISOR, Felt


def test_a_closed_table_deals_nothing_and_opens_with_two_signatures():
    felt = Felt(1, 2).hand(1).do("close-table", tray=500_000, signed=True)
    assert (felt.prompt.step, felt.table.play.seats) == ("closed", {})
    assert "is closed" in felt.refusal("sit", seat=1, patron=1).detail
    assert felt.refusal("open-table", box="b 7", tray=0).code == "needs-supervisor"
    opened = felt.do("open-table", box=" b  7", tray=490_000, signed=True).events[0]
    assert (opened.box, opened.signatures) == ("B 7", (1, SUPERVISOR))


def test_a_fee_belongs_to_the_box_that_was_on_when_it_was_dropped():
    felt = Felt(1, 2).bet(1).deal()
    first = felt.table.box.placed
    assert "is open" in felt.refusal("close-table", tray=0, signed=True).detail
    felt.do("swap-box", box="B", tray=0, signed=True).do("read", seat=2, hand="win")
    assert felt.do("close").events[0].box == first
    assert felt.hand(1).events[0].box == felt.table.box.placed != first


def test_a_hold_freezes_the_round_for_all_but_the_floor_until_it_is_decided():
    felt = Felt(1, 2).bet(1).deal().do("hold", complaint="Misread", seat=2)
    assert felt.prompt.step == "held"
    assert felt.refusal("read", seat=2, hand="lose").code == "on-hold"
    assert felt.refusal("decide", decision="Mine").code == "needs-supervisor"
    felt.do("read", seat=2, hand="win", signed=True).do("decide", decision="It wins", signed=True)
    assert felt.told == ["On the complaint “Misread”, staff member 2 decides: It wins"]
    assert write_json(felt.do("close").events[0].ruling)["banks"] == [{"net": -2500}]


def test_a_waiver_needs_a_published_reason_and_a_supervisor():
    felt = Felt(1, 2, 3).bet(1)
    assert "They are: Birthday" in felt.refusal("waive", seat=2, reason="A friend", signed=True).detail
    assert felt.refusal("waive", seat=2, reason="Birthday").code == "needs-supervisor"
    felt.do("waive", seat=2, reason="Birthday", signed=True).do("waive", reason="Birthday", signed=True)
    assert felt.refusal("undo").code == "needs-supervisor"
    settled = felt.finish().events[0]
    assert (settled.collection, [each.fee for each in settled.forgone]) == (100, [100, 200])


def test_a_forfeited_wager_loses_as_far_as_the_bank_covers_it():
    felt = (
        Felt(1, 2).bet(1, stake=1500).do("wager", seat=2, spot=2, amount=1000).deal().do("forfeit", seat=2, signed=True)
    )
    assert felt.do("read", seat=2, hand="win").prompt.line == "Seat 2: TAKE $15 (partial) · back NO ACTION"


@pytest.mark.parametrize(
    ("ruling", "line"),
    [
        ({"call": "foul"}, "TAKE $25"),
        ({"call": "dead"}, "NO ACTION"),
        ({"call": "illegal-draw", "outcome": "push"}, "PUSH"),
    ],
)
def test_the_floors_ruling_settles_a_hand_in_its_turn(ruling, line):
    felt = Felt(1, 2, 3).bet(1).deal().do("rule-hand", seat=2, signed=True, **ruling).do("read", seat=3, hand="win")
    assert "floor has ruled" in felt.refusal("read", seat=2, hand="win").detail
    assert felt.do("read", seat=2, hand="ruled").prompt.line == f"Seat 2: {line}"
    assert write_json(felt.do("close").events[0].ruling)["flags"] == [{"flag": f"ruled-{ruling['call']}", "seat": 2}]


def test_a_barred_patron_can_neither_bet_nor_bank():
    felt = Felt(1, 2, 3).hand(1).bet(1)
    felt.facts = {103: Facts(barred=True)}
    assert felt.refusal("no-more-bets").code == "barred"
    assert felt.refusal("stake", bank=2, amount=1000, patron=103).code == "barred"
    felt.do("wager", seat=3, amount=0).finish()
    assert "barred" in felt.refusal("accept-bank", seat=3).detail


def test_a_signature_answers_the_dealers_call():
    felt = Felt(1, 2).bet(1).deal().do("call-floor", approval=True, note="$50 for seat 2")
    assert felt.do("read", seat=2, hand="win").table.call.approval
    assert felt.do("wager", seat=2, amount=5000, signed=True).table.call is None


ROOM = RoomSettings("Test room", "America/Los_Angeles", "california")


@pytest.mark.parametrize(
    ("utc", "day", "shift", "hours"),
    [
        ("2026-07-01T06:59", "2026-06-30", "Graveyard", 24),  # a minute to midnight
        ("2026-07-01T07:01", "2026-06-30", "Graveyard", 24),
        ("2026-07-01T13:00", "2026-07-01", "Day", 24),
        ("2026-03-08T12:59", "2026-03-07", "Graveyard", 23),
        ("2026-11-01T13:59", "2026-10-31", "Graveyard", 25),
        ("2026-11-01T22:00", "2026-11-01", "Swing", 24),
    ],
)
def test_gaming_days_across_midnight_and_both_clock_changes(utc, day, shift, hours):
    now = datetime.fromisoformat(utc).replace(tzinfo=UTC)
    found = day_at(ROOM, now)
    assert (str(found.date), found.shift_at(now)) == (day, shift)
    assert (found.ends - found.shifts[0][1]).total_seconds() == hours * 3600


def test_a_day_that_starts_in_the_hour_that_comes_twice_starts_once():
    room = RoomSettings("Test room", "America/Los_Angeles", "california", day_starts="01:30")
    days = [day_at(room, datetime(2026, 11, 1, *at, tzinfo=UTC)).date for at in ((8, 15), (8, 45), (9, 15))]
    assert days == [date(2026, 10, 31), date(2026, 11, 1), date(2026, 11, 1)]
