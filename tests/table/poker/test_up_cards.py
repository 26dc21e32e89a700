"""What the cards that are face up allow and mean, as the rules of the house."""

import pytest

from tests.support.poker import PokerFelt


def on_street(number, game, *seats):
    felt = PokerFelt(game, *seats)
    for _ in range(number):
        felt.do("street")
    return felt


def turn_up(felt, seat, cards):
    for card in cards.split():
        felt.do("up-card", seat=seat, card=card)
    return felt


def test_nothing_follows_a_queen_that_is_the_last_card_up():
    felt = on_street(0, "follow-the-queen", 1, 2).up(s2="Qs", s1="7h")
    felt.do("street").up(s2="2c", s1="3c").do("street").up(s2="4c", s1="5c").do("street")
    assert felt.up(s2="Qd").prompt.line == "The next card up will be wild"
    assert felt.up(s1="Qh").prompt.line == "That is the last card up. Wild now: nothing"
    assert felt.screen().felt.wild == "nothing"


def test_the_last_card_up_is_known_from_the_street_alone_and_goes_to_the_last_player_still_in():
    felt = on_street(3, "follow-mary", 1, 2, 3).do("fold", seat=1)
    assert felt.up(s3="Qh").prompt.line == "That is the last card up. Wild now: queens"


def test_after_the_last_street_up_no_card_is_promised():
    felt = on_street(4, "follow-the-queen", 1, 2).up(s1="Qh")
    assert felt.prompt.line == "Enter the card that came up next, if one did"
    assert felt.do("nothing-follows").screen().felt.wild == "nothing"


def test_in_mexican_poker_a_joker_dealt_down_comes_up_only_as_a_turned_hole_card():
    felt = PokerFelt("mexican-poker", 1, 2)
    assert "enter the joker dealt up" in felt.refusal("up-card", seat=2, card="Jk").detail
    assert "enter the joker dealt up" in felt.screen(panel="up", seat=2).panel.shows["fault"]
    assert felt.allows("up-card", seat=2, card="Jk^")
    felt.up(s2="Ks", s1="2c").do("street").up(s2="Jk^")
    keys = {key.name: key.button for key in felt.screen(panel="up", seat=2, card="Jk^").panel.shows["keys"]}
    assert felt.do("up-card", **keys["Jk"].body).hand.up_cards(2) == ["Ks", "Jk"]
    assert not felt.allows("up-card", seat=1, card="Jk", replaces="2c")


def test_in_rollover_whoever_runs_out_without_leading_is_out():
    felt = turn_up(on_street(1, "rollover", 1, 2, 3).up(s2="As"), 3, "2c 3d 5h 7s 9c Jd Kh")
    assert (felt.prompt.line, felt.prompt.detail) == (
        "Seat 3 has no cards left, and is out",
        "Seat 1 turns cards up until it leads.",
    )
    assert (felt.hand.live, [seat.number for seat in felt.screen().felt.seats if seat.is_next]) == ([2, 1], [])
    assert felt.do("up-card", seat=3, card="Jh", replaces="Kh").hand.live == [2, 3, 1]
    assert felt.prompt.line.startswith("Seat 3 acts first")


def test_a_leader_who_has_no_cards_left_is_not_asked_to_turn_one():
    felt = turn_up(on_street(1, "rollover", 1, 2).up(s2="As"), 1, "2c 3d 5h 7s 9c Jd Jh")
    assert felt.up(s2="Ad").prompt.detail == "Then the showdown."


@pytest.mark.parametrize(("game", "first_roll"), [("anaconda", 4), ("pass-the-garbage", 2), ("screwy-louie", 2)])
def test_cards_rolled_after_the_passing_say_who_acts_first(game, first_roll):
    assert "Seat 1 acts first" in on_street(first_roll, game, 1, 2).up(s2="9s", s1="Kd").prompt.detail


@pytest.mark.parametrize(("game", "earns"), [("baseball", "4s"), ("night-baseball", "4s"), ("football", "2s")])
def test_a_hand_has_an_extra_card_only_for_one_that_earns_it(game, earns):
    felt = PokerFelt(game, 1, 2)
    assert "can have 7" in felt.refusal("show", seat=1, hand="As Ks Qs Js Ts 8h 7h 5h").detail
    assert felt.allows("show", seat=1, hand=f"As Ks Qs Js Ts 8h 7h {earns}")
    assert "can have 8" in felt.refusal("show", seat=1, hand=f"As Ks Qs Js Ts 8h 7h 5h {earns}").detail


def test_in_baseball_a_four_earns_a_card_only_when_it_is_face_up():
    felt = turn_up(PokerFelt("baseball", 1, 2), 1, "As Ks Qs Js")
    assert "can have 7" in felt.refusal("show", seat=1, hand="As Ks Qs Js Ts 8h 7h 4s").detail
    assert felt.refusal("up-card", seat=1, card="4s").detail == "Seat 1 has all of its up cards."
    felt.do("up-card", seat=1, card="4s", replaces="Js").up(s1="Js")
    assert "Undo that first" in felt.refusal("up-card", seat=1, card="5s", replaces="4s").detail


@pytest.mark.parametrize(
    ("game", "cards", "focus", "why"),
    [
        ("razz", "As", {"panel": "hand", "seat": 2}, "entered already"),
        ("razz", "As 2s 3s 4s", {"panel": "up", "seat": 1}, "has all of its up cards. To change one"),
        ("curacao-stud", "As", {"panel": "up", "seat": 2}, "Bury it"),
        ("holdem", "", {"panel": "board", "pieces": "As 2s 3s 4s 5s"}, "Take one back"),
    ],
)
def test_a_grey_key_has_its_reason_and_a_way_on(game, cards, focus, why):
    shows = turn_up(PokerFelt(game, 1, 2), 1, cards).screen(**focus).panel.shows
    assert not all(key.button for key in shows["keys"])
    assert why in f"{shows['fault']} {shows['grey']}"
