"""The poker room, as a dealer plays it."""

import pytest
from playwright.sync_api import expect

from dealerassist.demo import sample
from dealerassist.service import rooms, verifying
from tests.support.poker import BY_TIME_WITH_A_JACKPOT, FROM_THE_BUTTON, FROM_THE_POT, NO_BIG_BET, poker_rules

pytestmark = pytest.mark.slow


@pytest.fixture
def seated(lite_room, new_tablet):
    """A tablet at one of the sample room's tables, with a sample patron in each of these seats."""

    def seated(table, *seats):
        dealer = lite_room.dealer("102", table)
        for seat in seats:
            dealer.do("sit", seat=seat, patron=seat)
        dealer.do("release")
        return new_tablet().key_in("101").take(table)

    yield seated
    verifying.verify(lite_room.service)


def last(room):
    return room.entries("round.settled", "round.collected")[-1]


def test_a_hand_is_one_tap(seated, lite_room):
    tablet = seated("11", *range(1, 9))
    tablet.tap(9).fits("poker-empty-seat").tap("Seat a new guest")
    tablet.says("Blinds: $1 from seat 2, $3 from seat 3", "Seat 4 acts first").fits("poker-holdem")
    tablet.taps = 0
    tablet.tap("Next hand").says("Blinds: $1 from seat 3, $3 from seat 4")
    assert (tablet.taps, last(lite_room).data["collection"]) == (1, 400)
    tablet.tap(5).fits("poker-seat").tap("Seat…").fits("poker-are-cards-out")
    tablet.tap("Not dealt yet").fits("poker-about").tap("Sits out")
    tablet.says("Blinds: $1 from seat 3, $3 from seat 4", "Seat 6 acts first")
    tablet.tap("More", "Last rounds").fits("poker-last-rounds")


def test_coming_and_going_during_a_one_tap_hand_changes_only_later_hands(seated, lite_room):
    tablet = seated("11", *range(1, 7)).tap("Next hand").says("Blinds: $1 from seat 3, $3 from seat 4")
    tablet.tap(4, "Leaves").fits("poker-leaves").tap("Cards are out")
    tablet.tap(4, "Seat…", "Seat a new guest", 4).fits("poker-leavers-bets").tap("Done")
    tablet.says("Blinds: $1 from seat 3, $3 from seat 4").tap("Next hand")
    assert [wager["parts"][0]["patron"] for wager in last(lite_room).data["wagers"]] == [1, 2, 3, 4, 5, 6]
    tablet.says("Blinds: $3 from seat 5", "Deal seat 4 out until the button has passed")
    tablet.tap(8, "Cards are out", "Seat a new guest", "Next hand")
    assert [wager["seat"] for wager in last(lite_room).data["wagers"]] == [1, 2, 3, 5, 6]


def test_a_player_who_missed_the_big_blind_posts_it(seated):
    tablet = seated("11", *range(1, 10)).tap("Next hand", 4, "Seat…", "Not dealt yet", "Sits out")
    tablet.tap("Next hand", "Next hand", 4, "Not dealt yet", "Is back")
    tablet.says("Blinds: $1 from seat 6, $3 from seat 7", "passed seat 4 while away: they wait for it, or post.")
    tablet.fits("poker-missed-blind").tap("Seat 4 posts $3").fits("poker-posted")
    tablet.says("Blinds: $1 from seat 6, $3 from seat 7, $3 from seat 4")


def test_every_pot_is_in_sight_when_ten_players_are_all_in(lite_room, new_tablet):
    sample.open_table(
        lite_room.service, rooms.add_table(lite_room.service, None, "20", poker_rules("omaha-8", seats=10)).id
    )
    dealer, board = lite_room.dealer("102", "20"), ["2d", "5c", "7h", "Qs", "9d"]
    cards = [rank + suit for suit in "shdc" for rank in "A3K4Q68JT2579" if rank + suit not in board]
    for seat in range(1, 11):
        dealer.do("sit", seat=seat, patron=seat)
    for seat in range(1, 11):
        dealer.do("put-in", seat=seat, amount=seat * 11_000)
        dealer.do("show", seat=seat, hand=" ".join(cards[seat * 4 - 4 : seat * 4]))
    dealer.do("board", cards=" ".join(board))
    dealer.do("release")
    tablet = new_tablet().key_in("101").take("20").fits("poker-nine-pots").tap("Who wins?").fits("poker-nine-awards")
    assert "Side pot 8" in tablet.find("#panel").inner_text()
    tablet.tap("Hands and reasons").fits("poker-nine-in-full").tap("Side pot 8")
    assert "high with" in tablet.find("#panel").inner_text()


def test_wins_for_a_side_pot_leaves_the_main_pot_to_the_player_who_is_all_in(seated):
    tablet = seated("11", 1, 2, 3).tap(1, "$9", "Shows").pieces("As Ah").tap(3, "$30", "Folds", 2, "$30")
    tablet.fits("poker-side-pot").tap("Wins", "Who wins?").says("PAY $25 to seat 1 · $42 to seat 2")


def test_a_game_that_takes_fewer_players_is_grey_and_says_why(lite_room, seated):
    sample.open_table(
        lite_room.service, rooms.add_table(lite_room.service, None, "20", poker_rules("dealers-choice", seats=8)).id
    )
    tablet = seated("20", *range(1, 9)).tap("Pick the game").fits("poker-grey-games")
    assert tablet.find("Anaconda").is_disabled() and "7 at most" in tablet.find("Anaconda").inner_text()
    assert "sit someone out first" in tablet.find("#panel").inner_text()
    tablet.tap("Mexican Poker", "Up cards").fits("poker-jokers").pieces("Jk^")
    assert "☆up" in tablet.tap("Back").find(2).inner_text()
    tablet.tap("Undo", "Pick the game", "Guts", 2).fits("poker-guts")


def test_a_dragon_entered_as_rows_is_pointed_out(seated):
    tablet = seated("14", 1, 2).tap("Enter the hands").pieces("2s 3h 4d 5s 6h 7d 8c 9s Ts Jh Qd Kc As")
    tablet.pieces("2h 2d 3s 4s 4h 5d 6c 7s Ks Kh Kd 9c 8s").fits("poker-dragon")
    tablet.tap("Seat 2 left it unset", "Who pays whom?").says("Seat 1 pays seat 2 $65")


def test_omaha_8_with_a_side_pot(seated, lite_room):
    tablet = seated("12", *range(1, 10))
    tablet.tap("Next street").says("The flop: 3 on the board", "Seat 2 acts first; the bet is $4")
    tablet.tap(1).chips(5, 5).tap("Shows").fits("poker-deck").pieces("Ah 3h Js Ts")
    tablet.tap(4).chips(25, 5).tap("Shows").pieces("Qc 7c Kd 9d")
    tablet.tap(5, "$30", "Shows").pieces("Ad 3d 9s 9c")
    tablet.tap(6).chips(5, 5, 1, 1).tap("Folds")
    tablet.says("Enter the whole board").fits("poker-pots")
    assert "Side pot 1 seats 4, 5 $42" in " ".join(tablet.find("#panel").inner_text().split())
    tablet.tap("Next hand…").fits("poker-unruled").tap("Done")
    tablet.tap("Board").pieces("2d 5c 7h Qs Qd").fits("poker-leaders")
    tablet.tap("Who wins?").says("PAY $10 to seat 1 · $42 to seat 4 · $31 to seat 5", "Drop $4").fits("poker-awards")
    assert "ties for low with seven-five-three-two-ace" in tablet.find("#panel").inner_text()
    tablet.tap("Next hand").says("Blinds: $2 from seat 3, $4 from seat 4")
    assert [pot["cents"] for pot in last(lite_room).data["ruling"]["pots"]] == [4100, 4200]


def test_follow_the_queen_with_a_change_of_wild_card(seated, lite_room):
    tablet = seated(sample.EMPTY_POKER_TABLE, 1, 3, 5)
    tablet.says("Seat 1 picks the game").tap("Pick the game").fits("poker-games").tap("Follow the Queen")
    tablet.says("Follow the Queen. Antes of $1").tap("Up cards").pieces("Qs").fits("poker-up-card").pieces("7h 2c")
    assert tablet.find("#wild").inner_text() == "Sevens"
    tablet.says("Third street: 2 down, then 1 up", "Seat 5 acts first").fits("poker-sevens-wild")
    tablet.tap("Next street").pieces("9d Qd 4c").says("Wild now: fours")
    tablet.tap(3, "Folds")
    tablet.tap(5, "$12", "Shows").pieces("7d 7c 2s 9h Kd")
    tablet.tap(1, "$12", "Shows").pieces("4h 4s 3c 8d Jh")
    tablet.tap("Who wins?").says("PAY $23 to seat 1").fits("poker-follow")
    assert "high with six-high straight flush" in tablet.find("#panel").inner_text()
    tablet.tap("Next hand")
    assert last(lite_room).data["request"]["up_cards"] == "Qs 7h 2c 9d Qd 4c"


def test_a_penalty_is_paid_or_the_player_drops(seated):
    tablet = (
        seated(sample.EMPTY_POKER_TABLE, *range(1, 8)).tap("Pick the game", "Woolworth", "Up cards").pieces("Ks Td")
    )
    tablet.says("Seat 3 pays $10, or drops").fits("poker-penalty").tap("Seat 3 pays $10", "Up cards").pieces("5d")
    tablet.says("Seat 4 pays $5, or drops").tap("Seat 4 drops")
    assert "Other chips $10" in tablet.find(".middle").inner_text()


def test_chinese_poker(seated, lite_room):
    tablet = seated("14", 1, 2, 3, 4, 5).says("Deal four hands of 13", "Seat 1 has the button, and sits out")
    tablet.tap("Enter the hands").pieces("Qs Qh 5d 6s 6h 6d").says("Seat 2: the middle").fits("poker-chinese-entry")
    tablet.pieces("3c 3d 2s 2h 2d 2c 9s")
    tablet.pieces("As Ah Ad Ks Kh 7d 7c 8s Js Jh Jd 9h 9d")
    tablet.tap("Automatic win").pieces("4s 4h 5s 5h 7s 7h 8h 8d Ts Th Kd Kc Ac")
    tablet.pieces("3s 3h 9c 4d 4c Td Tc 8c Qd Qc Jc 5c 6c")
    tablet.says("Seat 5: pair of threes; tens and fours; pair of queens: foul").tap("Who pays whom?")
    tablet.fits("poker-chinese").tap("Next hand").says("Deal four hands of 13", "Seat 2 has the button")
    assert [award["cents"] for award in last(lite_room).data["ruling"]["awards"]] == [7500, -6000, 4500, -6000]


def test_pan(seated, lite_room):
    tablet = seated("15", 1, 2, 3, 4).says("Deal ten each, to the right from seat 4").tap(4, "Retires")
    tablet.tap(2, "New meld").pieces("4s 4s 4h").fits("poker-no-meld")
    assert "neither a set nor a run" in tablet.find("#panel").inner_text()
    tablet.tap("Take one back").pieces("4s").tap("Meld").says("Seat 2: collects $4 from each of seats 1 and 3")
    tablet.tap(2, "New meld").pieces("Jh Qh Kh").tap("Meld", 2, "New meld").pieces("7c 7d 7h").tap("Meld")
    assert "too late to retire" in tablet.tap(3).fits("poker-too-late").find("#panel").inner_text()
    tablet.tap(2).fits("poker-melds").tap("Add or change").pieces("4s 4s")
    tablet.tap("Settle going out").says("Seat 2 goes out, and collects $28").fits("poker-pan").tap("Next hand")
    assert [award["cents"] for award in last(lite_room).data["ruling"]["awards"]] == [-2000, 4400, -2000, -400]


def test_ten_seats_fit(lite_room, seated):
    sample.open_table(
        lite_room.service, rooms.add_table(lite_room.service, None, "20", poker_rules("omaha", seats=10)).id
    )
    tablet = seated("20", *range(1, 11))
    tablet.tap(1, "$40", "Shows").pieces("Th Td Tc Ts").tap(10, "$40", "Shows").pieces("Ah Ad Kc Ks")
    tablet.tap("Board").pieces("2d 5c 7h Qs 9d").tap("Who wins?").fits("poker-ten-seats")


def test_a_room_loads_its_own_game_sets_a_table_up_and_the_floor_corrects_a_hand(desk, lite_room, tmp_path):
    file = tmp_path / "Deuces.toml"
    file.write_text('name = "Deuces"\nfamily = "draw"\nwild = "2"\nstreets = [{name = "The deal", do = "down 5"}]')
    desk.sign_in_with_password("901").page.goto(f"{desk.url}/setup/tables")
    desk.click("The room's own pot games").page.get_by_label("The game, as TOML").set_input_files(file)
    assert "first: Missing data" in desk.click("Preview").page.locator(".error:visible").inner_text()
    file.write_text(file.read_text().replace('5"', '5", first = "after-button"'))
    desk.page.get_by_label("The game, as TOML").set_input_files(file)
    desk.click("Preview").look("poker-own-game").click("Import").page.wait_for_selector("#done:visible")
    desk.page.goto(f"{desk.url}/setup/rules?game=dealers-choice")
    desk.look("poker-dealers-choice-form").page.locator("[name=game]").select_option(label="Deuces")
    desk.page.get_by_placeholder("Deuces").wait_for()
    desk.fill({"Table number": "30", "Small bet": "2", "Big bet": "4", "Each hand's collection, band 1, fee": "1"})
    desk.look("poker-table-form").click("Add the table").page.wait_for_selector("#done:visible")
    sample.open_table(lite_room.service, "30")
    dealer = lite_room.dealer(table="30")
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=seat)
    for seat, hand in ((1, "2s 2h 5d Kc Qd"), (2, "As Ah Ad 8c 7d")):
        dealer.do("put-in", seat=seat, amount=700)
        dealer.do("show", seat=seat, hand=hand)
    dealer.do("award")
    dealer.do("close")

    desk.click("Sign out").sign_in_with_password("201").page.goto(f"{desk.url}/floor/tables/30/rounds/1")
    desk.look("poker-replay").click("What if, or correct").fill({"Seat 1's hand": "2s 2h 5d Kc Kd"}).click(
        "Rule it again"
    )
    desk.look("poker-what-if").fill({"Reason": "A misread king"}).sign("202").click("Correct the round")
    desk.page.wait_for_selector("#corrected")
    desk.look("poker-corrected").page.goto(f"{desk.url}/tables/30/rule-card")
    assert "Twos are wild." in desk.look("poker-rule-card").page.inner_text("main")
    found = lite_room.entries("round.corrected")[0].event.differences
    assert [(str(each.party), each.short) for each in found] == [("seat 1", 1300), ("seat 2", -1300)]
    verifying.verify(lite_room.service)


def charging(room, fees, game="holdem", **settings):
    """A new table, number 30."""
    sample.open_table(
        room.service, rooms.add_table(room.service, None, "30", poker_rules(game, fees=fees, **settings)).id
    )
    return "30"


def test_a_hand_with_no_flop_is_two_taps(seated, lite_room):
    tablet = seated(charging(lite_room, FROM_THE_POT), *range(1, 10)).fits("poker-fees")
    tablet.taps = 0
    tablet.tap("No flop").fits("poker-no-flop").tap("Next hand")
    assert (tablet.taps, last(lite_room).data["collection"], last(lite_room).data["jackpot"]) == (2, 200, 100)
    tablet.tap(1, "$20", "Done", 2, "$20", "Wins", "Who wins?")
    tablet.says("PAY $40 to seat 2", "Put $1 in the jackpot box. Drop $5").fits("poker-fees-result").tap("Undo").fits(
        "poker-fees-undone"
    )


def test_the_buttons_fees_fit_beside_every_other_button(seated, lite_room):
    tablet = seated(charging(lite_room, FROM_THE_BUTTON, "dealers-choice"), *range(1, 8))
    tablet.tap("Pick the game", "Jacks or Better")
    tablet.says("Jacks or Better. Antes of $1", "The button, seat 1, pays $6").fits("poker-button-pays")


def test_a_hand_that_collects_time_is_one_tap(seated, lite_room):
    tablet = seated(charging(lite_room, BY_TIME_WITH_A_JACKPOT, seats=10), *range(1, 11))
    tablet.says("Time: $7 from every player").fits("poker-time").taps = 0
    tablet.tap("Next hand")
    assert (tablet.taps, last(lite_room).data["collection"]) == (1, 7000)


def test_time_fits_at_a_stud_table_with_cards_up(seated, lite_room):
    tablet = seated(charging(lite_room, BY_TIME_WITH_A_JACKPOT, "follow-the-queen"), *range(1, 9))
    tablet.tap(1, "$20", "Done", 2, "$20", "Wins", "Who wins?").says("PAY $45 to seat 2", "marked TIME").fits(
        "poker-time-result"
    )


def test_the_pad_gives_the_pot_limit(seated, lite_room):
    tablet = seated(charging(lite_room, FROM_THE_POT, "omaha", limits=NO_BIG_BET, pot_limit="on"), *range(1, 10))
    tablet.fits("poker-pot-limit").tap(4).says("Seat 4 may call $4 and raise up to $10").fits("poker-pot-limit-pad")
    tablet.tap("$20").says("Seat 4 is over the pot limit: $14 in all").fits("poker-over-the-pot")


def test_the_time_mark_fits_beside_the_button_and_the_next_to_act(seated, lite_room):
    seated(charging(lite_room, BY_TIME_WITH_A_JACKPOT, seats=10), 1, 2, 3).fits("poker-time-three-marks")


def test_the_floor_waives_one_players_time_afterwards(lite_room, desk):
    dealer = lite_room.dealer("102", charging(lite_room, BY_TIME_WITH_A_JACKPOT))
    for seat in (1, 2, 3):
        dealer.do("sit", seat=seat, patron=seat)
    dealer.do("close")
    page = desk.sign_in_with_password("201").page
    page.goto(page.url.partition("/floor")[0] + "/floor/tables/30/rounds/1/what-if")
    page.get_by_label("The collection from seat 2").select_option(sample.WAIVERS[0])
    desk.click("Rule it again")
    expect(page.locator("main")).to_contain_text("Collection $14. Jackpot drop $1.")
    desk.look("poker-time-waived")
