"""Rounds of tiles, as a dealer plays them."""

import pytest
from playwright.sync_api import expect

from dealerassist.service import patrons, verifying
from dealerassist.table.wagers import total_of
from tests.support.dealt_tables import at_the_results, hand_to_tablet
from tests.support.room import TABLE, Dealer
from tests.support.tablet import result


def seat_everyone(tablet, seats=range(1, 9)):
    for seat in seats:
        tablet.tap(seat, "Seat a new guest")


def main_buttons(tablet):
    return [tablet.page.locator("footer > :visible").nth(slot).bounding_box() for slot in range(4)]


def wagers(tablet, **by_seat):
    """As s2="$25"."""
    return tablet.tap(*(tap for seat, amount in by_seat.items() for tap in (int(seat[1:]), amount)))


@pytest.mark.slow
def test_a_full_table_through_a_change_of_banker(tablet, lite_room):
    seat_everyone(tablet)
    assert tablet.taps == 16
    places = main_buttons(tablet)
    tablet.says("Offer the bank to seat 1").fits("offer").tap("Seat 1 banks")
    tablet.says("Enter seat 1's stake").fits("stake").tap("$500")
    wagers(tablet, s8="$25", s7="$40", s6="$25", s5="$50", s4="$10", s3="$30", s2="$20")
    tablet.says("Drop $9, then call no more bets").fits("collection").tap("No more bets")
    tablet.fits("dice").tap("10").says("First stack to seat 8, then counter-clockwise").fits("first-stack")
    tablet.tap(result(8, "win")).says("Seat 8: PAY $25", "$475 of the bank is left. Then read seat 7.")
    tablet.tap(result(8, "win"), result(5, "lose")).says("Seat 5: TAKE $50")
    tablet.tap(result(6, "push")).says("Seat 6: PUSH").fits("settling")
    tablet.tap("Rest LOSE").says("Settle seats 7, 4, 3 and 2 as shown").fits("close").tap("Close the round")

    tablet.says("Does seat 1 bank again?").fits("again")
    for target in ("Same as last round", "No more bets", "7", result(2, "win"), "Rest PUSH", "Close the round"):
        assert main_buttons(tablet) == places
        tablet.tap(target)

    # Two seats decline. The stake and two of the four changed wagers are amounts that no preset has.
    tablet.says("Offer the bank to seat 8").tap(6)
    expect(tablet.page.locator("#panel")).to_contain_text("seats 8 and 7 declined")
    tablet.fits("confirm-banker").tap("Seat 6 banks").chips(1000, 100).tap("Same as last round")
    tablet.fits("pad").tap("$50", 2, "$40", 3).chips(25, 1).tap(4).chips(5, 1).tap("#enter")
    tablet.tap("No more bets", "12", "Rest LOSE", "Close the round")

    request = lite_room.entries("round.settled")[-1].data["request"]
    assert request["banker"] == {"seat": 6, "banks": [110_000]}
    amounts = {seat["seat"]: seat["wagers"] for seat in request["seats"]}
    assert amounts == {1: [5000], 2: [4000], 3: [2600], 4: [600], 5: [5000], 7: [4000], 8: [2500]}
    assert [entry.data["seat"] for entry in lite_room.entries("bank.declined")] == [8, 7]
    assert verifying.verify(lite_room.service).tree.size == len(lite_room.entries())


@pytest.mark.slow
def test_chips_to_put_right_stay_on_the_screen_until_the_dealer_answers(tablet, lite_room):
    seat_everyone(tablet, (1, 2, 3, 4))
    wagers(tablet.tap("Seat 1 banks", "$500"), s2="$20", s3="$60", s4="$25").tap("No more bets", "#undo")
    tablet.says("Call no more bets", "$5 is in the drop box already.").fits("dropped-already")
    tablet.tap(2, "Back 1", "$10").says("Drop $1 more, then call no more bets").tap("No more bets", "9")
    tablet.tap(result(4, "win"), result(3, "win"))
    floor = lite_room.token("201").actor
    Dealer(lite_room, floor, TABLE).do("rule-hand", seat=3, call="foul")
    notice = tablet.page.locator("#to-move")
    expect(notice).to_contain_text("Seat 3: TAKE $120")
    tablet.fits("to-move").tap("#dice", "10", "#call", "More", "Back").page.reload()
    expect(notice).to_contain_text("Seat 3: TAKE $120")

    tablet.tap(result(4, "lose"), "Rest PUSH").fits("two-to-move").tap("Put the chips right").fits("to-move-list")
    tablet.tap('[data-key^="not-moved:1.wager-3-1"]').fits("answered").tap("Take it back", "All done").fits("put-right")
    expect(tablet.find(3)).to_contain_text("TAKEN $60")
    tablet.tap("Close the round")
    assert lite_room.table().chips.tallies == ()
    assert verifying.verify(lite_room.service).replayer.rounds == 1


@pytest.mark.slow
def test_the_dealer_is_asked_about_an_order_that_was_replaced_with_no_answer(tablet, lite_room):
    seat_everyone(tablet, (1, 2, 3))
    wagers(tablet.tap("Seat 1 banks", "$500"), s2="$20", s3="$60").tap("No more bets", "9")
    notice = tablet.page.locator("#to-move")
    tablet.tap(result(3, "win"), result(3, "lose"))
    expect(notice).to_contain_text("Seat 3: TAKE $120")
    tablet.tap(result(3, "push"))
    expect(notice).to_contain_text("Already did “TAKE $120”? Tap here first.")
    tablet.fits("replaced-order").tap('[data-key="to-move"]').fits("replaced-order-list").tap("I already did")
    expect(tablet.page.locator(".to-move-list")).to_contain_text("Seat 3: GIVE BACK $60")
    tablet.fits("replaced-order-answered")


def test_tiles_pools_and_a_bank_that_runs_out(tablet, lite_room):
    tablet.tap(2).fits("sit").digits("1002").tap("#enter").fits("card-found").tap("Seat Sample 1002")
    seat_everyone(tablet, (1, 3, 4, 5))
    tablet.tap("Seat 1 banks").tap("123").digits("90").fits("keypad").tap("#enter")
    tablet.tap("#bank", "Bank 2").fits("who").tap("New guest").chips(25, 5).tap("#enter")
    wagers(tablet, s5="$40", s4="$50", s3="$40", s2="$20")
    tablet.tap(4, "Back 1", "$25", 4, "Back 2").chips(100, 25).tap("#enter")
    tablet.tap(4, "Pool", "By card number").digits("1009").tap("#enter", "Sample 1009", "$30").fits("pool").tap("Done")
    tablet.tap(3, "Seat…")
    expect(tablet.page.locator("#panel")).to_contain_text("perhaps none of the $40")
    tablet.fits("about").tap("Done", "No more bets", "13", "Pick tiles")

    tablet.pieces("5-5 4-6 1-4").fits("picker").tap("House way").pieces("2-2")
    tablet.says("House way, seat 1: 5 high, 4 low").fits("house-way").tap("Pick tiles")
    expect(tablet.page.locator(".pieces button:disabled")).to_have_count(4)
    tablet.pieces("6-6 6-6 1-1 3-6").says("Seat 5: PAY $40", "$80 of the bank is left").fits("tiles-win")
    expect(tablet.page.locator(".reason")).to_contain_text("Teen pair beats the banker's 5")

    tablet.tap("Pick tiles")
    expect(tablet.page.locator('.pieces button:disabled [aria-label="6-6"]')).to_have_count(2)
    tablet.pieces("1-3 1-6 2-6 2-3")
    tablet.says(
        "Seat 4: TAKE $80 · back NO ACTION · back NO ACTION", "The bank is used up: NO ACTION for seats 3 and 2."
    )
    tablet.fits("used-up").tap("#undo").says("Read seat 4", "Undone: seat 4's result.")
    expect(tablet.page.locator("#to-move")).to_contain_text("Seat 4: GIVE BACK $80")
    tablet.tap('[data-key^="not-moved:"]')

    tablet.tap(4, "Wager", "$30", "$10").fits("signature")
    expect(tablet.page.locator("#signature")).to_contain_text("$10 for seat 4, in place of $30")
    tablet.key_in("201", "0000")
    expect(tablet.page.locator("#signature")).to_contain_text("do not match")
    tablet.key_in("201")
    expect(tablet.find(4)).to_contain_text("$60")
    tablet.tap("Done", result(4, "win")).says("Seat 4: PAY $60 · back PAY $20 (partial) · back NO ACTION").fits(
        "partial"
    )
    tablet.tap(5).fits("correct").tap(4, "LOSE").fits("corrected")
    expect(tablet.page.locator("#to-move")).to_contain_text("Seat 4: TAKE $120")
    tablet.tap("More").fits("more").tap("Misdeal", "Other").fits("misdeal")
    tablet.page.get_by_label("Say what happened").fill("<b>spilt</b> tea")
    tablet.tap("#enter").key_in("201").says("Misdeal. Does seat 1 keep the bank?").fits("after-misdeal")
    expect(tablet.page.locator("#to-move")).to_contain_text("Seat 5 in round 1: TAKE BACK $40")
    assert lite_room.table().play.past.run is None
    assert lite_room.entries("round.voided")[0].notes["note"].text == "<b>spilt</b> tea"
    assert lite_room.entries("wager.set")[-1].data["signed_by"] == lite_room.record("201").id


def test_players_sit_leave_and_move_in_two_taps(tablet, lite_room):
    seat_everyone(tablet, (1, 2))
    tablet.taps = 0
    tablet.tap(2, "5", 7, "5", 1, "Leaves")
    assert tablet.taps == 6
    assert list(lite_room.table().play.seats) == [7]


def test_a_supervisor_reads_a_round_in_plain_words(desk, lite_room):
    dealer = lite_room.dealer().to_the_dice()
    dealer.do("dice", total=9)
    for name, body in [("read", {"seat": 3, "hand": "lose"}), ("undo", {}), ("read", {"seat": 3, "hand": "win"})]:
        dealer.do(name, **body)
    dealer.do("read", seat=2, hand="push")
    dealer.do("close")

    page = desk.page
    page.goto(desk.url)
    desk.look("login")
    desk.sign_in_with_password("201")
    page.get_by_role("link", name=f"Table {TABLE}").click()
    page.get_by_role("link", name="Round 1").click()
    expect(page.locator("tr.undone")).to_contain_text("Seat 3, lose: TAKE $25")
    expect(page.locator("main")).to_contain_text("Seat 1 (Sample 1001) takes the bank")
    desk.look("round")
    page.get_by_role("link", name="Search").click()
    desk.look("log")


def test_the_api_docs_need_no_internet(desk):
    desk.page.goto(f"{desk.url}/api/v1/docs")
    desk.page.get_by_text("/api/v1/tables/{table}/commands/take").click()
    expect(desk.page.locator("#docs")).to_contain_text("Idempotency-Key")


def test_an_amount_on_the_pad_is_never_dropped_and_long_names_fit(tablet, lite_room):
    patrons.add(lite_room.service, None, name="Sample Patron With-A-Very-Long-Family-Name of the Test Room", card="77")
    tablet.tap(1).digits("77").tap("#enter").fits("long-card").tap("#main")
    seat_everyone(tablet, (2, 3))
    tablet.tap("Seat 1 banks").chips(1000).tap("123").digits("00").tap(
        "#enter", 2, "$25", 3, "$25", "No more bets", "9", result(3, "push")
    )
    tablet.fits("long-name").tap("Rest LOSE", "Close the round", "Seat 1 banks again", "$500", 3).chips(25, 25, 25)
    tablet.tap("Same as last round").says("Drop $4, then call no more bets")
    assert [total_of(wager.parts) for wager in lite_room.table().round.wagers] == [2500, 7500]
    assert lite_room.entries("round.settled")[0].data["request"]["banker"]["banks"] == [10_000_000]


def test_a_long_list_of_chips_to_put_right_is_answered_for_all_only_at_its_end(lite_room, new_tablet):
    dealer = at_the_results(lite_room, range(1, 9))
    dealer.do("read-rest", outcome="win")
    dealer.do("undo")
    tablet = hand_to_tablet(dealer, new_tablet).open("panel=chips")
    expect(tablet.find(".to-move-all")).to_have_text("7 lines: read to the end")
    last_row = tablet.find(".to-move-list li:nth-last-child(2)")
    tablet.find(".to-move-list li:last-child").scroll_into_view_if_needed()
    place = last_row.bounding_box()["y"]
    tablet.tap('[data-key^="not-moved:1.wager-3-1"]').look("long-list")
    assert last_row.bounding_box()["y"] == place
    all_done = tablet.find(".to-move-list li:last-child button:last-child")
    expect(all_done).to_have_text("All done")
    all_done.tap()
    tablet.idle()
    assert not lite_room.table().chips.to_put_right
