from datetime import timedelta

import pytest

from dealerassist.service import table_retirement
from tests.support.house_table import OPENING_TRAY, HouseTable
from tests.support.room import SIGNATURE, TABLE, Dealer


def exceptions(office, kind):
    return [words for (words,) in office.rows("exceptions", "What happened", kind=kind)]


def refusal(table, name, **body):
    floor = Dealer(table.room, table.room.token("202").actor, table.id)
    return floor.send(name, supervisor=SIGNATURE, **body)["error"]


@pytest.fixture
def table(lite_office):
    return HouseTable(lite_office.room)


def test_a_box_with_its_buy_ins_is_not_over_and_its_tray_is_not_short(office):
    table = HouseTable(office.room)
    table.buy_in(50_000)
    table.bet(4000)
    table.buy_in(10_000)
    table.settle("lose", 4000)
    assert office.client().get("/api/v1/tables/H/tray").json["should_hold"] == OPENING_TRAY - 60_000 + 4000
    table.close()
    table.count_boxes()
    assert office.rows("drop", "Computed", "Fees", "Buy-ins", "Over", table="H") == [(60_100, 100, 60_000, 0)]
    assert office.rows("trays", "Buy-ins", "Play", "Over", table="H")[-1] == (-60_000, 4000, 0)
    assert office.rows("exceptions", "Kind", kind="high") == []
    table.assert_verifies()


@pytest.mark.parametrize("name", [TABLE, "11"])
def test_a_table_where_players_bank_or_play_poker_sells_chips_too(lite_office, name):
    dealer = lite_office.room.dealer(table=name)
    dealer.do("sit", seat=1, patron=1)
    dealer.do("buy-in", seat=1, amount=10_000)
    dealer.do("buy-in", amount=2000)
    assert not dealer.table.opened
    assert lite_office.rows("drop", "Computed", table=name) == [(12_000,)]
    assert lite_office.rows("buy-ins", "Number", "Seat", "Amount") == [(1, 1, 10_000), (2, None, 2000)]


def test_a_buy_in_outlasts_a_hold_an_undo_and_a_misdeal(lite_office, table):
    table.bet(4000)
    table.dealer.do("hold", complaint="The wager moved")
    table.buy_in(10_000)
    table.floor("decide", decision="It stands")
    table.dealer.do("undo")
    table.dealer.do("misdeal", reason="exposed")
    assert lite_office.rows("buy-ins", "Amount") == [(10_000,)]
    table.assert_verifies()


def test_a_buy_in_needs_an_open_table_a_real_seat_and_an_amount(table):
    assert "There is no seat 40" in refusal(table, "buy-in", seat=40, amount=100)["detail"]
    table.close()
    assert "is closed" in refusal(table, "buy-in", amount=100)["detail"]


def test_the_dealer_alone_takes_back_only_the_last_thing_entered(lite_office, table):
    table.dealer.do("buy-in", seat=2, amount=50_000)
    table.dealer.do("undo-buy-in", number=1)
    assert table.dealer.refused("undo-buy-in", number=1) == "out-of-order"
    number = table.buy_in(10_000)
    table.dealer.do("wager", seat=2, amount=4000)
    assert table.dealer.refused("undo-buy-in", number=number) == "out-of-order"
    assert table.dealer.refused("correct-buy-in", number=number, amount=0, reason="A slip") == "needs-supervisor"
    assert lite_office.rows("buy-ins", "Amount", "Earlier figures") == [(0, "$500"), (10_000, "")]
    assert exceptions(lite_office, "undone buy-in") == [
        "Buy-in 1, of $500, is taken back before anything else is entered."
    ]
    table.assert_verifies()


def test_a_correction_before_the_next_count_changes_what_that_count_expects(lite_office, table):
    number = table.buy_in(10_000, typed=100_000)
    table.deal("push", 4000)
    table.floor("correct-buy-in", number=number, amount=10_000, reason="One zero too many")
    table.count_tray()
    assert lite_office.rows("trays", "Occasion", "Buy-ins", "Over", table="H")[1:] == [("count", -10_000, 0)]
    (said,) = lite_office.rows("exceptions", "What happened", kind="correction", dealer="101")
    assert "on record as $1,000, was $100 (One zero too many)" in said[0]


def test_a_correction_after_the_box_has_come_off_leaves_the_old_figures_in_view(office):
    table = HouseTable(office.room)
    number = table.buy_in(10_000, typed=100_000)
    table.swap()
    table.count_boxes()
    table.floor("correct-buy-in", number=number, amount=10_000, reason="The camera")
    table.count_tray()
    assert office.rows("trays", "Occasion", "Buy-ins", "Over", table="H")[1:] == [
        ("box swap", -100_000, 90_000),
        ("corrects buy-in 1", 90_000, -90_000),
        ("count", 0, 0),
    ]
    assert office.rows("drop", "Buy-ins", "Over", table="H") == [(10_000, 0), (0, None)]
    assert office.rows("buy-ins", "Amount", "Earlier figures") == [(10_000, "$1,000")]
    assert len(exceptions(office, "box variance")) == 1
    table.assert_verifies()


def test_a_correction_names_a_buy_in_and_changes_it(table):
    number = table.buy_in(10_000)
    assert refusal(table, "correct-buy-in", number=9, amount=1, reason="No")["detail"] == "Table H has no buy-in 9."
    assert refusal(table, "correct-buy-in", number=number, amount=10_000, reason="No")["code"] == "no-change"


def test_a_retired_tables_buy_ins_can_still_be_put_right(lite_office, table):
    number, enter = table.buy_in(10_000, typed=20_000), table.sell_on_paper(4000)
    table.close()
    table.dealer.do("release")
    table_retirement.retire(lite_office.service, None, "H")
    table.floor("correct-buy-in", number=number, amount=10_000, reason="The camera")
    enter()
    assert lite_office.rows("drop", "Buy-ins", table="H") == [(14_000,)]
    table.assert_verifies()


def test_a_buy_in_from_paper_goes_into_the_box_that_was_on_at_the_time(office):
    table = HouseTable(office.room)
    first = table.sell_on_paper(10_000)
    table.swap()
    second = table.sell_on_paper(4000)
    first()
    second()
    table.count_tray()
    assert office.rows("buy-ins", "Box", "Amount", "Entered") == [("H-1", 10_000, "late"), ("H-2", 4000, "late")]
    assert office.rows("trays", "Occasion", "Over", table="H")[1:] == [
        ("box swap", -10_000),
        ("late buy-in 1", 10_000),
        ("count", 0),
    ]
    assert len(exceptions(office, "late entry")) == 2
    table.assert_verifies()


def test_a_buy_in_from_paper_can_name_a_box_that_was_swapped_during_the_outage(lite_office, table):
    clock = lite_office.room.clock
    clock.advance(minutes=30)
    table.swap()
    table.sell(10_000)
    table.floor("late-buy-in", bought_at=(clock() - timedelta(minutes=10)).isoformat(), amount=10_000, box="h-2")
    table.count_tray()
    assert lite_office.rows("drop", "Buy-ins", table="H") == [(0,), (10_000,)]
    assert lite_office.rows("trays", "Over", table="H")[1:] == [(0,), (0,)]
    table.assert_verifies()


@pytest.mark.parametrize(
    ("body", "field", "why"),
    [
        ({"bought_at": "2025-03-07T11:00"}, "bought_at", "has not come yet"),
        ({"bought_at": "2025-03-07T09:00"}, "bought_at", "no box on table H then"),
        ({"bought_at": "2025-03-07T10:05", "box": "X"}, "box", "Box X was not on table H then"),
        ({"bought_at": "2024-03-07T10:05", "box": "H-1"}, "box", "nor put on soon afterwards"),
        ({"bought_at": "2025-03-07T18:10Z"}, "bought_at", "Buy-in 1 has that time, seat and amount"),
    ],
)
def test_a_buy_in_from_paper_is_refused_if_it_cannot_be_true_or_is_entered_twice(table, body, field, why):
    table.room.clock.advance(minutes=30)
    table.floor("late-buy-in", bought_at="2025-03-07T10:10", amount=10_000)  # the room's own time
    refused = refusal(table, "late-buy-in", amount=10_000, **body)
    assert why in refused["detail"]
    assert refused["field"] == field


@pytest.mark.parametrize("report", ["drop", "win", "win-by-box", "buy-ins"])
def test_a_sign_off_does_not_cover_a_buy_in_that_is_corrected_after_it(lite_office, table, report):
    number, client = table.buy_in(10_000), lite_office.client()
    days = {"first": "2025-03-07", "last": "2025-03-07"}
    signed = client.post("/api/v1/sign-offs", {"report": report, "size": lite_office.report(report)["size"], **days})
    assert signed.status_code == 201, signed.text
    assert "Buy-in" not in client.get(f"/api/v1/reports/{report}/sign-offs").text
    table.floor("correct-buy-in", number=number, amount=0, reason="The camera")
    assert "Buy-in 1, on record as $100, was never made" in client.get(f"/api/v1/reports/{report}/sign-offs").text
