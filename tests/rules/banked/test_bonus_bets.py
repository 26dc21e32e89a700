"""What every bonus bet shares, and then Fortune, Envy, ace-high and Face Up."""

import pytest

from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.fortune import lines_of
from dealerassist.rules.banked.bets.offered import check_offered
from dealerassist.rules.banked.games import GAMES
from tests.rules.banked.asking import bet, common, refused, rows, ruled, seat

FORTUNE, ACE_HIGH = common("fortune"), common("ace-high")
TWO_JACKS = "Jc Jd 9c 7d 4c 3d 2c"
AN_ACE = "Ac Qd 9c 7d 4c 3d 2c"
THE_JOKER = "Jk Qd 9c 7d 4c 3d 2c"
A_QUEEN = "Qc Jd 9c 7d 4c 3d 2c"
A_FLUSH = "Kh Th 8h 6h 2h 5s 3s"
FOUR_FIVES = "5s 5h 5d 5c Ks 8s 2d"
ANOTHER_ACE = "As Kh Th 8s 6h 4s 2h"
A_FOUL = "Kh Th 8h 6s 2h / 5s 5h"


def double_hand(banker, *seats, offered=(FORTUNE,), **more):
    return ruled("double-hand-poker", banker, *seats, offered=list(offered), **more)


def fortune(number, line, amount=500, hand="push", **more):
    return seat(number, hand, bet("fortune", amount), makes={"fortune": line}, **more)


@pytest.mark.parametrize("bonus", BETS.values(), ids=BETS)
def test_each_bets_common_table_is_sound_in_each_of_its_games(bonus):
    for game in bonus.games:
        check_offered([bonus.common], GAMES[game])
    assert {*bonus.implies, *(line for lines in bonus.implies.values() for line in lines)} <= set(bonus.lines)


@pytest.mark.parametrize(
    ("pays", "expected"),
    [
        ({"flush": [4, 1], "straight": [2, 1]}, ("win", "flush", 2000)),
        ({"flush": [4, 1], "straight": [9, 2]}, ("win", "straight", 2200)),
        ({"straight": [0, 1]}, ("push", "straight", 0)),
        ({"full-house": [5, 1]}, ("lose", None, -500)),
    ],
)
def test_a_bet_is_paid_on_its_best_paying_line_rounded_down_to_the_chip(pays, expected):
    both = seat(2, "Kh Th 8h 6h 5h 9s 7s", bet("fortune"))
    answer = double_hand(TWO_JACKS, both, offered=[{"bet": "fortune", "pays": pays}])
    assert rows(answer, "outcome", "line", "net")[1] == expected


def test_what_is_over_a_bets_own_maximum_has_no_action():
    answer = double_hand(
        None, fortune(2, "flush", 1500), fortune(3, "nothing", 1500), offered=[FORTUNE | {"max": 1000}]
    )
    assert rows(answer, "in_play", "cover", "net")[2:] == [(1000, "full", 4000), (1000, "full", -1000)]


@pytest.mark.parametrize(
    ("settle_by", "order"),
    [
        ("bet", [(2, None), (3, None), (2, "ace-high"), (2, "fortune"), (3, "fortune"), (2, "envy")]),
        ("seat", [(2, None), (2, "ace-high"), (2, "fortune"), (3, None), (3, "fortune"), (2, "envy")]),
    ],
)
def test_bets_settle_in_the_order_offered_and_envy_is_always_last(settle_by, order):
    seats = fortune(3, "four-of-a-kind"), seat(2, "win", bet("fortune"), bet("ace-high"), makes="nothing")
    answer = double_hand(None, *seats, offered=[ACE_HIGH, FORTUNE], options={"settle_by": settle_by})
    assert rows(answer, "seat", "bet") == order


def test_a_short_bank_pays_part_of_a_bonus_and_never_reaches_the_next():
    answer = double_hand(None, fortune(2, "flush", hand="lose"), fortune(3, "nothing"), banks=[2500])
    assert rows(answer, "cover", "net") == [("full", -1000), ("full", 0), ("partial", 1500), ("none", 0)]


def test_a_bonus_bet_pays_no_fee_and_no_commission():
    fees = {"player": [{"from": 0, "fee": 100}], "banker": [{"from": 0, "fee": 200}, {"from": 1100, "fee": 500}]}
    answer = double_hand(
        None, fortune(2, "flush", hand="win"), banks=[9000], fees=fees, options={"commission_bp": 1000}
    )
    assert rows(answer, "net", "commission") == [(900, 100), (2000, None)]
    assert answer["fees"] == {"players": 100, "banks": 200}


@pytest.mark.parametrize(("call", "nets"), [("foul", [-1000, 2000]), ("dead", [0, 0])])
def test_a_foul_leaves_a_bonus_bet_standing_and_a_dead_hand_gives_it_no_action(call, nets):
    assert rows(double_hand(TWO_JACKS, seat(2, A_FLUSH, bet("fortune"), floor={"call": call})), "net") == nets


def test_the_cards_speak():
    assert rows(double_hand(TWO_JACKS, fortune(2, "nothing", hand=A_FLUSH)), "line")[1] == "flush"
    said = refused(double_hand, TWO_JACKS, fortune(2, "full-house", hand=A_FLUSH))
    assert said == "impossible-hand: Seat 2: the cards do not make Full house."


def test_a_reading_is_also_every_line_that_it_must_include():
    answer = double_hand(None, fortune(2, "royal-flush"), offered=[{"bet": "fortune", "pays": {"flush": [4, 1]}}])
    assert rows(answer, "line", "net")[1] == ("flush", 2000)


def test_a_bet_needs_cards_or_a_reading_only_if_a_bank_reaches_it():
    unsaid = seat(2, "win", bet("fortune"))
    assert rows(double_hand(None, unsaid, banks=[1000]), "outcome", "cover")[1] == (None, "none")
    assert refused(double_hand, None, unsaid).startswith("bad-request: Seat 2 has a bonus bet that no cards decide")


@pytest.mark.parametrize(
    ("one_seat", "offered", "names"),
    [
        (seat(2, "win", bet("fortune")), [], "'fortune', which is not offered"),
        (seat(2, "win", bet("envy")), [FORTUNE], "'envy', which is not offered"),
        (seat(2, "win", bet("fortune", spot=2)), [FORTUNE], "spot 2 needs a base wager"),
        (seat(2, "win", bet("fortune"), bet("fortune")), [FORTUNE], "given twice"),
        (seat(2, "win", bet("fortune", 550)), [FORTUNE], "$5.50"),
        (seat(2, "win", bet("fortune", 0)), [FORTUNE], "seat 2"),
        (fortune(2, "two-pair"), [FORTUNE], "no line 'two-pair'"),
        (seat(2, "win", makes={"ace-high": "both"}), [FORTUNE], "'ace-high', which is not offered"),
        (seat(2, "win", makes="flush"), [FORTUNE], "makes"),
        (seat(2, "win"), [common("buster")], "no bonus bet 'buster'"),
        (seat(2, "win"), [FORTUNE, FORTUNE], "offered twice"),
        (seat(2, "win"), [FORTUNE | {"pays": {}}], "at least one line"),
        (seat(2, "win"), [FORTUNE | {"pays": {"pair": [1, 1]}}], "no line 'pair'"),
        (seat(2, "win"), [FORTUNE | {"pays": {"flush": [4, 0]}}], "to 0"),
        (seat(2, "win"), [FORTUNE | {"pays": {"flush": [-4, 1]}}], "flush"),
        (seat(2, "win"), [FORTUNE | {"pays": {"flush": 4}}], "flush"),
        (seat(2, "win"), [ACE_HIGH | {"envy": {"both": 500}}], "no Envy"),
        (fortune(2, "flush", 10**11), [FORTUNE | {"pays": {"flush": [10**6, 1]}}], "could win more than"),
    ],
)
def test_a_bet_or_a_pay_table_that_cannot_be_is_a_bad_request(one_seat, offered, names):
    said = refused(double_hand, None, one_seat, offered=offered)
    assert said.startswith("bad-request") and names in said


@pytest.mark.parametrize(
    ("cards", "best"),
    [
        ("As 2s 3s 4s 5s 6s 7s", "seven-card-straight-flush"),
        ("As Ks Qs Js Jk Kh Qh", "royal-and-match"),
        ("As Ks Qs Js Ts Kh Jk", "royal-flush"),
        ("As Ks Qs Js Ts 9s Jk", "seven-card-straight-flush-joker"),
        ("As Ah Ad Ac Jk 2s 7d", "five-aces"),
        ("Ks Kh Kd Jk 9c 2s 7d", "three-of-a-kind"),
        ("As Jk 9c 9d 2s 2d 7h", "three-pair"),
        ("Qs Kh Ad 2c 3s 8d 9h", None),
    ],
)
def test_fortune_takes_the_joker_as_a_bug(cards, best):
    assert next(iter(lines_of(cards.split())), None) == best


def test_fortune_is_the_same_however_the_hand_is_set_and_whatever_the_joker_is_at_the_table():
    split_up = seat(2, "5s 5h Ks Jk 2d / 5d 8s", bet("fortune"))
    assert rows(double_hand(TWO_JACKS, split_up, options={"joker": "wild"}), "line")[1] == "three-of-a-kind"


def envy(answer):
    return [row[1:] for row in rows(answer, "bet", "seat", "spot", "net") if row[0] == "envy"]


def test_envy_is_one_row_for_every_other_seats_hand_each_at_its_best_whether_or_not_it_bet():
    answer = double_hand(
        None,
        seat(
            2, "win", bet("fortune"), bet("fortune", 400, 2), bet("fortune", 900, 3), wagers=[1000] * 3, makes="nothing"
        ),
        fortune(3, "royal-flush"),
        seat(4, "win", makes={"fortune": "four-of-a-kind"}),
    )
    assert envy(answer) == [(2, 1, 5500), (2, 3, 5500), (3, 1, 500)]


def test_nobody_envies_the_banker_or_the_house():
    assert envy(double_hand(FOUR_FIVES, fortune(2, "nothing"))) == []
    house = {"seat": 3, "hand": FOUR_FIVES, "wager": 1000}
    assert envy(double_hand(TWO_JACKS, fortune(2, "nothing"), banks=[2000], house=house)) == []


def test_a_dead_hand_neither_gets_envy_nor_earns_it_for_others():
    dead = fortune(3, "royal-flush", floor={"call": "dead"})
    assert envy(double_hand(None, fortune(2, "four-of-a-kind"), dead)) == []


@pytest.mark.parametrize(
    ("banker", "hand", "makes", "line"),
    [
        (AN_ACE, A_FLUSH, None, "banker"),
        (THE_JOKER, A_FLUSH, None, "banker-with-joker"),
        (THE_JOKER, ANOTHER_ACE, None, "both"),
        ("Kc Qd 9c 7d 4c 3d 2c", ANOTHER_ACE, None, None),
        ("Ac Jk 9c 7d Jd 3d 8d", ANOTHER_ACE, None, None),
        ("Ac Qd 9c 5d 4c 3d 2c", ANOTHER_ACE, None, None),
        ("Jk Qc 9c 7d 4c 3d 2c", ANOTHER_ACE, None, None),
        (TWO_JACKS, "win", None, None),
        (AN_ACE, "win", "both", "both"),
        (THE_JOKER, "win", "nothing", "banker-with-joker"),
        ({"pushes": True}, "unread", "nothing", "banker"),
        ({"pushes": True}, ANOTHER_ACE, "banker", "both"),
        (None, "push", "banker-with-joker", "banker-with-joker"),
    ],
)
def test_ace_high_needs_a_banker_with_an_ace_or_the_bug_and_nothing_better(banker, hand, makes, line):
    one_seat = seat(2, hand, bet("ace-high"), makes={"ace-high": makes} if makes else {})
    assert rows(double_hand(banker, one_seat, offered=[ACE_HIGH], options={"pushes_on": "A"}), "line")[1] == line


def test_a_banker_who_is_read_as_queen_high_is_not_ace_high():
    one_seat = seat(2, "unread", bet("ace-high"), makes={"ace-high": "banker"})
    said = refused(double_hand, {"pushes": True}, one_seat, offered=[ACE_HIGH], options={"pushes_on": "Q"})
    assert said.startswith("impossible-hand")


@pytest.mark.parametrize(
    ("pushes_on", "banker", "outcome"),
    [
        ("A", AN_ACE, "push"),
        ("A", THE_JOKER, "push"),
        ("A", A_QUEEN, "lose"),
        ("Q", A_QUEEN, "push"),
        ("Q", THE_JOKER, "lose"),
        ("never", AN_ACE, "lose"),
    ],
)
def test_face_up_pushes_every_wager_on_exactly_its_high_card_even_a_foul_hands(pushes_on, banker, outcome):
    seats = seat(2, A_FOUL), seat(3, "unread", floor={"call": "foul"})
    assert rows(double_hand(banker, *seats, options={"pushes_on": pushes_on}), "outcome") == [outcome] * 2


@pytest.mark.parametrize("banker", [AN_ACE, {"pushes": True}])
def test_when_every_wager_pushes_a_seat_is_read_only_for_its_bonus_bets(banker):
    answer = double_hand(banker, seat(2, "unread"), fortune(3, "flush", hand="unread"), options={"pushes_on": "A"})
    assert rows(answer, "outcome", "net") == [("push", 0), ("push", 0), ("win", 2000)]


def test_the_dealer_reads_a_push_only_where_the_settings_and_the_cards_allow_one():
    assert refused(double_hand, {"pushes": True}, seat(2, "push")).startswith("bad-request")
    said = refused(double_hand, {"pushes": True, "hand": TWO_JACKS}, seat(2, "push"), options={"pushes_on": "A"})
    assert said.startswith("impossible-hand")
