"""The Double Hand house way: its rates against the published ones, its speed, and the first answer's wait."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from importlib import import_module
from importlib.metadata import distribution
from math import sqrt
from random import Random

from benchmarks.measure import Figure, at_least, at_most, seconds
from dealerassist.rules import poker_strength
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import two_hands
from dealerassist.rules.banked.games.double_hand_house_way import foxwoods
from dealerassist.rules.banked.games.double_hand_poker import way_of
from dealerassist.rules.cards import JOKER, RANK

GAME = GAMES["double-hand-poker"]
WAY, DECK = way_of(GAME.options({})), sorted(GAME.supply({}))
PUBLISHED = {"win": 0.291195, "push": 0.404958, "lose": 0.303847}  # the Wizard of Odds', for this house way
DEALS, HANDS = 1_000_000, 20_000


def run() -> Iterator[Figure]:
    yield speed()
    yield first_answer()
    yield from rates()


def rates() -> Iterator[Figure]:
    luck, counts = Random(1), Counter[str]()
    for _ in range(DEALS):
        cards = luck.sample(DECK, 14)
        mine, theirs = foxwoods(cards[:7], WAY), foxwoods(cards[7:], WAY)
        counts[two_hands([mine.back_strength > theirs.back_strength, mine.front_strength > theirs.front_strength])] += 1
    for outcome, published in PUBLISHED.items():
        rate = counts[outcome] / DEALS
        errors = abs(rate - published) / sqrt(published * (1 - published) / DEALS)
        note = f"{rate:.6f} against {published}, in {DEALS:,} deals"
        yield at_most(f"Double Hand {outcome} rate: standard errors from the published one", errors, 3, note)


def speed() -> Figure:
    sys.path.append(str(distribution("pygow-poker").locate_file("pygow-poker")))  # it imports itself by bare names
    house_strat, luck = import_module("house_strat").house_strat, Random(2)
    hands = [luck.sample(DECK, 7) for _ in range(HANDS)]
    spelt = [["JKR" if card == JOKER else f"{RANK[card[0]]:02}{card[1]}" for card in hand] for hand in hands]

    def ours() -> None:
        poker_strength.of_ranks.cache_clear()  # so that each run pays for its own tables
        for hand in hands:
            foxwoods(hand, WAY)

    def theirs() -> None:
        with redirect_stdout(None):  # it prints about a few hands, and fails on a few
            for hand in spelt:
                with suppress(Exception):
                    house_strat(hand)

    mine, other = seconds(ours, theirs)
    note = f"{HANDS / mine:,.0f} hands a second against {HANDS / other:,.0f}"
    return at_least("Double Hand house way: hands a second, to pygow-poker's", other / mine, 5, note)


def first_answer() -> Figure:
    request = json.dumps({"game": GAME.id, "banker": {"hand": "Jk Kh 9h 7h 4h 2h 3c"}})

    def start(given: str) -> None:
        subprocess.run(
            [sys.executable, "-m", "dealerassist", "rule"], input=given, text=True, capture_output=True, check=True
        )

    answering, idle = seconds(lambda: start(request), lambda: start(""), runs=11)
    note = f"{answering * 1000:.0f} ms against {idle * 1000:.0f} ms"
    return at_most("`rule` with one request: time, to its time with none", answering / idle, 1.1, note)
