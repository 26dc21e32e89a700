"""Side pots: how much is in each pot when players are all in for different amounts."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from dealerassist.common.messages import Message, say
from dealerassist.common.money import dollars
from dealerassist.practice.drills.drill import SearchingDrill, Setup
from dealerassist.practice.drills.questions import Amount, Grid, Question
from dealerassist.practice.drills.wagers import SEAT
from dealerassist.rules.poker import pots
from dealerassist.rules.poker.showdown import pot_name
from dealerassist.table.events import AnyRules
from dealerassist.table.poker.rules import PokerRules

_LEAST_PLAYERS = 3


@dataclass(frozen=True, slots=True)
class Hand:
    """When the betting is over."""

    put_in: dict[int, int]
    live: list[int]
    middle: pots.Middle
    asked: int | None  # the pot, from 0. None asks what goes back


class SidePots(SearchingDrill[Hand]):
    id = "side-pots"
    name = say("Side pots")

    def applies_to(self, rules: AnyRules) -> bool:
        if not isinstance(rules, PokerRules) or rules.options["seats"] < _LEAST_PLAYERS:
            return False
        return any(game.has_bets and not game.put_and_take for game in map(rules.variant, rules.pot_games))

    def deal(self, setup: Setup, luck: Random) -> Hand:
        rules = setup.rules
        assert isinstance(rules, PokerRules)
        limits, seats = rules.limits, rules.options["seats"]
        players = luck.sample(range(1, seats + 1), luck.randint(_LEAST_PLAYERS, min(seats, 5)))
        live = players[: luck.randint(_LEAST_PLAYERS, len(players))]
        most = luck.randint(4, 8) * (limits.max or 5 * limits.min)
        unit = limits.chip if limits.max or luck.random() < 0.3 else limits.min
        put_in = {seat: luck.randint(1, most // unit) * unit for seat in players}
        deepest, second, *_ = sorted(live, key=lambda seat: -put_in[seat])
        for folded in players[len(live) :]:
            put_in[folded] = luck.randint(1, put_in[second] // unit) * unit
        if luck.random() < 0.6:  # the last bet was called
            put_in[deepest] = put_in[second]
        fees = rules.fees.for_hand(len(players)) + rules.jackpot_drop if rules.collection_from == "pot" else 0
        middle = pots.gather(put_in, sorted(live), fees, dead=0)
        asked = None if middle.returned and luck.random() < 0.2 else luck.randrange(len(middle.pots))
        return Hand(dict(sorted(put_in.items())), live, middle, asked)

    def cases_in(self, setup: Setup, dealt: Hand) -> Iterator[str]:
        if dealt.asked is None:
            yield "unmatched"
        elif len(dealt.middle.pots) > 1:
            pot = ("main-pot", "first-side-pot", "later-side-pot")[min(dealt.asked, 2)]
            has_folded_chips = any(seat not in dealt.live for seat in _parts(dealt, dealt.asked))
            yield f"{pot}-with-folded-chips" if has_folded_chips else pot

    def about(self, setup: Setup, dealt: Hand) -> Question:
        middle = dealt.middle
        rows = tuple((str(seat), dollars(cents), _state(dealt, seat)) for seat, cents in dealt.put_in.items())
        fees = [say("The room takes {amount:dollars}, from the main pot first.", amount=middle.fees)]
        why = [_pot_in_words(dealt, number) for number in range(len(middle.pots))]
        why += [say("{returned:dollars} that nobody matched goes back.", returned=c) for c in middle.returned.values()]
        if dealt.asked is None:
            ((seat, cents),) = middle.returned.items()
            line = say("How much goes back to seat {seat}?", seat=seat)
        else:
            cents = middle.pots[dealt.asked].cents
            line = say("How much is in {pot}?", pot=pot_name(dealt.asked, len(middle.pots)))
        return Amount(
            line=line,
            grid=Grid((SEAT, say("Put in"), say("Status")), rows),
            facts=tuple(fees) if middle.fees else (),
            cents=cents,
            why=tuple(why),
        )


def _state(hand: Hand, seat: int) -> Message:
    if seat not in hand.live:
        return say("Folded")
    return say("All in") if hand.put_in[seat] < max(hand.put_in.values()) else say("Still in")


def _parts(hand: Hand, pot: int) -> dict[int, int]:
    """What each seat has in this pot, before any fee."""
    levels = [0, *(min(hand.put_in[seat] for seat in each.seats) for each in hand.middle.pots)]
    below, upto = levels[pot : pot + 2]
    return {seat: min(cents, upto) - below for seat, cents in hand.put_in.items() if cents > below}


def _pot_in_words(hand: Hand, number: int) -> Message:
    pot, parts = hand.middle.pots[number], _parts(hand, number).values()
    fee = sum(parts) - pot.cents
    working = " + ".join(map(dollars, parts)) + (f" - {dollars(fee)}" if fee else "") + f" = {dollars(pot.cents)}"
    name = pot_name(number, len(hand.middle.pots))
    return say("Seats {seats:commas} play for {pot}: {working}.", seats=pot.seats, pot=name, working=working)
