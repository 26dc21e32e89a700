"""The ace-high bonus: the banker's seven cards hold nothing better than an ace."""

from dealerassist.common.messages import say
from dealerassist.rules.banked.bets.base import NOTHING, BonusBet, Hands, Made, PayTable, Shown, exactly
from dealerassist.rules.banked.games.base import BankedHand
from dealerassist.rules.banked.games.seven_cards import high_card
from dealerassist.rules.cards import ACE, JOKER
from dealerassist.rules.settings import Options


def _is_ace_high(hand: BankedHand, options: Options) -> bool:
    return high_card(hand.pieces, options["joker"] == "wild") == ACE


def _what_the_banker_makes(hands: Hands) -> Made:
    """By the cards or, without them, by what the dealer has said of that hand."""
    if hands.banker is not None:
        if not _is_ace_high(hands.banker, hands.options):
            return exactly()
        return exactly("banker", "banker-with-joker") if JOKER in hands.banker.pieces else exactly("banker")
    if hands.all_push and hands.options["pushes_on"] != "A":
        return exactly()
    is_ace_high = hands.all_push or hands.reading not in (None, NOTHING)
    return Made(["banker"] if is_ace_high else [], ["banker", "banker-with-joker"])


class AceHigh(BonusBet):
    games = ("double-hand-poker",)
    name = say("Ace-high")
    rule = say(
        "It wins if the banker's seven cards hold no pair, straight or flush, and their top card is an ace or the "
        "joker. King-high does not count."
    )
    lines = {
        "both": say("Banker and seat both"),
        "banker-with-joker": say("Banker, with the joker"),
        "banker": say("Banker, with an ace"),
    }
    implies = {"both": ("banker",), "banker-with-joker": ("banker",)}
    shows = {"both": Shown("seat", "ace-high", True)}
    common = PayTable("ace-high", {"both": (40, 1), "banker-with-joker": (15, 1), "banker": (5, 1)})

    def made(self, hands: Hands) -> Made:
        banker = _what_the_banker_makes(hands)
        if not banker.possible:
            return banker
        if hands.seat is None:
            return Made(banker.sure, [*banker.possible, "both"])
        if not _is_ace_high(hands.seat, hands.options):
            return banker
        return Made([*banker.sure, "both"] if banker.sure else (), [*banker.possible, "both"])

    def at_other_seats(self, reading: str, theirs: str | None) -> str | None:
        if reading == "both":
            return "banker" if theirs in (None, NOTHING) else theirs
        return theirs if theirs == "both" and reading != NOTHING else reading

    def shows_a_push(self, reading: str, options: Options) -> bool | None:
        if options["pushes_on"] == "A":
            return reading != NOTHING
        return None if reading == NOTHING else False
