"""A hand at the table, as the rules of the house."""

import pytest

from dealerassist.common.json_forms import write_json
from dealerassist.rules.limits import Limits
from dealerassist.table.any_table import rule_card
from dealerassist.table.commands import Facts
from dealerassist.table.poker import up_cards
from tests.support.poker import PokerFelt, poker_rules

BOARD = "2d 5c 7h Qs Qd"


def test_one_tap_moves_the_button_past_empty_seats_and_records_the_collection():
    felt = PokerFelt("holdem", 1, 3, 4, 9)
    assert (felt.prompt.line, felt.prompt.detail) == (
        "Blinds: $2 from seat 3, $4 from seat 4",
        "The deal: 2 down. Seat 9 acts first; the bet is $4.",
    )
    buttons = [felt.do("close").hand.button for _ in range(5)]
    assert buttons == [3, 4, 9, 1, 3]
    assert (felt.events[-1].type, felt.events[-1].collection, felt.table.number) == ("round.collected", 200, 6)


def test_the_collection_goes_by_how_many_are_dealt_in():
    felt = PokerFelt("holdem", 1, 2, 3, 4, 5, 6)
    assert felt.do("close").events[-1].collection == 400
    assert felt.do("sit-out", seat=6, away=True).do("close").events[-1].collection == 200


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop():
    felt = PokerFelt("holdem", 2, 5)
    assert felt.forced == {2: 2, 5: 4}
    assert "Seat 2 acts first" in felt.prompt.detail
    assert "Seat 5 acts first; the bet is $4" in felt.do("street").prompt.detail
    assert (felt.do("street").prompt.line, felt.prompt.detail[:33]) == (
        "The turn: 1 on the board",
        "Seat 5 acts first; the bet is $8.",
    )


def test_a_player_whom_the_big_blind_passed_is_pointed_out_until_dealt_in():
    felt = PokerFelt("california-lowball", 1, 2, 3, 4, 5).do("sit-out", seat=4, away=True).do("close").do("close")
    assert "passed seat 4 while away: they wait for it, or kill" in felt.do("sit-out", seat=4, away=False).prompt.detail
    assert "or kill once the button has passed" in felt.prompt.detail
    assert "they wait for it, or kill." in felt.do("close").prompt.detail
    assert "passed" not in felt.do("kill", seat=4).do("close").prompt.detail


def test_a_misdeal_keeps_the_button_and_takes_no_collection():
    felt = PokerFelt("holdem", 1, 2, 3).do("misdeal", reason="exposed")
    assert (felt.events[-1].collection, felt.hand.button) == (0, 1)


def test_blinds_that_were_not_entered_are_in_the_pot_and_each_pot_is_decided_alone():
    felt = PokerFelt("omaha-8", 1, 2, 3, 4, 5)
    felt.enter((1, 10, "Ah 3h Js Ts"), (4, 30, "Qc 7c Kd 9d"), (5, 30, "Kh Ks 9s 9c"), board=BOARD)
    assert felt.award() == {1: 17, 4: 17 + 40}
    assert felt.prompt.line == "PAY $17 to seat 1 · $57 to seat 4"
    assert write_json(felt.do("close").events[-1].ruling)["pots"][0]["cents"] == (30 + 2 + 4 - 2) * 100


def test_hands_alone_say_who_is_best():
    felt = PokerFelt("omaha-8", 1, 2, 3).enter((1, 0, "Ah 3h Js Ts"), (2, 0, "Qc 7c Kd 9d"), board=BOARD)
    assert felt.prompt.line == "High: seat 2 · Low: seat 1"


@pytest.mark.parametrize(
    ("seats", "board", "missing"),
    [
        ([], None, "Enter what each seat put in."),
        ([(1, 8, "As Ks"), (2, 8, "Ad Kd")], None, "Enter the whole board."),
        ([(1, 8, "As Ks"), (2, 0, "Ad Kd")], BOARD, "Enter what seat 2 put in."),
        ([(1, 8, None)], BOARD, "Enter the hands shown, or the last player left."),
    ],
)
def test_an_award_names_what_is_still_to_be_entered(seats, board, missing):
    assert PokerFelt("holdem", 1, 2, 3).enter(*seats, board=board).refusal("award").detail == missing


def test_a_seat_with_chips_in_is_never_taken_to_have_folded():
    felt = PokerFelt("holdem", 1, 2, 3).enter((1, 8, "As Ks")).do("put-in", seat=2, amount=800)
    assert felt.refusal("award").detail == "Enter the hand or the fold of seat 2."


def test_a_change_after_the_award_asks_again_and_says_what_to_put_right():
    felt = PokerFelt("holdem", 1, 2).enter((1, 8, "As Ks"), (2, 8, "Ad Jd"), board=BOARD)
    assert felt.award() == {1: 14}
    assert felt.do("show", seat=2, hand="Ad Qh").hand.ruling is None
    assert felt.award() == {2: 14}
    assert felt.to_move == {"wager-1-1": "TAKE BACK $14", "wager-2-1": "PAY $14"}
    assert felt.refusal("misdeal", reason="exposed").code == "needs-supervisor"


def test_a_card_is_on_the_table_only_once():
    felt = PokerFelt("seven-stud", 1, 2, 3).up(s2="As").do("fold", seat=2)
    assert "2 of As" in felt.refusal("up-card", seat=3, card="as").detail
    assert "2 of As" in felt.refusal("show", seat=3, hand="As 2s 3s 4s 5s 6s 7s").detail
    assert "Kd was entered as face up" in felt.up(s3="Kd").refusal("show", seat=3, hand="8s 2s 3s 4s 5s 6s 7s").detail


@pytest.mark.parametrize(
    ("game", "cards", "opens", "then", "acts"),
    [
        ("seven-stud-8", "2d 2c Ah", "Seat 3 brings it in, for $2", "2h Kd Ks", "Seat 2 acts first"),
        ("razz", "Kd Ks Ah", "Seat 3 brings it in, for $2", "2h 3d As", "Seat 2 acts first"),
        ("dr-pepper", "Ks 2c Ah", "Seat 3 acts first", "Kh 3d Qs", "Seat 2 acts first"),
        ("asian-stud", "Kd Ks 7h", "Seat 2 acts first", "8h 9d 7s", "Seat 1 acts first"),
    ],
)
def test_the_cards_showing_say_who_acts_first(game, cards, opens, then, acts):
    felt = PokerFelt(game, 1, 2, 3).up(**dict(zip(("s2", "s3", "s1"), cards.split(), strict=True)))
    assert opens in felt.prompt.detail
    assert "showing acts first" in felt.do("street").prompt.detail
    assert acts in felt.up(**dict(zip(("s2", "s3", "s1"), then.split(), strict=True))).prompt.detail


def test_follow_the_queen_changes_its_wild_card_and_the_last_one_decides():
    felt = PokerFelt("follow-the-queen", 1, 2)
    assert felt.up(s2="Qs").prompt.line == "The next card up will be wild"
    assert felt.up(s1="7h").prompt.line == "Wild now: sevens"
    assert felt.do("street").up(s2="Qd", s1="4c").prompt.line == "Wild now: fours"
    felt.enter((1, 9, "7h 4c 7d 7c 2s 9h Kd"), (2, 9, "Qs Qd 4h 4s 3c 8d Jh"))
    assert felt.award() == {2: 16}
    assert felt.do("up-card", seat=1, card="7d", replaces="4c").award() == {1: 16}


def test_follow_mary_is_dealt_again_only_where_the_table_says_and_no_queen_showed():
    assert PokerFelt("follow-mary", 1, 2).refusal("redeal").code == "bad-request"
    felt = PokerFelt("follow-mary", 1, 2, 3, no_follow="redeal").up(s2="Ks").do("fold", seat=3).do("redeal")
    assert ([felt.hand.staked(seat) for seat in (1, 2, 3)], felt.hand.up, felt.hand.live) == (
        [200, 200, 100],
        (),
        [2, 1],
    )
    assert felt.up(s2="Qs").refusal("redeal").code == "out-of-order"


def test_in_baseball_a_three_strikes_out_and_a_four_earns_a_card():
    felt = PokerFelt("baseball", 1, 2, 3)
    assert felt.up(s2="3s").prompt.line == "Seat 2 is struck out"
    assert felt.up(s3="4s").prompt.line == "Seat 3 gets an extra card up, after the others"
    assert "The best hand showing" in felt.up(s1="Ks").prompt.detail
    assert "Seat 3 acts first" in felt.up(s3="9d").prompt.detail
    assert felt.do("undo").do("undo").do("undo").do("undo").hand.live == [2, 3, 1]


def test_a_penalty_is_due_until_paid_and_nobody_has_to_match_it():
    felt = PokerFelt("woolworth", 1, 2).up(s2="Td")
    assert felt.prompt.line == "Seat 2 pays $10, or drops"
    felt.enter((1, 9, "As Ah Ad Ac 2s 3s 4s"), (2, 9, "Td 2h 3h 7c 8c Kd Qs"))
    assert felt.refusal("award").detail == "Seat 2 has a penalty to pay, or must drop."
    assert felt.do("penalty", seat=2, amount=1000).award() == {1: 9 + 9 + 10 - 2}
    assert felt.do("close").events[-1].type == "round.settled"
    assert PokerFelt("heinz", 1, 2).up(s2="7d").prompt.line == "Seat 2 pays as much as the pot, or drops"


def test_kankakees_wild_card_is_the_first_one_up_however_the_hand_is_entered():
    felt = PokerFelt("kankakee", 1, 2).up(s2="8s").do("street").up(s2="Kd")
    assert felt.do("show", seat=2, hand="8s 2h 3h 7c 9c Kd Qs").hand.shown[2] == "2h 3h 8s 7c 9c Kd Qs"


def test_the_filed_30_dollar_lowball_game():
    felt = PokerFelt("california-lowball", 1, 2, 3, 4, 5, limits=Limits(3000, 6000, 500))
    assert felt.forced == {1: 10, 2: 20, 3: 30}
    assert "Seat 4 acts first, and must open for $60" in felt.prompt.detail
    assert "the bet is $60" in felt.do("street").prompt.detail
    felt.do("undo").do("kill", seat=5)
    assert felt.forced[5] == 60
    assert "the bet is $120" in felt.do("street").prompt.detail
    assert "the bet is $4" in PokerFelt("california-lowball", 1, 2, 3, opening="gypsy").prompt.detail


@pytest.mark.parametrize(
    ("hand", "other", "paid"),
    [
        ("7s 5h 4d 3c 2s", "8s 5d 4c 3h 2h", {1: 14 + 16, 2: 16}),
        ("8d 5h 4d 3c 2s", "9s 5d 4c 3h 2h", {1: 46}),
        ("7s 5h 4d 3c 2s", "6s 5d 4c 3h 2h", {2: 46}),
    ],
)
def test_a_checked_seven_that_wins_voids_the_action_after_the_draw(hand, other, paid):
    felt = PokerFelt("california-lowball", 1, 2).enter((1, 24, hand), (2, 24, other))
    assert felt.do("checked", seat=1, amount=800).award() == paid
    felt.do("close")


def test_the_sources_example_of_guts():
    felt = PokerFelt("guts", 1, 2, 3, 4, 5, 6, limits=Limits(25, 25, 25), collection=())
    assert felt.enter((1, 0, "As Ah"), (2, 0, "Ks Qh"), (3, 0, "2s 2h"), (4, 0, "Ad Kd")).award() == {1: 1.5}
    assert felt.prompt.line == "PAY $1.50 to seat 1 · TAKE $1.50 from each of seats 2, 3 and 4"
    assert (felt.do("close").hand.dead, felt.hand.forced) == (450, ())
    assert felt.refusal("close").detail == "$4.50 was carried into this pot, so enter who wins it."
    assert felt.do("redeal").do("show", seat=5, hand="win").award() == {5: 4.5}
    assert (felt.do("close").hand.dead, len(felt.hand.forced)) == (0, 6)


def test_two_legs_go_with_the_player_and_lock_the_game():
    felt = PokerFelt("dealers-choice", 1, 2, 3).do("choose-game", game="two-leg-stud")
    assert felt.enter((1, 5, "win"), (2, 5, None)).award() == {}
    assert felt.do("close").refusal("choose-game", game="holdem").detail == "$9 is still to be won at Two-Leg Stud."
    assert felt.enter((2, 5, "win"), (1, 5, None)).award() == {}
    felt.do("close").do("move", seat=1, to=6)
    assert felt.enter((6, 5, "win"), (2, 5, None)).award() == {6: 27}
    felt.do("close").do("choose-game", game="holdem")


def test_dealers_choice_needs_a_first_pick_and_a_deck_that_goes_round():
    felt = PokerFelt("dealers-choice", *range(1, 9), seats=8)
    assert (felt.prompt.line, felt.refusal("close").detail) == ("Seat 1 picks the game", "Pick the game first.")
    assert felt.refusal("choose-game", game="anaconda").detail == "Anaconda takes 7 players at most."
    assert felt.do("choose-game", game="razz").do("close").do("close").events[0].game == "razz"


def test_in_chinese_poker_the_fifth_player_holds_the_button_and_sits_out():
    felt = PokerFelt("chinese-poker", 1, 2, 3, 4, 5)
    assert [[*felt.hand.players], [*felt.do("close").hand.players]] == [[2, 3, 4, 5], [1, 3, 4, 5]]
    assert [*felt.do("leave", seat=5).hand.players] == [1, 2, 3, 4]
    assert felt.refusal("put-in", seat=1, amount=100).detail == "Chinese Poker has no use for put-in."


def test_pan_pays_each_condition_once_when_melded_and_again_on_going_out():
    felt = PokerFelt("pan", 1, 2, 3, 4, limits=Limits(100, None, 100)).do("fold", seat=4)
    assert felt.prompt.line == "Seat 4 retires"
    assert felt.do("show", seat=2, hand="5s 5s 5s").prompt.line == "Seat 2: collects $4 from each of seats 1 and 3"
    assert felt.refusal("fold", seat=2).code == "out-of-order"
    assert "neither a set nor a run" in felt.refusal("show", seat=1, hand="4s 4s 4h").detail
    assert (
        felt.do("show", seat=2, hand="5s 5s 5s / Ah 2h 3h").told[0].endswith("collects $1 from each of seats 1 and 3.")
    )
    felt.do("show", seat=2, hand="5s 5s 5s / Ah 2h 3h 4h 5h / 6c 6d 6h")
    assert felt.award() == {1: -12, 2: 26, 3: -12, 4: -2}
    assert felt.prompt.line == "Seat 2 goes out, and collects $16"
    assert felt.do("close").hand.button == 3
    assert felt.prompt.line == "Deal ten each, to the right from seat 2"


def test_the_floor_can_hold_or_waive_a_hand_in_which_nothing_was_entered():
    felt = PokerFelt("holdem", 1, 2).do("hold", complaint="Short pot")
    assert felt.refusal("close").code == "on-hold"
    felt.do("decide", True, decision="It stands").do("waive", True, reason="Birthday")
    assert felt.refusal("undo").code == "needs-supervisor"
    closed = felt.do("close").events[-1]
    assert (closed.collection, closed.forgone[0].fee) == (0, 200)


def test_a_barred_patron_is_not_dealt_in():
    felt = PokerFelt("holdem", 1, 2, 3)
    felt.facts[102] = Facts(barred=True)
    assert felt.refusal("close").detail.startswith("Seat 2: That patron is barred")
    felt.do("leave", seat=2).do("close")


def test_someone_who_sits_during_a_hand_waits_for_a_later_one_and_a_leaver_folds():
    felt = PokerFelt("holdem", 1, 2, 3).do("street").do("leave", seat=3).do("sit", seat=3, patron=9)
    assert felt.enter((1, 8, "win"), (2, 8, None)).award() == {1: 18}
    assert [wager.parts[0].patron for wager in felt.do("close").events[-1].wagers] == [101, 102, 103]
    assert [*felt.hand.players] == [1, 2]
    assert felt.do("close").do("close").hand.players[3] == 9


def test_a_rule_card_gives_the_tables_own_amounts():
    card = rule_card(poker_rules("california-lowball", Limits(3000, 6000, 500)))
    assert "The blinds are $10, $20, $30." in card["Betting"]
    assert card["Collection"][0] == "Each hand pays $2, $4 with 6 or more players."
    assert "Anaconda" in rule_card(poker_rules("dealers-choice"), "anaconda")


@pytest.mark.parametrize(
    ("before", "between", "blinds", "button"),
    [
        ([2], [], {3: 2, 4: 4}, 1),
        ([], [2], {3: 2, 4: 4}, 1),
        ([], [3], {4: 4}, 2),
        ([], [4], {3: 2, 5: 4}, 2),
        ([], [1, 4, 5], {3: 2, 2: 4}, 3),
    ],
)
def test_whoever_leaves_the_big_blind_moves_on_just_one_player(before, between, blinds, button):
    felt = PokerFelt("holdem", 1, 2, 3, 4, 5).do("street")
    for seat in before:
        felt.do("leave", seat=seat)
    felt.do("close")
    for seat in between:
        felt.do("leave", seat=seat)
    assert (felt.forced, felt.hand.button) == (blinds, button)


def test_a_result_that_was_given_cannot_be_dropped_by_the_dealer_alone():
    felt = PokerFelt("holdem", 1, 2, 3).enter((1, 8, "As Ks"), (2, 8, "Ad Jd"), board=BOARD)
    assert felt.do("award").do("undo").refusal("close").code == "needs-supervisor"
    assert felt.do("close", True).events[-1].signed_by == 2


def test_a_leg_outlasts_a_hand_sat_out_and_the_floor_can_put_one_right():
    felt = PokerFelt("two-leg-stud", 1, 2, 3).enter((1, 5, "win"), (2, 5, None)).do("award").do("close")
    felt.do("sit-out", seat=1, away=True).enter((2, 5, "win"), (3, 5, None)).do("award").do("close")
    assert felt.do("sit-out", seat=1, away=False).hand.legs == (1, 2)
    assert felt.refusal("leg", seat=1, has=False).code == "needs-supervisor"
    assert felt.do("leg", True, seat=1, has=False).enter((1, 5, "win"), (2, 5, None)).award() == {}
    assert felt.do("close").do("close-table", True, tray=0).told[0].endswith("is $0. It was $26.")


def test_a_strike_out_goes_with_its_card():
    felt = PokerFelt("baseball", 1, 2, 3).up(s2="3s")
    assert "struck out" in felt.refusal("show", seat=2, hand="win").detail
    assert felt.do("up-card", seat=2, card="8s", replaces="3s").hand.live == [2, 3, 1]


def test_a_follow_game_is_not_ruled_on_the_guess_that_nothing_is_wild():
    felt = PokerFelt("follow-the-queen", 1, 2).enter((1, 9, "Qs Qh 8d 7c 2d 3c 9h"), (2, 9, "5s 5h 4d Kc Jd 8c 7h"))
    assert "last queen up" in felt.refusal("award").detail
    assert felt.do("nothing-follows").award() == {1: 16}
    assert "last queen up" in felt.up(s1="Qs").refusal("award").detail
    assert felt.up(s2="5s").award() == {2: 16}


def test_a_penalty_is_due_until_its_whole_price_is_paid():
    felt = PokerFelt("woolworth", 1, 2).up(s2="5d").do("penalty", seat=2, amount=500)
    assert felt.do("up-card", seat=2, card="Td", replaces="5d").prompt.line == "Seat 2 pays $5, or drops"


@pytest.mark.parametrize(("killer", "opener", "won"), [(3, 4, 9 + 4 + 1 + 2 - 2), (4, 5, 9 + 4 + 1 + 2 + 4 - 2)])
def test_the_first_player_after_the_blinds_opens_unless_they_killed(killer, opener, won):
    felt = PokerFelt("california-lowball", 1, 2, 3, 4, 5, ante_with_blinds=100).do("kill", seat=killer)
    assert f"Seat {opener} acts first" in felt.prompt.detail
    assert felt.enter((killer, 9, "win")).award() == {killer: won}
    felt.do("close")


@pytest.mark.parametrize(
    ("game", "streets", "cards", "following"),
    [
        ("follow-the-queen", 1, {"s2": "Qs"}, 3),
        ("baseball", 0, {"s2": "4s", "s3": "Ks"}, 1),
        ("baseball", 0, {"s2": "4s", "s3": "Ks", "s1": "Kd"}, 2),
        ("seven-card-flip", 0, {"s2": "4s"}, 2),
        ("razz", 0, {"s2": "4s", "s3": "Ks", "s1": "Kd"}, None),
        ("rollover", 1, {"s2": "9s"}, 3),
        ("rollover", 1, {"s2": "9s", "s3": "8s"}, 3),
        ("rollover", 1, {"s2": "9s", "s3": "Ts"}, 1),
    ],
)
def test_the_next_up_card_goes_on_round_the_table(game, streets, cards, following):
    felt = PokerFelt(game, 1, 2, 3)
    for _ in range(streets):
        felt.do("street")
    assert up_cards.next_up(felt.table.rules.variant(game), felt.up(**cards).hand) == following


def test_in_curacao_no_two_players_share_a_rank():
    assert "Bury it" in PokerFelt("curacao-stud", 1, 2).up(s2="Ks").refusal("up-card", seat=1, card="Kd").detail


def test_undoing_back_to_an_earlier_result_tells_the_dealer_what_to_put_right():
    felt = PokerFelt("holdem", 1, 2).enter((1, 10, "As Ah"), (2, 10, "Ks Kh"), board="2c 5d 9h Jc 3s")
    assert felt.award() == {1: 18}
    assert felt.do("fold", seat=1).award() == {2: 18}
    assert felt.do("chips-moved").do("undo").do("undo").to_move == {
        "wager-1-1": "PAY $18",
        "wager-2-1": "TAKE BACK $18",
    }
    assert felt.prompt.line == "Put right: seat 1, PAY $18; seat 2, TAKE BACK $18"
    assert felt.do("close").replayer.rounds == 1
