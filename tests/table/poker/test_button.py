"""The button, the blinds and who is dealt in, as people come and go."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.replay.replayer import Replayer
from dealerassist.table.poker.state import around
from tests.support.poker import PokerFelt


def dealt(felt):
    return felt.hand.button, [*felt.hand.players], felt.forced


def test_someone_who_sits_between_the_blinds_waits_for_the_button_to_pass():
    felt = PokerFelt("holdem", 1, 2, 4, 6).do("close").do("sit", seat=3, patron=9)
    assert dealt(felt) == (2, [1, 2, 4, 6], {4: 2, 6: 4})
    assert felt.prompt.detail.startswith("Deal seat 3 out until the button has passed.")
    assert felt.refusal("post", seat=3).detail == "Seat 3 waits for the button to pass."
    assert dealt(felt.do("close")) == (4, [1, 2, 3, 4, 6], {6: 2, 1: 4})


def test_someone_who_comes_back_behind_the_blinds_does_not_take_the_button():
    felt = PokerFelt("holdem", 1, 2, 3, 4, 5).do("sit-out", seat=3, away=True).do("close")
    assert dealt(felt.do("sit-out", seat=3, away=False)) == (2, [1, 2, 4, 5], {4: 2, 5: 4})


def test_someone_who_takes_the_last_big_blinds_seat_gets_neither_the_small_blind_nor_the_button():
    felt = PokerFelt("holdem", 1, 2, 3, 4, 5).do("close").do("leave", seat=3).do("sit", seat=3, patron=9)
    assert dealt(felt) == (2, [1, 2, 4, 5], {4: 4})
    assert dealt(felt.do("close")) == (2, [1, 2, 4, 5], {4: 2, 5: 4})
    assert dealt(felt.do("close")) == (4, [1, 2, 3, 4, 5], {5: 2, 1: 4})


def test_someone_who_sits_where_the_big_blind_comes_next_posts_it():
    felt = PokerFelt("holdem", 1, 2, 3, 5).do("close").do("sit", seat=4, patron=9)
    assert dealt(felt) == (2, [1, 2, 3, 4, 5], {3: 2, 4: 4})


def test_at_dealers_choice_a_newcomer_waits_only_in_a_game_with_blinds():
    felt = PokerFelt("dealers-choice", 1, 3, 5, 7).do("choose-game", game="holdem").do("close")
    felt.do("sit", seat=2, patron=8).do("sit", seat=4, patron=9)
    assert dealt(felt) == (3, [1, 2, 3, 5, 7], {5: 2, 7: 4})
    assert dealt(felt.do("choose-game", game="razz"))[:2] == (3, [1, 2, 3, 4, 5, 7])


@pytest.mark.parametrize("game", ["seven-stud", "chinese-poker", "put-and-take"])
def test_with_no_blinds_the_button_goes_on_past_whoever_sits_out_or_has_just_sat(game):
    assert PokerFelt(game, 1, 2, 3, 4).do("close").do("sit-out", seat=2, away=True).hand.button == 3
    assert PokerFelt(game, 1, 2, 3, 4).do("close").do("leave", seat=2).do("sit", seat=2, patron=9).hand.button == 3
    assert PokerFelt(game, 1, 3, 4).do("deal").do("sit", seat=2, patron=9).do("close").hand.button == 3


def test_in_pan_the_deal_goes_on_past_whoever_sits_out_the_way_that_it_was_going():
    assert PokerFelt("pan", 1, 2, 3, 4).do("close").do("sit-out", seat=4, away=True).hand.button == 3
    felt = PokerFelt("pan", 1, 2, 3).do("fold", seat=2).do("fold", seat=3).do("award").do("close")
    assert felt.do("sit-out", seat=2, away=True).hand.button == 3


def test_a_player_who_is_back_before_the_big_blind_has_missed_nothing():
    felt = PokerFelt("holdem", 1, 2, 3, 4, 5).do("deal").do("sit-out", seat=4, away=True).do("close")
    assert felt.do("sit-out", seat=4, away=False).forced == {3: 2, 4: 4}
    assert "passed" not in felt.prompt.detail


def missed_by_seat_4(game="holdem"):
    """It sits out just as the big blind is due there, and is back a hand later."""
    felt = PokerFelt(game, 1, 2, 3, 4, 5, 6).do("close").do("sit-out", seat=4, away=True)
    return felt.do("close").do("sit-out", seat=4, away=False)


def test_whoever_was_away_as_the_big_blind_passed_waits_for_it():
    felt = missed_by_seat_4().do("close")
    assert "The big blind passed seat 4 while away: they wait for it, or post." in felt.prompt.detail
    assert "missed the big blind" in felt.refusal("put-in", seat=4, amount=400).detail
    assert [4 in felt.do("close").hand.players for _ in range(4)] == [False, False, True, True]
    assert felt.forced == {4: 2, 5: 4}


def test_or_posts_it_and_is_dealt_in_at_once():
    felt = missed_by_seat_4().do("close").do("post", seat=4)
    assert dealt(felt) == (5, [1, 2, 3, 4, 5, 6], {6: 2, 1: 4, 4: 4})
    assert felt.enter((2, 8, "win")).award() == {2: 8 + 2 + 4 + 4 - 4}
    assert dealt(felt.do("close")) == (6, [1, 2, 3, 4, 5, 6], {1: 2, 2: 4})


def test_the_verifier_holds_a_post_to_the_big_blind():
    felt, replayer = missed_by_seat_4().do("close").do("post", seat=4).do("close"), Replayer()
    with pytest.raises(Fault, match="the forced bets"):
        for entry in felt.entries:
            replayer(entry.seq, entry.line.replace(b'"post","amount":400', b'"post","amount":100'))


def test_in_lowball_the_way_in_is_to_kill_the_pot():
    felt = missed_by_seat_4("california-lowball").do("close")
    assert "kills the pot" in felt.refusal("post", seat=4).detail
    assert felt.do("kill", seat=4).hand.staked(4) == 800
    assert 4 not in felt.do("undo").hand.players


def test_the_big_blind_is_missed_by_whoever_was_away_at_the_deal_unless_that_is_a_misdeal():
    def back_during_the_hand():
        felt = PokerFelt("holdem", 1, 2, 3, 4, 5).do("close").do("sit-out", seat=4, away=True)
        return felt.do("deal").do("sit-out", seat=4, away=False)

    assert back_during_the_hand().do("close").table.play.missed == (4,)
    assert back_during_the_hand().do("misdeal", reason="exposed").forced == {3: 2, 4: 4}


def test_a_hands_players_are_those_dealt_in_when_it_began():
    one_leaves = PokerFelt("holdem", 1, 2, 3, 4, 5, 6).do("leave-hand", seat=3)
    two_sit = PokerFelt("holdem", 1, 2, 3, 4, 5, 6).do("deal").do("leave", seat=3)
    two_sit.do("sit", seat=3, patron=8).do("sit", seat=7, patron=9)
    for felt in (one_leaves, two_sit):
        assert felt.forced == {2: 2, 3: 4}
        closed = felt.do("close").events[-1]
        assert (closed.collection, [wager.parts[0].patron for wager in closed.wagers]) == (400, [*range(101, 107)])


@pytest.mark.parametrize("game", ["holdem", "california-lowball", "razz"])
@given(
    st.lists(st.lists(st.tuples(st.sampled_from(["seat", "away", "post"]), st.integers(3, 8)), max_size=4), max_size=12)
)
@settings(max_examples=40)
def test_nobody_skips_a_blind_or_gets_the_button_by_sitting_down_or_coming_back(game, breaks):
    """Seats 1 and 2 stay, so that the game never breaks up."""
    felt, owing, guests = PokerFelt(game, 1, 2, 4, 6), set(), iter(range(1, 100))
    for changes in breaks:
        last = felt.hand
        felt.do("close")
        for change, seat in changes:
            if change == "seat" and seat in felt.table.seats:
                felt.do("leave", seat=seat)
            elif change == "seat":
                felt.do("sit", seat=seat, patron=next(guests))
            elif change == "away" and seat in felt.table.seats:
                felt.do("sit-out", seat=seat, away=seat not in felt.table.play.away)
            elif change == "post" and felt.allows("post", seat=seat):
                felt.do("post", seat=seat)
        hand, play = felt.hand, felt.table.play
        assert hand.players[hand.button] == last.players.get(hand.button)
        if not hand.blinds:
            assert [*hand.players] == play.ready
            continue
        big = hand.blinds[-1]
        assert big == around(play.ready, last.blinds[-1])[0]
        for seat, patron in hand.players.items():
            if patron != last.players.get(seat):
                assert seat not in hand.blinds[:-1]
            if patron in owing:
                assert hand.forced_from(seat) == 400
        way = around(play.seats, last.blinds[-1])
        owing = (owing - {*hand.players.values()}) | {play.seats[seat] for seat in way[: way.index(big)]}
