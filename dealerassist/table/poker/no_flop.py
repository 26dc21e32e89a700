"""A hand that ends before the flop or the draw, at a table that collects less for one."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import events as e
from dealerassist.table.poker.apply import apply_to_play
from dealerassist.table.poker.pot import Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerHand


def _went_further(game: Pot, hand: PokerHand) -> bool:
    """Two hands are shown only once all the cards are out, and a seat checks only after the draw."""
    reached = hand.street >= (game.game.flop_or_draw or 0)
    return bool(reached or hand.board or hand.checked or len(hand.cards_shown) > 1)


def declare(game: Pot, command: c.NoFlop) -> list[Event]:
    if game.bill.charges.no_flop_collection is None:
        raise Refusal("bad-request", say("This hand has no smaller collection for ending before the flop or the draw."))
    if command.ended == game.hand.no_flop:
        raise Refusal("no-change", say("That is entered already."))
    if command.ended and _went_further(game, game.hand):
        raise out_of_order(say("What has been entered shows that this hand reached the flop or the draw."))
    return [e.NoFlopSet(command.ended)]


def taken_back_by(game: Procedure, entered: list[Event]) -> list[Event]:
    """If what is now entered shows that the hand went on after all, it pays the whole collection again."""
    if not (game.hand.no_flop and isinstance(game, Pot)):
        return []
    play = game.table.play
    for event in entered:
        play = apply_to_play(play, event)
    goes_on = _went_further(game, play.hand) or any(isinstance(event, e.Redealt) for event in entered)
    return [e.NoFlopSet(False)] if goes_on else []
