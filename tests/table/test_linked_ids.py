"""One person is one person at a table, and a barred one is not dealt in. The verifier follows every entry."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from types import SimpleNamespace

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.screen.build import build
from dealerassist.screen.focus import Focus
from dealerassist.table.banked import rotation, rotation_clock
from dealerassist.table.commands import Facts
from dealerassist.table.event import Names
from dealerassist.table.wagers import ThirdParty
from tests.support.felt import Felt
from tests.support.poker import BY_TIME, PokerFelt

HOLDER = 7
BARRED = Facts(barred=True)


def link(felt, guest, holder=HOLDER):
    felt.facts[guest] = Facts(same_as=holder)
    return felt


def screen_of(felt):
    return build(felt.table, felt.context, Focus(), Names(), SimpleNamespace(last_rounds=lambda count: []))


def marks(felt):
    return {seat.number: seat.alerts for seat in screen_of(felt).felt.seats if seat.alerts}


def pool(*patrons):
    return [{"patron": patron, "amount": 2500} for patron in patrons]


@pytest.mark.parametrize("new_table", [lambda: Felt(1, 2), lambda: PokerFelt("holdem", 1, 2)])
def test_one_person_takes_one_seat_under_any_of_their_ids(new_table):
    felt = link(link(new_table(), 102), 8)
    for other_id in (HOLDER, 8):
        assert "already in seat 2" in felt.refusal("sit", seat=3, patron=other_id).detail


def test_a_link_between_two_seats_lets_the_round_in_play_finish_and_stops_the_next():
    felt = link(Felt(1, 2, 3).bet(1).deal(), 103, 102)
    assert marks(felt) == {2: ("TWICE",), 3: ("TWICE",)}
    while seat := felt.table.reckoning.waiting_for:
        felt.do("read", seat=seat, hand="push")
    felt.do("close").bet(1)
    assert felt.refusal("no-more-bets").code == "seat-taken"
    assert "seats 2 and 3" in felt.prompt.detail
    assert marks(felt.do("leave", seat=3).finish()) == {}


def test_no_poker_hand_opens_while_one_person_has_two_seats_even_if_one_sits_out():
    felt = link(PokerFelt("holdem", 1, 2, 3).do("street"), 103, 102).do("close")
    assert felt.do("sit-out", seat=3, away=True).refusal("close").code == "seat-taken"
    assert marks(felt) == {2: ("TWICE",), 3: ("TWICE",)}
    felt.do("leave", seat=3).do("close")


def test_nobody_bets_against_their_own_bank_under_another_id():
    felt = link(Felt(1, 2).bet(1), 101)
    assert "own bank" in felt.refusal("wager", seat=2, spot=2, amount=2500, patron=HOLDER).detail
    assert "own bank" in felt.refusal("wager", seat=2, pool=pool(102, HOLDER)).detail
    link(felt, 102, 8)
    assert felt.refusal("stake", bank=2, amount=2500, patron=8).code == "cannot-bank"


def test_one_person_is_not_two_partners_in_a_pool():
    felt = link(Felt(1, 2).bet(1), 8)
    assert "twice" in felt.refusal("wager", seat=2, spot=2, pool=pool(8, HOLDER)).detail
    link(felt.do("wager", seat=2, spot=2, pool=pool(9, HOLDER)), 9)
    assert "twice" in felt.refusal("no-more-bets").detail


def test_money_under_a_seated_players_card_is_the_seated_players():
    felt = link(Felt(1, 2, 3).bet(1, players=[2]), 103).do("stake", bank=2, amount=5000, patron=HOLDER)
    assert felt.table.round.banks[1].seat == 3
    assert link(felt, 102, 8).do("wager", seat=2, amount=3000, patron=8).wagers[2, 1] == [(102, 3000)]


def test_coming_back_under_another_id_is_no_new_turn_at_the_bank():
    felt = link(Felt(1, 2).hand(1).hand(1).do("leave", seat=1), 101).do("sit", seat=3, patron=HOLDER)
    assert "two hands" in felt.refusal("accept-bank", seat=3).detail


def test_the_rotation_clock_does_not_count_one_persons_ids_as_two_people():
    felt = Felt(1, 2, 3, rotation_clock="enforce").hand(1).wait(10).hand(2)
    due = rotation_clock.deadline(felt.table)
    link(felt.do("leave", seat=2).do("sit", seat=2, patron=HOLDER), 102).wait(10).hand(2)
    assert rotation_clock.deadline(felt.table) == due


def test_one_person_behind_a_seat_under_two_ids_is_offered_the_bank_once():
    felt = Felt(1, 2).bet(1)
    for spot, patron in ((2, 8), (3, HOLDER)):
        felt.do("wager", seat=2, spot=spot, amount=2500, patron=patron)
    link(felt.finish(), 8)
    assert [offer.patron for offer in rotation.offers(felt.table, felt.context) if not offer.seated] == [8]


def test_a_backliner_who_was_admitted_stays_admitted_under_their_card():
    felt = Felt(1, 2).bet(1).do("wager", seat=2, spot=2, amount=2500, patron=8).finish()
    link(felt, 8).do("backline", seat=2, allowed=False).bet(1)
    assert felt.refusal("wager", seat=2, spot=2, amount=2500, patron=9).code == "backline-refused"
    felt.do("wager", seat=2, spot=2, amount=2500, patron=HOLDER).finish()


def test_a_third_party_is_not_their_own_second_third_party():
    felt = Felt(1, 2, rotation_clock="enforce")
    for patron in (101, HOLDER):
        felt.facts[patron] = Facts(ThirdParty(patron, "Sample Bank", "B1"), same_as=HOLDER)
    assert felt.bet(1).do("stake", bank=2, amount=5000, patron=HOLDER).finish().table.number == 2


@pytest.mark.parametrize(
    ("found_out", "code"),
    [(Facts(may_not_bank=True), "cannot-bank"), (Facts(ThirdParty(101, "Sample Bank", "B1")), "second-third-party")],
)
def test_a_banker_who_is_identified_after_staking_is_checked_again_at_no_more_bets(found_out, code):
    felt = Felt(1, 2, rotation_clock="enforce").bet(1)
    felt.facts = {101: found_out, 102: Facts(ThirdParty(102, "Another Bank", "B2"))}
    assert felt.refusal("no-more-bets").code == code


def test_time_is_paid_once_a_half_hour_under_any_id():
    felt = link(PokerFelt("holdem", 1, 2, 3, fees=BY_TIME).do("close").do("leave", seat=3), 103)
    assert felt.do("sit", seat=4, patron=HOLDER).do("close").closed.collection == 0
    felt.do("leave", seat=4).wait(60).do("sit", seat=4, patron=HOLDER)
    assert felt.table.seats[4] == HOLDER


@pytest.mark.parametrize(
    ("command", "body"),
    [("waive", {"reason": "Birthday"}), ("deal", {}), ("close", {})],
)
def test_no_signature_deals_a_barred_patron_a_poker_hand(command, body):
    felt = PokerFelt("holdem", 1, 2, 3)
    felt.facts[102] = BARRED
    assert felt.refusal(command, signed=True, **body).code == "barred"
    assert marks(felt) == {2: ("BARRED",)}
    assert felt.prompt.line == "Do not deal. Call the floor"


@pytest.mark.parametrize(("facts", "code"), [(BARRED, "barred"), (Facts(same_as=101), "seat-taken")])
def test_the_floor_holds_a_poker_table_that_may_not_deal_and_that_deals_nobody_in(facts, code):
    felt = PokerFelt("holdem", 1, 2, 3).do("close")
    felt.facts[102] = facts
    felt.do("hold", complaint="Short pot", seat=2)
    assert (felt.table.hold, felt.table.complainant, felt.table.opened) == ("Short pot", 102, False)
    assert felt.refusal("deal", signed=True).code == "on-hold"
    assert felt.refusal("hold", complaint="Again").code == "no-change"
    felt.do("decide", signed=True, decision="It stands")
    assert felt.refusal("deal").code == code
    assert felt.do("leave", seat=2).do("close").table.number == 3


def test_the_floor_holds_a_poker_table_that_has_one_player_left():
    felt = PokerFelt("holdem", 1, 2).do("close").do("leave", seat=2).do("hold", complaint="Short pot")
    assert felt.table.hold and not felt.table.opened


def test_the_dealer_is_not_asked_for_a_barred_players_wager():
    felt = Felt(1, 2, 3, 4).bet(1, players=[2])
    felt.facts[103] = BARRED
    assert felt.prompt.line == "Enter the wager for seat 4"
    assert "no more bets" in felt.do("wager", seat=4, amount=2500).prompt.line


@pytest.mark.parametrize(
    "new_table",
    [
        lambda: Felt(1, 2, 3),
        lambda: Felt(1, 2, 3).hand(1),
        lambda: Felt(1, 2, 3).do("accept-bank", seat=1),
        lambda: Felt(1, 2, 3).bet(1),
        lambda: PokerFelt("holdem", 1, 2, 3),
    ],
)
def test_do_not_deal_gives_its_reason_first_and_offers_no_way_on(new_table):
    felt = link(new_table(), 103, 102)
    felt.table = replace(felt.table, first_on_new_terms=felt.table.number)
    screen = screen_of(felt)
    assert screen.prompt.line == "Do not deal. Call the floor"
    assert screen.prompt.detail.startswith("One patron has seats 2 and 3") and "have changed" in screen.prompt.detail
    assert (screen.panel.template, screen.main, screen.second) == ("notice", None, None)


def test_a_patron_who_is_barred_during_a_hand_is_left_out_of_its_redeal():
    felt = PokerFelt("jacks-or-better", 1, 2, 3).do("deal")
    felt.facts[102] = BARRED
    assert felt.refusal("redeal").code == "barred"
    assert felt.do("leave", seat=2).do("redeal").hand.live == [3, 1]


def test_a_barred_player_is_not_dealt_a_hand_for_a_backliner():
    felt = Felt(1, 2, 3, 4).bet(1, players=[2]).do("wager", seat=3, spot=2, amount=2500, patron=8)
    felt.facts = {103: BARRED, 104: BARRED}
    assert felt.refusal("wager", seat=4, spot=2, amount=2500, patron=9).code == "barred"
    assert felt.refusal("no-more-bets").detail.startswith("Seat 3")
    assert marks(felt) == {3: ("BARRED",), 4: ("BARRED",)}


def test_a_barred_backliners_wager_is_named():
    felt = Felt(1, 2).bet(1).do("wager", seat=2, spot=2, amount=2500, patron=8)
    felt.facts[8] = BARRED
    assert felt.prompt.detail.startswith("The wager on seat 2, backline 1")


def test_a_round_of_collections_only_is_not_dealt_to_a_barred_player():
    felt = Felt(1, 2, 3, records="collections").do("accept-bank", seat=1)
    felt.facts[103] = BARRED
    assert felt.refusal("collect", action=5000).code == "barred"
    felt.do("leave", seat=3).do("collect", action=5000)


def test_an_undo_does_not_put_a_barred_patrons_wager_back_in_play():
    felt = Felt(1, 2, 3).bet(1).deal()
    felt.facts[103] = BARRED
    assert felt.do("wager", seat=3, amount=0, signed=True).refusal("undo", signed=True).code == "barred"


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_linked_and_barred_no_round_goes_into_play_against_the_rules(seed):
    chance, felt, rounds = random.Random(seed), Felt(1, 2, 3), 0
    holders, guests = [1, 2, 3, 4, 5], [101, 102, 103, 104]
    links, barred = {}, set()
    for _ in range(800):
        seat, patron = chance.randint(1, 4), chance.choice(holders + guests)
        if chance.random() < 0.2:
            links[chance.choice(guests)] = chance.choice([None, *holders])
            barred = set(chance.sample(holders + guests, chance.randint(0, 1)))
            felt.facts = {
                p: Facts(same_as=links.get(p), barred=(links.get(p) or p) in barred) for p in holders + guests
            }
        name, body = chance.choice(
            [
                ("sit", {"seat": seat, "patron": patron}),
                ("leave", {"seat": seat}),
                ("accept-bank", {"seat": seat}),
                ("stake", {"amount": 50_000}),
                ("stake", {"bank": 2, "amount": 5000, "patron": patron}),
                ("wager", {"seat": seat, "amount": 2500}),
                ("wager", {"seat": seat, "spot": 2, "pool": pool(patron, chance.choice(holders))}),
                ("wager", {"seat": seat, "spot": 2, "amount": 0}),
                *((name, {}) for name in ("repeat", "undo", "all-decline", "new-game", "withdraw-bank")),
            ]
        )
        with suppress(Refusal):
            felt.do(name, **body)
        with suppress(Refusal):
            if chance.random() < 0.4:
                felt.do("no-more-bets")
        round = felt.table.round
        if round.bets_closed:
            seated = [links.get(p) or p for p in felt.table.seats.values()]
            banks, wagers = (
                [[links.get(part.patron) or part.patron for part in each.parts] for each in money]
                for money in (round.banks, round.wagers)
            )
            assert all(len(set(people)) == len(people) for people in (seated, *banks, *wagers))
            assert not {*chain(*banks)} & {*chain(*wagers)}
            assert not barred & {*chain(*banks, *wagers)}
            felt.do("dice", total=9)
            while waiting := felt.table.reckoning.waiting_for:
                felt.do("read", seat=waiting, hand="push")
            felt.do("close")
            rounds += 1
    assert rounds
