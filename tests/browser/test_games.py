"""A round of every card game, as a dealer plays it."""

import re

import pytest
from playwright.sync_api import expect

from dealerassist.demo import sample
from dealerassist.service import rooms
from tests.support.felt import rules
from tests.support.tablet import result

pytestmark = pytest.mark.slow

TABLES = {"double-hand-poker": "3", "super-pan-nine": "5", "blackjack-22": "6", "no-bust-blackjack": "7"}


@pytest.fixture
def dealing(new_tablet, lite_room):
    def dealing(game, seats):
        """Seat 1 banks $500, and the others wager $25."""
        setting_up = lite_room.dealer("102", TABLES[game])
        setting_up.to_the_dice(seats, stake=50_000).do("undo")
        return new_tablet().key_in("101").take_over(TABLES[game])

    return dealing


def test_double_hand_takes_two_taps_a_card(dealing):
    tablet = dealing("double-hand-poker", (1, 2, 3)).tap("No more bets", "9", "Pick cards", "House way")
    tablet.taps = 0
    tablet.pieces("K s K h 9 d 7 c Jk 4").fits("suits").pieces("s 2 d")
    assert tablet.taps == 13
    tablet.says("House way, seat 1: pair of kings, with ace-nine in front").fits("poker-house-way").tap("Pick cards")
    tablet.pieces("Q s Q h K")
    expect(tablet.page.locator(".suits button:disabled")).to_have_count(2)
    tablet.pieces("d K c A s 3 h 5 c").says("Seat 2: PAY $25").fits("poker-win")
    expect(tablet.page.locator(".reason")).to_contain_text("the player's ace outranks the seven")


def test_pan_nine_totals_as_it_goes_and_prompts_the_bankers_draw(dealing):
    tablet = dealing("super-pan-nine", (1, 2, 3)).tap("No more bets", "10", 2, "House way")
    tablet.pieces("K 2 3").says("5: the player chooses", "draw on 5").pieces("4").says("Seat 2 has 9")
    tablet.tap(1, "Cards").pieces("6 6 K").says("2: the banker must draw").fits("must-draw")
    expect(tablet.find("Stand")).to_have_count(0)
    tablet.pieces("5").tap(result(2, "known")).says("Seat 2: PAY $25").tap("Pick cards").pieces("A 6 J").tap("Stand")
    tablet.says("Seat 3: PUSH").tap("Close the round")


def test_blackjack_22_follows_the_cards_from_the_up_card_to_the_banker(dealing, lite_room):
    tablet = dealing("blackjack-22", (1, 2, 3, 4, 5)).tap(3, "Back 1", "$10", "No more bets").fits("blackjack")
    tablet.tap("Pick cards").says("Tap the banker's up card").fits("up-card").pieces("A T 8").tap("Stand")
    tablet.pieces("8 8").tap("Split").pieces("3").fits("may-double").tap("Double").pieces("K 9")
    tablet.tap("Stand").says("Does the backline follow?").fits("following").tap("Back 1 follows", "Go on")
    tablet.says("Tap the cards in the order dealt", "Seat 4's cards").tap("Back", result(4, "natural"))
    tablet.says("Seat 4: PAY $37.50")
    tablet.tap(5).fits("doubles").tap("Split", result(5, "hand-1:lose"), "#undo", result(5, "hand-1:win"))
    expect(tablet.page.locator(".readings [aria-current]")).to_have_text("WIN")
    tablet.fits("reading-a-split").tap(result(5, "hand-2:+lose")).says("Seat 5: TAKE $25 in all")
    tablet.tap("Pick cards").pieces("7").says("Soft 18: the banker chooses").fits("soft-18").tap("Stand")
    tablet.says("Settle seats 2 and 3 as shown").fits("split").tap(2)
    expect(tablet.page.locator(".reason")).to_have_text("18 against 18: the banker takes this tie.")
    tablet.tap("Done", "Close the round")
    hands = [seat["hand"] for seat in lite_room.entries("round.settled")[0].data["request"]["seats"]]
    assert hands == ["T? 8?", "8? 3? +K? | 8? 9?", "natural", "win | +lose"]


def test_under_a_joker_up_nobody_is_told_to_draw_and_a_key_that_is_out_of_use_says_why(dealing):
    tablet = dealing("no-bust-blackjack", (1, 2, 3)).tap("No more bets", result(3, "natural"), "Pick cards")
    tablet.pieces("Jk 5 4").says("Tap the 2 cards, in the order dealt", "Seat 3 was read as natural").fits("why-not")
    tablet.pieces("6").says("Seat 2: TAKE $25")


def test_no_bust_prompts_forced_draws_and_counts_down_to_rotation(dealing):
    tablet = dealing("no-bust-blackjack", (1, 2)).tap("No more bets", "Pick cards")
    expect(tablet.page.locator("[data-seconds]")).to_have_text(re.compile(r"Rotate in 39:\d\d"))
    tablet.pieces("A 5 6").says("11: the player must draw").pieces("4 8 6").says("Soft 17: the banker must draw")
    tablet.pieces("9 8").says("Seat 2: PUSH").fits("both-over")
    expect(tablet.page.locator(".reason")).to_contain_text("23 against 24, both over")


def test_a_house_bank_needs_no_offer_and_no_stake(new_tablet, lite_room):
    lite_room.move_out_of_california()
    rooms.add_table(lite_room.service, None, "H1", rules("double-hand-poker", house=True, commission_bp=500))
    sample.open_table(lite_room.service, "H1")
    tablet = new_tablet().key_in("101").take("H1").tap(3, "Seat a new guest", 3, "$40", "No more bets", "9", "Rest WIN")
    tablet.says("Seat 3: PAY $38").fits("house-bank").tap("Close the round", "Same as last round", "No more bets")


def test_every_rule_card_prints_on_one_page(tablet):
    page = tablet.tap("More").page
    page.get_by_role("link", name="Rule card").tap()
    page.wait_for_url("**/rule-card")
    for table in sample.TABLES:
        page.goto(f"{tablet.url}/tables/{table}/rule-card")
        assert tablet.printed_pages() == 1
    tablet.look("rule-card")
    expect(page.locator("main")).to_contain_text("Each wager pays $0.50")


def test_a_table_that_records_collections_takes_three_taps_a_round_and_any_round_in_full(new_tablet, lite_room):
    rooms.add_table(lite_room.service, None, "F1", rules("blackjack-22", records="collections"))
    sample.open_table(lite_room.service, "F1")
    setting_up = lite_room.dealer("102", "F1")
    for seat in range(1, 9):
        setting_up.do("sit", seat=seat, patron=seat)
    tablet = new_tablet().key_in("101").take_over("F1").tap("Seat 1 banks").fits("action").tap("$200+")
    tablet.says("Drop $9, then call no more bets").fits("drop").tap("No more bets").delay_network(150).taps = 0
    tablet.hurry("Seat 1 banks again", "$300+", "No more bets", '[data-key="accept-bank:4"]', "$100+", "No more bets")
    assert (tablet.idle().taps, lite_room.table("F1").number) == (6, 4)

    tablet.tap("Seat 4 banks again", "Exact").digits("135").fits("exact-action").tap("#enter", "Fewer", "Fewer")
    tablet.says("Drop $7, then call no more bets").tap("No more bets", "Seat 5 banks", "Enter in full", "$100")
    tablet.tap(6, "$25", "No more bets", "Rest WIN").says("Seat 6: PAY $25").tap("Close the round")
    actions = [str(entry.event.action) for entry in lite_room.entries("round.collected")]
    assert actions == ["$200 or more", "$300 or more", "$100 or more", "$135"]
