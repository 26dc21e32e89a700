"""The eventful room's tables that charge in poker's other ways: PP from the pot, PB from the button, and PT by time."""

from dataclasses import replace

from dealerassist.demo import sample
from dealerassist.service import rooms
from tests.support.evidence import SECOND
from tests.support.poker import BY_TIME_WITH_A_JACKPOT, FROM_THE_BUTTON, FROM_THE_POT, NO_BIG_BET, poker_rules

WAIVER = sample.WAIVERS[0]


def seat_1_wins(do):
    do("put-in", seat=1, amount=2000)
    do("put-in", seat=2, amount=2000)
    do("show", seat=1, hand="win")
    do("award")


def first_day(office):
    """At each, round 1 is ruled, 2 is one tap and 3 is a misdeal. Round 4 is left open, with new rules waiting."""
    for name, fees in (("PP", FROM_THE_POT), ("PB", FROM_THE_BUTTON), ("PT", BY_TIME_WITH_A_JACKPOT)):
        rules = poker_rules("holdem", NO_BIG_BET, fees=fees, pot_limit="on")
        do = office.table(name, rules, 1, 2, 3).do
        if fees.time_collection:
            do("waive", seat=3, reason=WAIVER, **SECOND)
        else:
            do("no-flop")
        seat_1_wins(do)
        do("close")
        for seat, ending in ((4, {}), (5, {"reason": "exposed"})):
            do("sit", seat=seat, patron=seat)
            do("misdeal" if ending else "close", **ending)
        do("sit", seat=6, patron=6)
        seat_1_wins(do)
        rooms.change_table(office.room.service, None, name, replace(rules, jackpot_drop=200))
    office.paper("PP", "tally", hands=5, players=4, no_flop_hands=2)


def second_day(office):
    for name in ("PP", "PB", "PT"):
        office.room.dealer(table=name).do("misdeal", reason="exposed", **SECOND)
        office.correct(name, 1, wagers=[{"seat": seat, "amounts": [3000]} for seat in (1, 2)])
        office.void(name, 2)
        office.void(name, 2, return_collection=True)
    office.correct("PP", 1, poker={"no_flop": False})
    office.correct("PB", 1, waivers=[{"reason": WAIVER}])
    office.correct("PT", 1, waivers=[{"seat": 3, "reason": None}])
    office.void("PT", 3, return_collection=True)
