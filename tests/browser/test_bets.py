"""Bonus bets, baccarat, Blackjack 21, Face Up and a player's bank at a house table, as a dealer plays them."""

import pytest
from playwright.sync_api import expect

from dealerassist.demo import sample
from dealerassist.languages.offered import LANGUAGES
from dealerassist.service import rooms, verifying
from tests.support.clipped_text import clipped_text
from tests.support.felt import rules
from tests.support.tablet import result

pytestmark = pytest.mark.slow

BACCARAT_BETS = ("tie", "dragon-7", "panda-8")
CASINO = {"house": True, "commission_bp": 500, "commission_step": 25, "commission_rounds": "up"}


@pytest.fixture
def seated(lite_room):
    """A new table with a guest in each of these seats. Its log has to verify in the end."""

    def seated(game, players, **settings):
        lite_room.move_out_of_california()
        rooms.add_table(lite_room.service, None, "N1", rules(game, **settings))
        sample.open_table(lite_room.service, "N1")
        dealer = lite_room.dealer("102", "N1")
        for seat in players:
            dealer.do("sit", seat=seat, patron="new")
        return dealer

    yield seated
    assert verifying.verify(lite_room.service).replayer.rounds


@pytest.fixture
def take_over(new_tablet):
    return lambda: new_tablet().key_in("101").take_over("N1")


def key(name):
    return f'[data-key="{name}"]'


def lines(tablet, seat):
    return tablet.page.locator(f"#seat-{seat} .line")


def bank(dealer, seat, stake):
    dealer.do("accept-bank", seat=seat)
    dealer.do("stake", amount=stake)


@pytest.mark.parametrize("language", ["es", "vi"])
def test_late_wins_at_three_seats_fit_beside_the_chips_to_put_right(seated, take_over, language):
    dealer = seated("blackjack-21", (2, 3, 4, 5), house=True, offered=("buster",))
    for seat in (2, 3, 4, 5):
        dealer.do("wager", seat=seat, amount=2500)
    for seat in (2, 3, 4):
        dealer.do("bonus-bet", seat=seat, bet="buster", amount=2500)
    dealer.do("no-more-bets")
    dealer.do("read-rest", outcome="lose")
    for seat in (2, 3, 4, 5):
        dealer.do("read", seat=seat, hand="win")
    tablet = take_over().tap("#more")
    tablet.find("#language").tap()
    tablet.page.get_by_role("button", name=LANGUAGES[language].own_name).tap()
    expect(tablet.page.locator("html")).to_have_attribute("lang", language)
    tablet.tap("Buster", "#panel button[data-key*='7-cards']")
    expect(tablet.find("#prompt h1")).to_contain_text("$2,500")  # 100 to 1
    tablet.fits(f"late-wins-{language}")
    dealer.do("take")
    dealer.do("close")


def test_a_repeat_round_of_baccarat_at_14_seats_takes_four_taps_and_lists_every_payment(seated, take_over):
    dealer = seated("baccarat", range(1, 15), seats=14, house=True, offered=BACCARAT_BETS)
    for seat in range(2, 15):
        dealer.do("wager", seat=seat, amount=2500, side="banker" if seat % 2 else "player")
        for bet in BACCARAT_BETS[: seat % 4]:
            dealer.do("bonus-bet", seat=seat, bet=bet, amount=500)
    tablet = take_over().tap(1).fits("baccarat-side").tap("Banker").fits("baccarat-pad").tap("$50")
    tablet.tap(1, "Dragon 7").fits("baccarat-bonus-pad").tap("$10", 2, "Banker").fits("baccarat-wagers")
    tablet.tap("No more bets").fits("baccarat-deal").tap("Pick cards").pieces("5 K 9 4")
    tablet.says("Player has 5 and draws: tap the third card").pieces("9")
    tablet.says("Banker has 3 and draws: tap the third card").fits("baccarat-third-card").pieces("4")
    tablet.says("Dragon 7 (player hand 4, banker hand 7): settle in the order shown").fits("baccarat-dragon")
    expect(lines(tablet, 1)).to_have_text(["PUSH Banker", "PAY $400 Dragon 7"])
    expect(tablet.page.locator(".coup button")).to_have_text(["Dragon 7"])  # so a double tap on a card is harmless
    tablet.tap("Close the round").taps = 0
    tablet.tap("Same as last round", "No more bets", "Player")
    payments = tablet.page.locator(".in-order li")
    expect(payments).to_have_count(35)
    expect(payments.first).to_have_text("Seat 4PAY $25 Player")
    expect(payments.last).to_have_text("Seat 11TAKE $5 Panda 8")
    assert tablet.tap("Close the round").taps == 4


def test_payments_that_each_name_their_bank_are_all_in_sight(seated, take_over):
    dealer = seated("baccarat", range(1, 9), seats=14, offered=BACCARAT_BETS)
    bank(dealer, 1, 3000)
    dealer.do("stake", bank=2, amount=90_000, patron="new")
    for seat in range(2, 9):
        dealer.do("wager", seat=seat, amount=2500, side="banker")
        dealer.do("bonus-bet", seat=seat, bet="dragon-7", amount=500)
    tablet = take_over().tap("No more bets", "Player").look("baccarat-two-banks")
    expect(tablet.page.locator(".in-order li")).to_have_count(14)
    for payment in tablet.page.locator(".in-order li").all():
        expect(payment).to_be_in_viewport(ratio=0.95)
    assert not clipped_text(tablet.page)
    tablet.tap("Close the round")


def test_a_seat_with_four_long_orders_shows_them_all(seated, take_over):
    dealer = seated("double-hand-poker", (1, 7), offered=("fortune",))
    bank(dealer, 1, 3000)
    dealer.do("stake", bank=2, amount=90_000, patron="new")
    for spot in (1, 2):
        dealer.do("wager", seat=7, spot=spot, amount=2500)
        dealer.do("bonus-bet", seat=7, spot=spot, bet="fortune", amount=500)
    dealer.do("no-more-bets")
    dealer.do("dice", total=7)
    tablet = take_over().tap(result(7, "lose")).look("four-long-orders")
    expect(lines(tablet, 7)).to_have_count(4)
    assert not clipped_text(tablet.page)
    tablet.tap("Close the round")


def test_an_amount_on_the_pad_goes_on_the_last_side_that_is_tapped(seated, take_over):
    seated("baccarat", (1,), house=True)
    tablet = take_over().tap(1, "Player", '[data-chip="2500"]', "Banker", '[data-chip="500"]', "#enter")
    expect(lines(tablet, 1)).to_have_text(["$30 Banker"])
    tablet.tap("No more bets", "Tie", "Close the round")


def test_a_buy_in_sets_the_wager_that_is_on_the_pad_first(seated, take_over):
    seated("blackjack-21", (2,), house=True)
    tablet = take_over().tap(2, '[data-chip="2500"]', key("buy-in:2:10000"))
    expect(lines(tablet, 2)).to_have_text(["$25"])
    expect(tablet.find("#buy-in")).to_contain_text("Buy-in $100, seat 2")
    tablet.fits("buy-in-and-wager").tap("No more bets", "Rest LOSE", "Close the round")


def test_a_wrong_coup_is_put_right_and_a_short_bank_pays_a_bonus_only_in_part(seated, take_over):
    dealer = seated("baccarat", (1, 2, 3), offered=BACCARAT_BETS)
    bank(dealer, 1, 15_000)
    for seat in (2, 3):
        dealer.do("wager", seat=seat, amount=2500, side="player")
        dealer.do("bonus-bet", seat=seat, bet="panda-8", amount=500)
    tablet = take_over().tap("No more bets", "Player").fits("baccarat-eight-seats").tap("Panda 8")
    expect(lines(tablet, 2)).to_have_text(["WON $25 Player, pay only if not paid", "PAY $105 Panda 8, to put right"])
    expect(lines(tablet, 3)).to_have_text(
        ["WON $25 Player, pay only if not paid", "GIVE BACK $5 Panda 8, to put right"]
    )
    tablet.fits("baccarat-to-put-right").tap("Put the chips right", "All done", "Close the round")
    tablet.fits("baccarat-offer").taps = 0
    tablet.tap("Same again", "Panda 8")
    expect(lines(tablet, 2)).to_have_text(["PAY $25 Player", "PAY $100 Panda 8, partial"])
    expect(lines(tablet, 3)).to_have_text(["PAY $25 Player", "NO ACTION Panda 8"])
    assert tablet.tap("Close the round").taps == 3


def test_a_bonus_bet_that_loses_costs_no_tap_and_one_that_wins_costs_two(seated, take_over):
    dealer = seated("double-hand-poker", (1, 2, 3, 4), offered=("fortune", "ace-high"))
    bank(dealer, 1, 100_000)
    for seat in (2, 3, 4):
        dealer.do("wager", seat=seat, amount=2500)
    dealer.do("bonus-bet", seat=3, bet="fortune", amount=500)
    dealer.do("bonus-bet", seat=3, bet="ace-high", amount=200)
    tablet = take_over().tap(2).fits("pad-with-bets").tap("Fortune", "$5").fits("fortune-placed")
    tablet.tap("No more bets", "9", result(2, "win")).fits("fortune-settling").taps = 0
    tablet.tap(2, "Flush").says("Seat 2: Fortune PAY $20")
    assert tablet.taps == 2
    tablet.tap(3).fits("fortune-lines").tap("Done", 4).fits("envy-lines").tap("Four of a kind")
    tablet.says("Fortune at seat 4: Four of a kind").tap("Rest LOSE")
    expect(tablet.find("#seat-4 .note")).to_have_text("Four of a kind")
    expect(lines(tablet, 2)).to_have_text(["PAY $25", "WON $20 Fortune, pay only if not paid", "PAY $5 Envy"])
    expect(lines(tablet, 3)).to_have_text(
        ["TAKE $25", "TAKE $5 Fortune, unless it won", "TAKE $2 Ace-high, unless it won", "PAY $5 Envy"]
    )
    expect(tablet.find("#main")).to_contain_text("$7 of bonus bets taken")
    tablet.fits("fortune-closing").tap("Close the round", "Same again")
    expect(lines(tablet, 3)).to_have_text(["$25", "$5 Fortune", "$2 Ace-high"])


def test_face_up_asks_about_the_bankers_hand_first_and_then_reads_no_seat(seated, take_over):
    dealer = seated("double-hand-poker", (2, 3, 4), house=True, pushes_on="A", offered=("ace-high", "fortune"))
    for seat in (2, 3, 4):
        dealer.do("wager", seat=seat, amount=2500)
    dealer.do("bonus-bet", seat=3, bet="ace-high", amount=500)
    tablet = take_over().tap("No more bets", "9")
    tablet.says("First hand to seat 2, then clockwise", "is it ace-high?").fits("face-up")
    tablet.tap(key("pushes:banker-with-joker")).fits("face-up-pushes")
    expect(lines(tablet, 3)).to_have_text(["PUSH $25", "PAY $75 Ace-high"])
    tablet.tap("Close the round", "Same as last round", "No more bets", "9", "Rest LOSE", "Close the round")


def test_blackjack_21_with_insurance_a_surrender_and_buster(seated, take_over):
    dealer = seated("blackjack-21", (2, 3, 4), house=True, chip=50, offered=("insurance", "buster"))
    for seat in (2, 3, 4):
        dealer.do("wager", seat=seat, amount=2500)
    dealer.do("bonus-bet", seat=2, bet="buster", amount=500)
    tablet = take_over().tap("No more bets").fits("blackjack-21").tap("Insurance").says("Who takes Insurance?")
    tablet.tap(key("take:3:1:1250")).fits("insurance").tap("Done", "Pick cards").pieces("T 6").fits("may-surrender")
    tablet.tap("Surrender").pieces("A K T 5 9").pieces("5").says("Soft 16: the banker must draw").pieces("T 8")
    expect(lines(tablet, 2)).to_have_text(["TAKE $12.50", "PAY $15 Buster"])
    expect(lines(tablet, 3)).to_have_text(["PAY $37.50", "TAKE $12.50 Insurance"])
    tablet.fits("buster-by-the-cards").tap("Close the round", "Same as last round", "No more bets", 4)
    tablet.fits("blackjack-21-seat").tap("Surrender", "Rest WIN").taps = 0
    tablet.tap("Buster").fits("buster").tap("Over with 5 cards")
    tablet.says("Seat 2: Buster PAY $30. If you took the bet, give it back too").fits("buster-wins")
    assert tablet.taps == 2
    tablet.tap("Close the round")


def test_a_player_banks_one_hand_at_a_house_table_and_the_next_one_co_banks(seated, take_over):
    dealer = seated("pai-gow-tiles", (2, 3, 4), player_banking="on", **CASINO)
    for seat in (2, 3, 4):
        dealer.do("wager", seat=seat, amount=4000)
    tablet = take_over().tap("No more bets", "9", "Rest PUSH", "Close the round")
    tablet.says("Offer the bank to seat 4").fits("house-offer").tap("Seat 3")
    tablet.says("Enter seat 3's stake", "the house's own $40").fits("house-stake").tap("House")
    tablet.fits("house-wager").tap("$30", "$100", "Same as last round").says(
        "Raise the stake, or lower a wager", "$110"
    )
    tablet.fits("house-short-stake").tap("$200", "No more bets", "9").fits("house-hand-first")
    tablet.tap(result(1, "lose"), result(2, "lose"), result(4, "win"))
    tablet.says("Seat 4: PAY $38", "Last, PAY $28.50, at the banker's seat 3 (after $1.50 commission).")
    tablet.fits("house-turn-settled").tap("Close the round", "Same as last round", "$40", "No more bets", "9")
    tablet.tap("Rest PUSH", "Close the round").says("Offer the bank to seat 2").tap("Seat 2", "Co-bank")
    tablet.says("Enter seat 2's stake", "half of the wagers").fits("co-bank-stake").tap("$100", "Same as last round")
    tablet.tap("No more bets", "9", "Rest LOSE").fits("co-bank-settled")
    expect(lines(tablet, 2).last).to_contain_text("PAY $38")
    tablet.tap("Close the round")
