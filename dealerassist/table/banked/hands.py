"""Entering the cards or tiles of a round, and holding the dealer's readings to them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games.base import BankedHand, Result, Turn
from dealerassist.rules.banked.showdown import banker_may_stop, check_draws, dealers_reading, read_hands
from dealerassist.rules.settings import with_chart
from dealerassist.table.banked.guards import require_banker
from dealerassist.table.banked.house_turn import is_co_bank
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context


def seen(table: BankedTable, but_seat: int | None = None) -> Counter[str]:
    """The pieces that have been entered."""
    round, banker = table.round, require_banker(table).seat
    found = Counter(piece for seat, hand in table.entered_hands.items() if seat != but_seat for piece in hand.pieces)
    if round.up_card and banker not in round.hands and banker != but_seat:
        found[round.up_card] += 1
    return found


def turn(table: BankedTable, seat: int, house_way: bool = False) -> Turn[Any]:
    """What a hand that is being entered for this seat may depend on."""
    banker = require_banker(table).seat
    hands = {s: hand for s, hand in table.entered_hands.items() if s != seat}
    return Turn(
        table.rules.options,
        is_banker=seat == banker,
        house_way=house_way,
        banker=hands.get(banker),
        banker_may_stop=_banker_may_stop(table, hands),
        up_card=table.round.up_card,
    )


def _banker_may_stop(table: BankedTable, hands: dict[int, BankedHand]) -> bool:
    """A seat of which nothing is known yet is still waiting for the banker."""
    round, game = table.round, table.game
    if not game.has_naturals:
        return False
    played: list[BankedHand | Sequence[Result]] = []
    for seat in round.seats_against_the_bank:
        known = hands.get(seat) or dealers_reading(game, round.results.get(seat, ""))
        if known is None:
            return False
        played.append(known)
    live = [w for w in round.wagers if w.seat not in round.ruled or round.ruled[w.seat].outcome]
    return banker_may_stop(game, table.rules.options, played, [each.bet for w in live for each in w.bonus])


def with_hand(table: BankedTable, context: Context, seat: int, text: str) -> dict[int, BankedHand]:
    """Every hand that has been entered, with this one for this seat."""
    others = {s: hand for s, hand in table.round.hands.items() if s != seat}
    options = with_chart(table.rules.options, context.charts)
    return read_hands(table.game, options, {**others, seat: text}, require_banker(table).seat)


def require_lawful_draws(table: BankedTable, hands: dict[int, BankedHand] | None = None) -> None:
    """By default, of the hands that have been entered."""
    hands = table.entered_hands if hands is None else hands
    banker, options = require_banker(table).seat, table.rules.options
    check_draws(table.game, options, hands, banker, _banker_may_stop(table, hands), table.round.up_card)


def as_played(table: BankedTable, context: Context, seat: int, text: str) -> BankedHand:
    hands = with_hand(table, context, seat, text)
    if hands[seat].house_set:  # the house way is given only on a recorded request
        raise Refusal(
            "bad-request",
            say("Seat {seat}'s hand is not set. Put / between its halves, or ask the house way.", seat=seat),
        )
    if must_be_set_the_house_way(table, seat):
        by_the_house = with_hand(table, context, seat, text.replace("/", " "))[seat]
        if by_the_house.makes != hands[seat].makes:
            raise Refusal("bad-request", say("A co-bank's hand is set the house way. Ask for the house way."))
    require_lawful_draws(table, hands)
    return hands[seat]


def must_be_set_the_house_way(table: BankedTable, seat: int) -> bool:
    return table.round.is_banker(seat) and is_co_bank(table)


def disagreement(table: BankedTable, seat: int, text: str) -> Message | None:
    """What is known that rules this reading out, if anything does. The floor's ruling overrides the cards."""
    round = table.round
    if not (round.hands or round.up_card) or seat in round.ruled or round.pushes:
        return None
    reading = dealers_reading(table.game, text)
    player = table.entered_hands.get(seat)
    known = turn(table, seat)
    if reading is None or table.game.agrees(reading, player, known):
        return None
    facts = [say("seat {seat} has {hand}", seat=seat, hand=player.makes)] if player else []
    if known.banker:
        facts.append(say("the banker has {hand}", hand=known.banker.makes))
    elif known.up_card:
        facts.append(say("the banker shows {card}", card=known.up_card))
    return say("{facts:and}", facts=facts)


def require_to_agree(table: BankedTable, seat: int, text: str) -> None:
    if known := disagreement(table, seat, text):
        raise Refusal(
            "impossible-hand",
            say(
                "Seat {seat} cannot be read as {reading:reading}: {known}. "
                "If a hand was entered wrongly, enter it again.",
                seat=seat,
                reading=text,
                known=known,
            ),
        )


def require_readings_to_agree(table: BankedTable) -> None:
    """Of a table in which a hand has just been entered."""
    for seat, text in table.round.results.items():
        if known := disagreement(table, seat, text):
            raise Refusal(
                "impossible-hand",
                say(
                    "Seat {seat} was read as {reading:reading}, which cannot be if {known}. Correct that seat first.",
                    seat=seat,
                    reading=text,
                    known=known,
                ),
            )
