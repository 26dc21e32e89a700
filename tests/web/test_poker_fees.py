"""Poker's time, button and jackpot fees in a stored room: across days, in corrections, and on paper."""

import pytest

from dealerassist.demo import sample
from dealerassist.service import rooms, verifying
from tests.support.eventful_poker_fees import seat_1_wins
from tests.support.evidence import SECOND, FloorOffice, said
from tests.support.poker import BY_TIME, BY_TIME_WITH_A_JACKPOT, FROM_THE_BUTTON, FROM_THE_POT, poker_rules

WAIVER = sample.WAIVERS[0]


@pytest.fixture
def office(lite_room):
    yield FloorOffice(lite_room)
    verifying.verify(lite_room.service)


def table(office, fees, game="holdem"):
    return office.table("P", poker_rules(game, fees=fees), 1, 2, 3)


def hand(office):
    return office.client.get("/api/v1/tables/P").json["hand"]


def last_correction(office):
    return office.room.entries("round.corrected")[-1].event


def short(office):
    """Dollars, by party."""
    return {each.party.id: each.short // 100 for each in last_correction(office).differences}


def test_a_client_is_told_what_is_due_and_from_whom(office):
    table(office, BY_TIME_WITH_A_JACKPOT)
    assert (hand(office)["collection"], hand(office)["jackpot"]) == (2100, 100)
    assert hand(office)["from_seats"][0] == {"seat": 1, "patron": 1, "what": "time", "fee": 700}


def test_time_is_not_paid_again_after_a_void_or_a_rebuild(office):
    table(office, BY_TIME).do("close")
    office.void("P", 1)
    assert (last_correction(office).figures.collection, short(office)) == (2100, {})
    verifying.rebuild(office.room.service)
    assert hand(office)["collection"] == 0


def test_who_has_paid_is_carried_into_a_new_gaming_day_and_its_bundle(office, tmp_path):
    dealer = table(office, BY_TIME)
    dealer.do("close")
    day = office.next_day()
    dealer.do("close")
    dealer.do("close")
    assert office.room.entries("round.collected")[-1].event.collection == 2100
    snapshot = [each for each in office.room.entries("day.table_opened") if each.table == "P"][-1].event.snapshot
    assert [each.players for each in snapshot.position.time.paid] == [(1, 2, 3)]
    assert "entries" in said(office.export(day=day), tmp_path)


def test_a_table_that_changes_to_time_starts_with_its_next_hand(office):
    dealer = table(office, FROM_THE_POT)
    dealer.do("deal")
    rooms.change_table(office.room.service, None, "P", dealer.table.rules.with_fees(BY_TIME))
    for _ in range(3):
        dealer.do("close")
    assert [entry.event.collection for entry in office.room.entries("round.collected")[-3:]] == [500, 2100, 0]


def test_a_void_that_returns_the_collection_gives_each_payer_theirs_from_the_tray(office):
    table(office, FROM_THE_BUTTON).do("close")
    office.void("P", 1, return_collection=True)
    assert short(office) == {"wager-fee-1-1": 5, "jackpot-drop-1-1": 1, "tray": -6}
    assert {each.patrons for each in last_correction(office).differences} == {(1,), ()}
    assert (last_correction(office).figures.jackpot, last_correction(office).figures.from_seats) == (0, ())


def test_a_void_keeps_a_jackpot_drop_that_is_the_hands_only_fee(office):
    dealer = table(office, BY_TIME_WITH_A_JACKPOT)
    dealer.do("close")
    dealer.do("close")
    office.void("P", 2)
    assert (last_correction(office).figures.jackpot, short(office)) == (100, {})
    office.void("P", 2, return_collection=True)
    assert short(office) == {"table": 1, "tray": -1}


def test_a_hand_is_corrected_to_no_flop_and_the_winner_is_owed_the_difference(office):
    dealer = table(office, FROM_THE_POT)
    seat_1_wins(dealer.do)
    dealer.do("close")
    office.correct("P", 1, poker={"no_flop": True})
    figures = last_correction(office).figures
    assert (figures.collection, figures.jackpot, short(office)) == (200, 100, {"wager-1-1": 3, "tray": -3})
    refused = office.put_right("corrections", "P", 1, changes={"poker": {"board": "2c 7d 9h"}})
    assert "reached the flop or draw" in refused.json["detail"]


@pytest.mark.parametrize("game", ["holdem", "chinese-poker"])
def test_time_that_is_waived_afterwards_and_paid_back_is_not_owed_again(office, game):
    table(office, BY_TIME, game).do("close")
    office.correct("P", 1, waivers=[{"seat": 2, "reason": WAIVER}])
    assert (last_correction(office).figures.rates, short(office)) == (((700, 2),), {"wager-fee-2-1": 7, "tray": -7})
    office.resolve(office.room.entries("round.corrected")[-1], "paid-by-house")
    office.correct("P", 1, waivers=[{"seat": 3, "reason": WAIVER}])
    assert short(office) == {"wager-fee-3-1": 7, "tray": -7}
    refused = office.put_right("corrections", "P", 1, changes={"waivers": [{"seat": 5, "reason": WAIVER}]})
    assert "No time was due from seat 5" in refused.json["detail"]


def test_a_waiver_that_is_lifted_charges_the_button(office):
    dealer = table(office, FROM_THE_BUTTON)
    dealer.do("waive", reason=WAIVER, **SECOND)
    dealer.do("close")
    office.correct("P", 1, waivers=[{"reason": None}])
    assert short(office) == {"wager-fee-1-1": -5, "tray": 5}


@pytest.mark.parametrize(
    ("fees", "counts", "rates"),
    [
        (FROM_THE_POT, {"no_flop_hands": 4}, ((200, 4), (500, 6))),
        (BY_TIME_WITH_A_JACKPOT, {"time_payments": 12}, ((700, 12),)),
    ],
)
def test_a_sheet_counts_every_kind_of_fee(office, fees, counts, rates):
    table(office, fees)
    number = office.paper("P", "tally", hands=10, players=6, **counts)
    tally = office.room.entries("round.collected")[-1].event
    assert (tally.rates, tally.jackpot) == (rates, 1000)
    office.correct("P", number, waivers=[{"reason": WAIVER}])
    assert (last_correction(office).figures.collection, last_correction(office).figures.jackpot) == (0, 1000)


@pytest.mark.parametrize(
    ("fees", "counts", "why"),
    [
        (FROM_THE_POT, {"no_flop_hands": 11}, "Only 10 hands were dealt"),
        (FROM_THE_POT, {"time_payments": 1}, "did not collect by time"),
        (BY_TIME, {"no_flop_hands": 1}, "no smaller collection"),
    ],
)
def test_a_sheet_cannot_count_what_its_table_did_not_charge(office, fees, counts, why):
    table(office, fees)
    with pytest.raises(AssertionError, match=why):
        office.paper("P", "tally", hands=10, players=6, **counts)
