"""Buy-ins at the seat, putting them right from a phone, and the win that follows."""

from datetime import timedelta

from playwright.sync_api import expect

from dealerassist.store.projections import room_settings
from tests.support.house_table import HouseTable


def buy_in(seat, what):
    return f'[data-key="buy-in:{seat}:{what}"]'


def amounts(room):
    return [(entry.data["seat"], entry.data["amount"]) for entry in room.entries("buy_in.recorded")]


def test_a_buy_in_takes_two_taps_at_any_step_of_a_round(new_tablet, lite_room):
    HouseTable(lite_room).dealer.do("release")
    tablet = new_tablet().key_in("101").take("H")
    tablet.tap(2).fits("buy-in-row").tap(buy_in(2, 10_000))
    assert (tablet.taps, amounts(lite_room)) == (2, [(2, 10_000)])
    expect(tablet.page.locator("#buy-in")).to_contain_text("Buy-in $100, seat 2")
    tablet.fits("buy-in-recorded").tap("#undo")
    assert len(lite_room.entries("buy_in.undone")) == 1

    tablet.tap(2, "$40", "#main", 2).fits("buy-in-at-the-dice").tap(buy_in(2, 2000), "9")
    tablet.tap(2).fits("buy-in-while-settling").tap(buy_in(2, "other")).digits("350").fits("buy-in-keypad").tap(
        "#enter"
    )
    tablet.tap("#more").fits("buy-in-more").tap("Buy-in").digits("60").fits("buy-in-no-seat").tap("#enter")
    assert amounts(lite_room)[1:] == [(2, 2000), (2, 35_000), (None, 6000)]
    assert lite_room.table("H").round.dice == 9


def test_a_poker_table_offers_buy_ins_with_the_seats_other_business(new_tablet, lite_room):
    dealer = lite_room.dealer("102", "11")
    for seat in range(1, dealer.table.seat_count + 1):
        dealer.do("sit", seat=seat, patron="new")
    dealer.do("release")
    tablet = new_tablet().key_in("101").take("11")
    tablet.tap(3, "Seat…").fits("buy-in-poker").tap(buy_in(3, 20_000))
    tablet.tap("#more", "Buy-in").fits("buy-in-poker-keypad").tap("4", "$300")
    assert amounts(lite_room) == [(3, 20_000), (4, 30_000)]


def test_the_floor_puts_buy_ins_right_and_reads_the_win(phone, lite_room):
    table = HouseTable(lite_room)
    table.buy_in(10_000, typed=100_000)
    table.sell(50_000)
    table.deal("lose", 10_000)
    table.deal("win", 4000)
    with lite_room.database.read() as conn:
        bought_at = (lite_room.clock() - timedelta(seconds=1)).astimezone(room_settings(conn).zone)
    page = phone.sign_in_with_password("201").page
    page.goto(f"{phone.url}/floor/tables/H/desk")
    phone.click("Enter a buy-in from paper")
    page.get_by_label("When, by the room's clock").fill(f"{bought_at:%Y-%m-%dT%H:%M:%S}".removesuffix(":00"))
    phone.fill({"Amount": "500", "Seat": "2", "Drop box number": "H-1"}).sign("202").look("buy-in-late").click(
        "Enter it"
    )
    expect(page.locator("#done")).to_contain_text("That is recorded")
    phone.click("Correct a buy-in")
    page.get_by_text("Buy-in 1: $1,000 at seat 2").click()
    phone.fill({"Amount": "100", "Why": "One zero too many"}).sign("202").look("buy-in-correction").click("Correct it")
    expect(page.locator("main")).to_contain_text("Buy-in 1: $100 at seat 2")
    table.swap()
    table.count_boxes()
    for report, figure in (("win", "10.6"), ("win-by-box", "1 box still on"), ("buy-ins", "$1,000"), ("drop", "$602")):
        page.goto(f"{phone.url}/reports/{report}?table=H")
        expect(page.locator("table.report")).to_contain_text(figure)
        phone.look(f"report-{report}")
