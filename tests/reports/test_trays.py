from datetime import timedelta

import pytest

from dealerassist.demo import sample
from dealerassist.room.corrections.figures import Changes
from dealerassist.service import difference_resolutions, paper_rounds, rooms, verifying
from dealerassist.service.auth.signatures import Signature
from dealerassist.table.wagers import Part, Wager
from tests.support.felt import rules
from tests.support.room import SIGNATURE, TABLE, Dealer

FIGURES = ("Occasion", "Expected", "Counted", "Over")


def refusal(office, name, table=TABLE, **body):
    return Dealer(office.room, office.room.token("202").actor, table).send(name, supervisor=SIGNATURE, **body)["error"]


def variances(office):
    return [words for (words,) in office.rows("exceptions", "What happened", kind="tray variance")]


def assert_verifies(room):
    assert verifying.verify(room.service).replayer.unchecked == []


def house_table(office, **options):
    office.room.move_out_of_california()
    rooms.add_table(office.service, None, "H", rules(house=True, **options))
    office.floor("open-table", "H", box="H-A", tray=500_000)
    dealer = office.room.dealer(table="H")
    dealer.do("sit", seat=2, patron=2)
    return dealer


def deal(dealer, outcome, amount=4000):
    dealer.do("wager", seat=2, amount=amount)
    dealer.do("no-more-bets")
    dealer.do("dice", total=9)
    dealer.do("read", seat=2, hand=outcome)


def test_a_tray_that_closes_short_with_nothing_dealt_is_an_exception(office):
    office.floor("close-table", tray=400_000)
    assert office.rows("trays", *FIGURES, table=TABLE) == [
        ("opening", None, 500_000, None),
        ("closing", 500_000, 400_000, -100_000),
    ]
    (said,) = variances(office)
    assert "The tray counts $4,000, which is $1,000 short of the $5,000 expected." in said


def test_a_table_opens_with_what_it_closed_with(lite_office):
    lite_office.floor("close-table", tray=500_000)
    lite_office.floor("open-table", box="B", tray=502_500)
    assert lite_office.rows("trays", *FIGURES, table=TABLE)[-1] == ("opening", 500_000, 502_500, 2500)


def test_fills_and_credits_are_expected_and_each_count_starts_afresh(office):
    office.floor("fill-or-credit", kind="fill", amount=100_000, tray=600_000, slip="F-1")
    office.floor("fill-or-credit", kind="credit", amount=30_000, tray=569_500, slip="C-1")
    office.floor("swap-box", box="B", tray=569_500)
    assert office.rows("trays", "Slip", "Fill", "Credit", *FIGURES, table=TABLE)[1:] == [
        ("F-1", 100_000, None, "fill", 600_000, 600_000, 0),
        ("C-1", None, 30_000, "credit", 570_000, 569_500, -500),
        ("", None, None, "box swap", 569_500, 569_500, 0),
    ]
    assert len(variances(office)) == 1


def test_a_players_bank_never_touches_the_tray(lite_office):
    lite_office.room.dealer().short_bank_round()
    lite_office.floor("count-tray", tray=500_000)
    assert variances(lite_office) == []


def test_the_houses_bank_and_its_commission_are_in_the_tray(office):
    dealer = house_table(office, commission_bp=500)
    deal(dealer, "win")
    office.floor("count-tray", "H", tray=496_200)  # in the middle of the round
    dealer.do("close")
    deal(dealer, "lose", 10_000)
    dealer.do("close")
    office.floor("close-table", "H", tray=506_200)
    assert office.rows("trays", "Play", "Over", table="H")[1:] == [(-3800, 0), (10_000, 0)]


def test_chips_count_only_once_the_dealer_confirms_that_they_are_put_right(lite_office):
    dealer = house_table(lite_office)
    deal(dealer, "win")
    dealer.do("read", seat=2, hand="lose")
    lite_office.floor("count-tray", "H", tray=496_000)
    dealer.do("chips-moved")
    lite_office.floor("count-tray", "H", tray=504_000)
    assert lite_office.rows("trays", "Play", "Over", table="H")[1:] == [(-4000, 0), (8000, 0)]


def test_a_fee_that_is_given_back_comes_from_the_tray(lite_office):
    dealer = lite_office.room.dealer().to_the_dice()
    lite_office.floor("waive", seat=2, reason=sample.WAIVERS[0])
    dealer.do("chips-moved")
    assert lite_office.client().get(f"/api/v1/tables/{TABLE}/tray").json["should_hold"] == 499_900
    lite_office.floor("count-tray", tray=499_900)
    assert lite_office.rows("trays", "Refunds", "Over", table=TABLE)[-1] == (-100, 0)


@pytest.mark.parametrize(
    ("resolutions", "gained"),
    [
        ([("seat 3", "recovered")], 2500),
        ([("seat 3", "written-off")], 0),
        ([("seat 3", "paid-by-house")], 0),
        ([("seat 3", "recovered"), ("seat 3", "open")], 0),
        ([("bank 1", "paid-by-house")], -3500),
        ([("seat 3", "recovered"), ("seat 2", "recovered"), ("bank 1", "recovered")], 0),
    ],
)
def test_the_tray_takes_the_other_side_of_what_is_settled_in_chips(lite_office, resolutions, gained):
    """Seat 3 was paid $25 on a push, so the bank reached only $15 of the $25 that seat 2 lost."""
    room = lite_office.room
    room.dealer().short_bank_round()
    lite_office.correct(1, Changes(hands={3: "push"}))
    correction = room.entries("round.corrected")[0].seq
    for who, resolution in resolutions:
        difference_resolutions.resolve(room.service, room.token("201").actor, correction, who, resolution, "")
    lite_office.floor("count-tray", tray=500_000 + gained)
    assert lite_office.rows("trays", "Corrections", "Over", table=TABLE)[-1] == (gained, 0)
    assert_verifies(room)


def test_a_paper_round_belongs_to_the_count_that_first_had_its_chips(lite_office):
    office, clock = lite_office, lite_office.room.clock
    house_table(office)

    def enter(minutes_ago, amount):
        floor, second = office.room.token("201").actor, Signature(office.room.record("202").id, supervises=True)
        sheet = paper_rounds.issue_sheets(office.service, floor, "H", 1).first
        wagers = (Wager(2, 1, (Part(2, amount),)),)
        paper = paper_rounds.Paper(clock() - timedelta(minutes=minutes_ago), "102", 1, 9, {2: "lose"}, wagers, ())
        paper_rounds.enter_late(office.service, floor, second, sheet, paper)

    clock.advance(minutes=30)
    office.floor("count-tray", "H", tray=503_000)
    clock.advance(minutes=30)
    enter(minutes_ago=40, amount=3000)
    enter(minutes_ago=10, amount=2000)
    office.floor("count-tray", "H", tray=505_000)
    assert office.rows("trays", "Play", "Over", "Earlier paper", table="H")[1:] == [(0, 3000, 0), (2000, 0, 3000)]
    assert_verifies(office.room)


def test_nothing_is_expected_of_a_tray_that_banked_with_no_payouts_entered(lite_office):
    house_table(lite_office, records="collections").do("collect", action=4000)
    credit = {"kind": "credit", "amount": 500_100, "tray": 1000}
    assert refusal(lite_office, "fill-or-credit", "H", **credit)["code"] == "more-than-the-tray"
    lite_office.floor("fill-or-credit", "H", kind="credit", amount=500_000, tray=1000)
    lite_office.floor("count-tray", "H", tray=1000)
    assert lite_office.rows("trays", "Play", "Expected", "Over", table="H")[1:] == [(None, None, None), (0, 1000, 0)]


def test_a_credit_cannot_be_more_than_the_tray(office):
    refused = refusal(office, "fill-or-credit", kind="credit", amount=500_100, tray=0)
    assert refused["code"] == "more-than-the-tray"
    assert "$5,001 is more than the $5,000" in refused["detail"]
    office.floor("count-tray", tray=500_100)
    office.floor("fill-or-credit", kind="credit", amount=500_100, tray=0)


def test_a_slip_is_used_once_a_year_in_the_whole_room(office):
    fill = {"kind": "fill", "amount": 1000, "tray": 501_000}
    office.floor("fill-or-credit", "1", slip="F-0017", **fill)
    refused = refusal(office, "fill-or-credit", slip=" f 17", **fill)
    assert refused == {
        "code": "already-exists",
        "detail": "Slip f 17 was used at table 1 on 2025-03-07. Check its number, or correct that fill or credit.",
        "field": "slip",
    }
    office.floor("fill-or-credit", **fill)
    office.floor("fill-or-credit", **fill)
    office.room.clock.advance(days=365)
    office.floor("count-tray", tray=501_000)
    office.floor("fill-or-credit", slip="F-17", **fill)


def test_a_box_is_on_one_table_at_a_time(office):
    assert "Box 1-A is on table 1." in refusal(office, "swap-box", box="1-a", tray=500_000)["detail"]
    assert refusal(office, "change-jackpot-box", box="1-A")["code"] == "already-exists"
    office.floor("change-jackpot-box", box="J1")
    assert refusal(office, "swap-box", box="J1", tray=500_000)["code"] == "already-exists"
    office.floor("close-table", tray=500_000)
    assert refusal(office, "open-table", box="1-A", tray=500_000)["code"] == "already-exists"
    office.floor("swap-box", "1", box="J1", tray=500_000)
    office.floor("open-table", box="1-A", tray=500_000)


def test_the_floor_is_shown_what_to_expect_and_what_was_found(lite_office):
    floor, desk = lite_office.client("202"), f"/floor/tables/{TABLE}/desk"
    assert "The tray should hold <b>$5,000</b>" in floor.get(desk).text
    boxes = {"tray": "4,990", "second_badge": "201", "second_pin": "3333", "seen": floor.seen(desk, "count-tray")}
    said = floor.send_form(f"/do/tables/{TABLE}/count-tray", **boxes).json["message"]
    assert said == "That is recorded for table 9. The tray counts $4,990, which is $10 short of the $5,000 expected."
    assert lite_office.rows("exceptions", "Kind", "Round", dealer="201", kind="high") == [("tray variance", None)]


def test_a_fill_from_a_page_that_is_older_than_the_last_count_is_refused(lite_office):
    floor = lite_office.client("202")
    seen = floor.seen(f"/floor/tables/{TABLE}/desk", "/fill-or-credit")
    boxes = {
        "kind": "fill",
        "amount": "500",
        "tray": "5,500",
        "second_badge": "201",
        "second_pin": "3333",
        "seen": seen,
    }
    first, second = (floor.send_form(f"/do/tables/{TABLE}/fill-or-credit", **boxes) for _ in range(2))
    assert (first.status_code, second.json["code"]) == (200, "stale-edit")


def test_a_mistyped_fill_is_corrected_so_that_the_totals_come_right_and_the_first_figure_stays(office):
    office.floor("fill-or-credit", kind="fill", amount=500_000, tray=550_000, slip="F9")
    entry = office.room.entries("chips.moved")[0].seq
    right = {"entry": entry, "kind": "fill", "amount": 50_000, "slip": "F9", "reason": "Mistyped"}
    assert refusal(office, "correct-fill-or-credit", "1", **right)["code"] == "not-found"
    office.floor("correct-fill-or-credit", **right)
    assert refusal(office, "correct-fill-or-credit", **right)["code"] == "no-change"
    office.floor("count-tray", tray=550_000)
    assert office.rows("trays", "Occasion", "Fill", "Over", table=TABLE)[1:] == [
        ("fill", 500_000, -450_000),
        (f"corrects entry {entry}", -450_000, 450_000),
        ("count", None, 0),
    ]
    assert office.rows("exceptions", "Kind", kind="high") == [("tray variance",), ("correction",)]


def test_a_fill_that_was_never_made_frees_its_slip_even_at_a_closed_table(lite_office):
    lite_office.floor("fill-or-credit", kind="fill", amount=1000, tray=500_000, slip="F9")
    lite_office.floor("close-table", tray=500_000)
    floor, entry = lite_office.client("202"), lite_office.room.entries("chips.moved")[0].seq
    seen = floor.seen(f"/floor/tables/{TABLE}/desk", "correct-fill-or-credit")
    boxes = {"entry": entry, "kind": "fill", "amount": "0", "slip": "F9", "reason": "Wrong table", "seen": seen}
    answer = floor.send_form(
        f"/do/tables/{TABLE}/correct-fill-or-credit", second_badge="201", second_pin="3333", **boxes
    )
    assert answer.json["message"] == "That is recorded for table 9. It changes that count's variance by +$10."
    again = boxes | {"amount": "10", "second_badge": "201", "second_pin": "3333"}
    assert floor.send_form(f"/do/tables/{TABLE}/correct-fill-or-credit", **again).json["code"] == "stale-edit"
    lite_office.floor("fill-or-credit", "1", kind="fill", amount=1000, tray=501_000, slip="F9")
    assert_verifies(lite_office.room)


def test_a_variance_is_in_the_reports_of_the_dealer_who_held_the_table(lite_office):
    lite_office.room.dealer("102")
    lite_office.floor("close-table", tray=400_000)
    assert lite_office.rows("trays", "Dealer", "Over", dealer="102") == [("Sample Dealer B", -100_000)]
    assert lite_office.rows("exceptions", "Kind", dealer="102") == [("tray variance",)]
    assert lite_office.rows("trays", "Over", dealer="101") == []
