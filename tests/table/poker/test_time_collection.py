"""Time: a flat amount from each seated player, once each half hour. The clock starts on the hour."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.table.base import Dealer
from dealerassist.table.chips.ledger import BOX
from dealerassist.table.poker_charges import half_hour_of
from tests.support.obedient_dealer import ObedientDealer
from tests.support.poker import BY_TIME, BY_TIME_WITH_A_JACKPOT, PokerFelt


@pytest.fixture
def felt():
    return PokerFelt("holdem", 1, 2, 3, fees=BY_TIME)


def payers(felt, how="close", **body):
    """Of the hand that this ends."""
    return [each.patron for each in felt.do(how, **body).closed.from_seats]


def marked(felt):
    return [seat.number for seat in felt.screen().felt.seats if "TIME" in seat.marks]


def test_the_first_hand_collects_from_every_seated_player_and_the_next_from_nobody(felt):
    felt.do("sit-out", seat=3, away=True)
    assert (felt.prompt.line, felt.screen().main.note) == ("Time: $7 from every player", "$21 dropped")
    closed = felt.do("close").closed
    assert (closed.collection, closed.rates) == (2100, ((700, 3),))
    assert {each.seat: each.fee for each in closed.from_seats} == {1: 700, 2: 700, 3: 700}
    assert felt.dropped_in(BOX) == {f"wager-fee-{seat}-1": 7 for seat in (1, 2, 3)}
    assert payers(felt.wait(29)) == []


def test_next_hand_never_records_time_that_the_screen_had_not_asked_for(felt):
    felt.do("close").wait(31)
    assert felt.screen().main.note == "no collection"
    assert payers(felt) == []
    assert marked(felt) == [1, 2, 3]
    assert payers(felt) == [101, 102, 103]


def test_a_hand_whose_first_tap_is_in_the_new_half_hour_collects_for_it(felt):
    before = felt.do("close").wait(31).screen().main
    assert felt.do("street").prompt.line == "Time: $7 from every player"
    assert felt.screen().main.key != before.key
    assert payers(felt) == [101, 102, 103]


def test_an_open_hand_is_not_charged_for_a_half_hour_that_begins_during_it(felt):
    felt.do("close").do("deal").wait(31).do("street")
    assert (payers(felt), payers(felt)) == ([], [101, 102, 103])


def test_someone_who_arrives_later_pays_with_the_next_hand(felt):
    felt.do("close").wait(10).do("deal").do("sit", seat=5, patron=105)
    assert payers(felt) == []
    assert felt.prompt.line == "Time: $7 from seat 5"
    assert (payers(felt), payers(felt)) == ([105], [])


def test_a_table_that_stood_idle_pays_once_when_it_starts_again(felt):
    assert (payers(felt.wait(125)), payers(felt)) == ([101, 102, 103], [])


def test_an_undo_neither_loses_the_time_nor_gives_it_back(felt):
    felt.do("close").wait(31).enter((2, 20, None), (1, 20, "win")).do("award")
    while felt.table.steps:
        felt.do("undo")
    assert (marked(felt), [*felt.to_move]) == ([1, 2, 3], ["wager-1-1"])
    assert (payers(felt, signed=True), payers(felt)) == ([101, 102, 103], [])


def test_a_misdeal_keeps_the_time_and_nothing_else():
    felt = PokerFelt("holdem", 1, 2, 3, fees=BY_TIME_WITH_A_JACKPOT).do("misdeal", reason="exposed")
    assert (felt.closed.collection, felt.closed.jackpot, sum(felt.dropped_in(BOX).values())) == (2100, 0, 21)
    assert "The time stands: drop its $21 now." in felt.prompt.detail
    assert payers(felt) == []


def test_nobody_pays_again_for_a_new_seat_a_new_dealer_or_a_table_that_reopens(felt):
    felt.do("close").do("move", seat=1, to=7).do("leave", seat=2).do("sit", seat=8, patron=102)
    felt.dealer = Dealer(7, 1)
    assert payers(felt.do("take")) == []
    felt.do("close-table", tray=0, signed=True).do("open-table", box="B", tray=0, signed=True)
    assert payers(felt.do("sit", seat=1, patron=103).do("sit", seat=2, patron=109)) == [109]


def test_a_clock_that_is_put_back_charges_nobody_again(felt):
    felt.do("close").wait(31).do("close").do("close").wait(-5)
    assert (payers(felt), payers(felt), payers(felt.wait(5)), payers(felt)) == ([], [], [], [])


def test_one_players_time_is_waived_for_the_whole_half_hour(felt):
    assert felt.refusal("waive", seat=2, reason="Birthday").code == "needs-supervisor"
    assert "give the player's seat" in felt.refusal("waive", reason="Birthday", signed=True).detail
    felt.do("waive", seat=2, reason="Birthday", signed=True)
    assert felt.refusal("waive", seat=2, reason="Birthday", signed=True).code == "no-change"
    assert (marked(felt), payers(felt)) == ([1, 3], [101, 103])
    assert [(each.payer.seat, each.reason, each.fee) for each in felt.closed.forgone] == [(2, "Birthday", 700)]
    assert (payers(felt), payers(felt.wait(30).do("deal"))) == ([], [101, 102, 103])


def test_the_mark_and_the_waiver_follow_a_player_who_moves_during_the_hand(felt):
    felt.do("fold", seat=1).do("move", seat=1, to=6).do("sit", seat=1, patron=109)
    assert marked(felt) == [2, 3, 6]
    assert felt.refusal("waive", seat=1, reason="Birthday", signed=True).code == "no-change"
    assert payers(felt.do("waive", seat=6, reason="Birthday", signed=True)) == [102, 103]


@pytest.mark.parametrize("seed", range(8))
def test_whatever_happens_the_marked_seats_pay_and_nobody_pays_twice_for_a_half_hour(felt, seed):
    luck, paid = Random(seed), Counter()
    for _ in range(150):
        seat, to = luck.sample(range(1, 7), 2)
        name, body = luck.choice(
            [
                *[("close", {}), ("undo", {}), ("sit", {"seat": seat, "patron": luck.randint(101, 107)})] * 2,
                *[("deal", {}), ("street", {}), ("misdeal", {"reason": "exposed"}), ("leave", {"seat": seat})],
                ("move", {"seat": seat, "to": to}),
                ("sit-out", {"seat": seat, "away": luck.random() < 0.3}),
                ("waive", {"seat": seat, "reason": "Birthday"}),
            ]
        )
        on_the_screen, was_open = ObedientDealer(felt).screen().felt.collection, felt.table.opened
        with suppress(Refusal):
            felt.wait(luck.choice((0, 0, 1, 4, 20))).do(name, signed=True, **body)
            if name in ("close", "misdeal"):
                assert felt.closed.collection == on_the_screen
                paid.update((each.patron, felt.closed.charges.time.half_hour) for each in felt.closed.from_seats)
            elif felt.table.opened and not was_open:  # everyone at the table is covered, or is charged now
                covered = felt.table.play.time.paid_for(half_hour_of(felt.now))
                charged = felt.hand.charges.payers.values() if felt.hand.charges else ()
                assert {*felt.hand.players.values()} <= {*covered, *charged}
    assert set(paid.values()) == {1}
    assert sum(felt.dropped_in(BOX).values()) == 7 * len(paid)
    felt.replayer.finish()


def test_a_misdeal_with_chips_to_put_right_still_says_to_drop_the_time():
    felt = PokerFelt("holdem", 1, 2, fees=BY_TIME).do("put-in", seat=1, amount=700).do("put-in", seat=2, amount=700)
    felt.do("show", seat=1, hand="win").do("award").do("misdeal", reason="exposed", signed=True)
    assert felt.to_move
    assert "The time stands: drop its $14 now." in felt.prompt.detail
