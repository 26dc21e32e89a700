"""Every game, played through the table by chance, with the verifier following."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealerassist.common.refusal import Refusal
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.room.corrections import poker
from dealerassist.room.corrections.figures import Changes, differences, figures_of, voided
from dealerassist.table.any_table import legal, refusal_of, rule_card
from dealerassist.table.closing import RoundClosed, RoundSettled
from dealerassist.table.event import Names
from dealerassist.table.poker.legal_commands import samples
from dealerassist.table.poker.rules import IDS
from tests.support.poker import PokerFelt


def check_the_money(felt):
    """What the seats lose is in the box or the next pot, and the hand rules the same again."""
    for closed in (entry.event for entry in felt.entries if entry.type == RoundSettled.type):
        figures, request = figures_of(closed), closed.request
        from_the_pot = (closed.ruling.collection or 0) + (closed.ruling.carried or 0)
        assert sum(figures.seat_nets().values()) + from_the_pot == poker.other_chips(figures), request
        assert poker.rule_again(figures, Changes()) == figures
        assert sum(each.short for each in differences(figures, voided(figures, False))) == 0


@pytest.mark.parametrize("game", IDS)
@settings(max_examples=4)
@given(st.integers())
def test_no_chip_is_made_or_lost_in_any_game(game, seed):
    felt = PokerFelt(game)
    player = PokerPlayer(felt.table, lambda: felt.context, felt.send, range(1, 30), Random(seed))
    for _ in range(4):
        player.settle_a_round()
    assert felt.replayer.rounds == 4
    assert all(entry.event.words(Names()) for entry in felt.entries)
    assert all(rule_card(felt.table.rules).values())
    check_the_money(felt)


@pytest.mark.parametrize("game", IDS)
@settings(max_examples=2)
@given(st.integers())
def test_any_taps_in_any_order_are_taken_or_refused_and_undo_takes_back_just_one(game, seed):
    felt, luck = PokerFelt(game, 1, 2, 3), Random(seed)
    for _ in range(60):
        before, context = felt.table, felt.context
        by_name = {command.name: command for command in sorted(samples(before), key=lambda _: luck.random())}
        weights = {"close": 0.3, "misdeal": 0.1, "leave": 0.3, "sit-out": 0.3, "award": 4, "show": 4, "put-in": 4}
        name = luck.choices([*by_name], [weights.get(name, 1) for name in by_name])[0]
        if refusal_of(before, by_name[name], context):
            continue
        felt.send(by_name[name])
        assert felt.prompt.line
        if name != "undo" and not isinstance(felt.events[-1], RoundClosed) and luck.random() < 0.15:
            assert felt.do("undo").table.play == before.play
    assert {"close", "sit", "undo", "choose-game", "sit-out"} & {*legal(felt.table, felt.context)}
    with suppress(Refusal):
        felt.do("award").do("close")
    check_the_money(felt)


@pytest.mark.parametrize("game", ["holdem", "california-lowball"])
@given(st.lists(st.sets(st.integers(1, 8), min_size=2), min_size=2, max_size=8))
@settings(max_examples=30)
def test_whoever_comes_and_goes_the_big_blind_moves_to_the_next_player(game, rosters):
    felt, last = PokerFelt(game), None
    for seats in rosters:
        for seat in seats - felt.table.seats.keys():
            felt.do("sit", seat=seat, patron=seat)
        for seat in felt.table.seats.keys() - seats:
            felt.do("leave", seat=seat)
        posting = [each.seat for each in felt.hand.forced]
        assert len(set(posting)) == len(posting) and {*posting, felt.hand.button} <= seats
        assert felt.hand.button != posting[-1]
        assert last is None or posting[-1] == min(seats, key=lambda seat: (seat - last - 1) % 8)
        last = posting[-1]
        felt.do("close")
