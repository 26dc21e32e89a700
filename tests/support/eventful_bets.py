"""The eventful room's tables with bonus bets: HB, where a player may bank against the house, and baccarat BC."""

from dataclasses import replace

from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.service import rooms
from tests.support.evidence import SECOND
from tests.support.felt import rules

FORTUNE = PayTable("fortune", {"flush": (4, 1)}, max=1000, envy={"five-aces": 25_000}, envy_from=500)
RICHER = replace(FORTUNE, pays={"flush": (5, 1)})


def a_hand_of_the_houses(do):
    do("wager", seat=2, amount=4000)
    do("wager", seat=3, amount=4000)
    do("bonus-bet", seat=3, bet="fortune", amount=300)
    do("bonus-bet", seat=3, bet="fortune", amount=500)
    do("no-more-bets")
    do("dice", total=9)
    do("banker-pushes")
    do("close")


def seat_2_banks(do):
    do("accept-bank", seat=2)
    do("house-wager", amount=3000)
    do("stake", amount=20_000)
    do("repeat")
    do("no-more-bets")
    do("dice", total=9)
    do("read", seat=1, hand="lose")
    do("read-bonus", seat=3, bet="fortune", line="flush")
    do("read", seat=3, hand="lose")


def first_day(office):
    """At HB, a player banks round 2, round 3 is a misdeal, and round 5 is left open with new rules waiting."""
    terms = rules(
        "double-hand-poker", house=True, offered=(FORTUNE,), pushes_on="Q", player_banking="on", commission_bp=500
    )
    do = office.table("HB", terms, 2, 3, 4).do
    a_hand_of_the_houses(do)
    seat_2_banks(do)
    do("close")
    do("repeat")
    do("wager", seat=4, amount=1000)
    do("bonus-bet", seat=4, bet="fortune", amount=200)
    do("leave", seat=4)
    do("no-more-bets")
    do("misdeal", reason="exposed", **SECOND)
    a_hand_of_the_houses(do)
    seat_2_banks(do)
    rooms.change_table(office.room.service, None, "HB", replace(terms, offered=(RICHER,)))

    do = office.table("BC", rules("baccarat", house=True, offered=("tie",)), 1).do
    do("wager", seat=1, side="banker", amount=2000)
    do("bonus-bet", seat=1, bet="tie", amount=500)
    do("no-more-bets")
    do("coup", coup="9s Kd / 5h 4c")


def second_day(office):
    office.room.dealer(table="BC").do("close")
    do = office.room.dealer(table="HB").do
    do("close")
    a_hand_of_the_houses(do)
    office.correct("HB", 2, hands=[{"seat": 3, "hand": "push"}])
