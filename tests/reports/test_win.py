import csv
from datetime import date, timedelta
from functools import partial
from random import Random

import openpyxl
import pytest

from dealerassist.reports.definitions.win import hold
from tests.reports.test_formats import pdf_text
from tests.support import packets
from tests.support.house_table import OPENING_TRAY, HouseTable
from tests.support.room import TABLE

FIRST_DAY = date(2025, 3, 7)
WINS = ("Drop", "Win by count", "Win by log", "Difference", "Hold %")
PARTS = ("Buy-ins", "Fees", "Bank", "Commission", "Corrections")


@pytest.fixture
def table(lite_office):
    return HouseTable(lite_office.room)


def by_box(office, *columns, **filters):
    return office.rows("win-by-box", *columns, **{"table": "H"} | filters)


def test_the_win_by_count_is_the_win_by_the_log_when_nothing_is_missing(office):
    table = HouseTable(office.room)
    table.buy_in(60_000)
    table.deal("lose", 10_000)
    table.transfer("fill", 100_000)
    table.deal("win", 4000)
    table.transfer("credit", 30_000)
    table.close()
    table.count_boxes()
    assert by_box(office, "Opening tray", "Fills", "Credits", "Closing tray") == [(500_000, 100_000, 30_000, 516_200)]
    assert by_box(office, *PARTS) == [(60_000, 200, 6000, 200, 0)]
    assert by_box(office, *WINS, "Log hold %", "Not known") == [(60_200, 6400, 6400, 0, 10.6, 10.6, "")]
    assert office.rows("win", "Period", "Table", "Win by count", table="H", dealer="101")[0] == (
        "2025-03-07",
        "All",
        6400,
    )
    assert office.rows("win", "Period", table="H", dealer="102") == []


def test_what_is_missing_from_the_box_or_the_tray_is_the_difference(lite_office, table):
    table.buy_in(60_000)
    table.boxes[table.box] -= 10_000
    table.tray -= 500
    table.close()
    table.count_boxes()
    assert by_box(lite_office, *WINS) == [(50_000, -10_500, 0, -10_500, -21.0)]


def test_a_table_where_players_bank_wins_its_fees(lite_office):
    lite_office.deal()
    assert by_box(lite_office, "Win by log", *PARTS, table=TABLE) == [(400, 0, 400, 0, 0, 0)]


def test_a_box_that_is_on_or_not_counted_has_only_a_win_by_the_log(lite_office, table):
    table.deal("lose", 4000)
    table.swap()
    table.deal("win", 2000)
    assert by_box(lite_office, *WINS, "Not known") == [
        (None, None, 4100, None, None, "1 box not counted"),
        (None, None, -1800, None, None, "1 box still on"),
    ]


def test_a_box_with_payouts_not_entered_has_only_a_win_by_count(lite_office):
    table = HouseTable(lite_office.room, fee=0, records="collections")
    table.buy_in(20_000)
    table.dealer.do("collect", action=4000)
    assert by_box(lite_office, "Win by log") == [(None,)]
    table.tray += 4000
    table.close()
    table.count_boxes()
    assert by_box(lite_office, *WINS, "Bank", "Commission", "Not known") == [
        (20_000, 4000, None, None, 20.0, None, None, "1 box with payouts not entered")
    ]


def test_a_sum_and_its_hold_leave_out_what_is_not_known_and_say_so(lite_office, table):
    table.buy_in(20_000)
    table.deal("lose", 4000)
    table.swap()
    table.count_boxes()
    table.buy_in(100_000)
    table.deal("lose", 10_000)
    total = lite_office.rows("win", "Boxes", *WINS, "Not known", table="H")[0]
    assert total == (2, 20_100, 4100, 14_200, 0, 20.4, "1 box still on")


def test_a_paper_round_is_won_under_the_box_that_was_on_when_it_was_dealt(lite_office, table):
    enter = table.deal_on_paper("win", 4000)
    table.swap()
    enter()
    table.close()
    table.count_boxes()
    assert by_box(lite_office, "Bank", "Commission", "Difference") == [(-4000, 200, 0), (0, 0, 0)]


def test_a_difference_that_is_settled_while_the_table_is_closed_is_in_the_next_boxs_win(lite_office, table):
    table.deal("lose", 4000)
    table.close()
    table.give_back_a_lost_wager(1, 4000)
    table.open()
    table.close()
    table.count_boxes()
    assert by_box(lite_office, "Corrections", "Win by count", "Difference") == [(0, 4100, 0), (-4000, -4000, 0)]


def test_the_win_is_summed_by_shift_table_and_day_and_for_the_month_to_date(lite_office, table):
    """It plays on 7 March, and on the last day of March, and twice on the first of April."""
    for wager, hours_later in ((1000, 24 * 24), (2000, 24), (4000, 8), (8000, 0)):
        table.deal("lose", wager)
        table.close()
        lite_office.room.clock.advance(hours=hours_later)
        if hours_later:
            table.open()

    def rows(**days):
        return lite_office.rows("win", "Period", "Table", "Shift", "Bank", table="H", **days)

    assert rows(first="2025-03-31", last="2025-04-01") == [
        ("2025-03-31 to 2025-04-01", "All", "All", 14_000),
        ("2025-03-31 to 2025-04-01", "All", "Day", 6000),
        ("2025-03-31 to 2025-04-01", "All", "Swing", 8000),
        ("2025-03-31 to 2025-04-01", "H", "All", 14_000),
        ("2025-03-31", "All", "All", 2000),
        ("2025-04-01", "All", "All", 12_000),
        ("Month to date", "All", "All", 12_000),
        ("Month to date", "All", "Day", 4000),
        ("Month to date", "All", "Swing", 8000),
        ("Month to date", "H", "All", 12_000),
    ]
    assert rows(first="2025-03-31")[-1] == ("Month to date", "H", "All", 3000)


@pytest.mark.parametrize(
    ("win", "drop", "percent"), [(1, 3, 33.3), (1, 2000, 0.1), (-1, 2000, -0.1), (-1, 9000, 0.0), (5, 0, None)]
)
def test_hold_is_rounded_to_a_tenth(win, drop, percent):
    assert repr(hold(win, drop)) == repr(percent)


def test_a_hold_is_the_same_in_every_format(lite_office, table):
    table.buy_in(60_000)
    table.deal("lose", 6400)
    table.close()
    table.count_boxes()
    for name in ("win", "win-by-box"):
        lines = lite_office.file(name, "csv").read().decode("utf-8-sig").splitlines()
        assert "10.8" in {row["Hold %"] for row in csv.DictReader(lines)}
        heading, *cells = openpyxl.load_workbook(lite_office.file(name, "xlsx"))["Report"].values
        assert 10.8 in {row[heading.index("Hold %")] for row in cells}
        assert "10.8" in pdf_text(lite_office.file(name, "pdf"))


def play_honestly(table, random, steps):
    """With slips and outages, all of which are put right sooner or later."""
    later = []
    for _ in range(steps):
        outcome, amount = random.choice(["win", "lose", "push"]), 2000 * random.randint(1, 5)
        match random.randrange(11):
            case 0:
                table.buy_in(amount)
            case 1:
                number = table.buy_in(amount, typed=10 * amount)
                later.append(partial(table.floor, "correct-buy-in", number=number, amount=amount, reason="A slip"))
            case 2:
                later.append(table.sell_on_paper(amount))
            case 3:
                later.append(table.deal_on_paper(outcome, amount))
            case 4:
                kind = random.choice(["fill", "credit"])
                right = {"entry": table.transfer(kind, amount, typed=2 * amount), "kind": kind, "amount": amount}
                later.append(partial(table.floor, "correct-fill-or-credit", reason="A slip", **right))
            case 5:
                table.bet(amount)
                random.choice([table.swap, table.count_tray, partial(table.buy_in, amount)])()
                table.settle(outcome, amount)
            case 6:
                later.append(partial(table.give_back_a_lost_wager, table.dealer.table.number, amount))
                table.deal("lose", amount)
            case 7:
                table.room.clock.advance(hours=14)
                table.sign_in()
            case 8:
                table.close()
                table.count_boxes()
                table.open()
            case _ if later:
                later.pop(random.randrange(len(later)))()
    for put_right in later:
        put_right()


@pytest.mark.parametrize("seed", range(4))
def test_an_honest_tables_two_wins_agree_in_the_room_and_in_each_days_packet(lite_office, table, tmp_path, seed):
    office, room = lite_office, lite_office.room
    play_honestly(table, Random(seed), steps=45)
    table.count_boxes()
    room.clock.advance(days=1)
    table.sign_in()
    table.deal("win", 4000)
    days = {"first": str(FIRST_DAY), "last": str(room.clock().date())}
    *off, still_on = by_box(office, "Win by log", "Difference", **days)
    assert {difference for _, difference in off} == {0}
    transfers = sum(fills - credits for fills, credits in by_box(office, "Fills", "Credits", **days))
    really_won = sum(table.boxes.values()) + table.tray - transfers - OPENING_TRAY
    assert sum(win for win, _ in (*off, still_on)) == really_won
    assert {over for (over,) in office.rows("drop", "Over", table="H", **days)} == {0, None}
    table.assert_verifies()
    for day in range((room.clock().date() - FIRST_DAY).days):
        packet = packets.export(room, FIRST_DAY + timedelta(days=day), tables="H")
        assert "win, win-by-box, buy-ins" in packet.said(tmp_path)
        assert "Month to date" not in {row["Period"] for row in packet.rows("reports/win.csv")}
    table.count_tray()
    counts = office.rows("trays", "Over", "Earlier paper", table="H", **days)
    assert sum((over or 0) - (paper or 0) for over, paper in counts) == 0
