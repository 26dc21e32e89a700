"""Closing a hand: with a ruling, with one tap, or as a misdeal."""

from dealerassist.rules.money import dollars
from dealerassist.rules.refusal import Refusal
from dealerassist.rules.ruling import REVISION
from dealerassist.table import commands as c
from dealerassist.table import floor, floor_commands, floor_events, settling
from dealerassist.table.closing import Forgone, RoundCollected, RoundSettled
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker.events import ButtonPassed
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import Carried, Forced, around
from dealerassist.table.state import Part, Wager

PENALTIES = 2  # the spot that a seat's penalties are filed under


def collection(game: Procedure) -> int:
    """What is dropped. A pot that is smaller than the collection gives only what it has."""
    return int((game.hand.ruling or {}).get("collection", game.hand.fee))


def _closing(game: Procedure, ruled: bool, fee: int | None) -> settling.Closing:
    """Every player has a wager, of 0 if the result was not entered. With no `fee` the hand is void."""
    table, hand = game.table, game.hand
    amounts = {(seat, 1): hand.staked(seat) * ruled for seat in hand.players}
    amounts |= {(seat, PENALTIES): sum(hand.paid(seat)) for seat in hand.players if ruled and hand.paid(seat)}
    wagers = tuple(Wager(*at, (Part(hand.players[at[0]], cents),)) for at, cents in sorted(amounts.items()))
    forgone = (Forgone(None, 1, hand.waived, hand.collection),) if hand.waived and fee is not None else ()
    box, rates = table.box.placed if table.box else None, ((fee, 1),) if fee else ()
    return table.rules.version, None, (), wagers, fee or 0, box, table.deck, table.undos, forgone, rates


def close(game: Procedure, command: c.Close, context: c.Context) -> list[Event]:
    hand, ruling, fee = game.hand, game.hand.ruling, collection(game)
    if ruling is None:
        if hand.dead and game.table.play.carried.amount:
            raise out_of_order(f"{dollars(hand.dead)} was carried into this pot, so enter who wins it.")
        request = {**game.terms(), "seats": []}
        return [_passed(game, Carried()), RoundCollected(*_closing(game, False, fee), request)]
    legs = [hand.players[seat] for seat in (*hand.legs, ruling.get("leg")) if seat]
    carried = Carried(ruling["carried"], tuple(legs)) if ruling.get("carried") else Carried()
    return [_passed(game, carried), RoundSettled(*_closing(game, True, fee), REVISION, game.request(), ruling)]


def _passed(game: Procedure, carried: Carried) -> ButtonPassed:
    play, button = game.table.play, game.next_button()
    missed = [seat for seat in play.missed if seat not in game.hand.players]
    following = game.forced(play.ready, button) if play.ready[1:] else ()
    if (was := _big_blind(game.hand.forced)) and (now := _big_blind(following)):
        order = around(play.seats, was)
        missed += [seat for seat in order[: order.index(now)] if seat in play.away and seat not in missed]
    return ButtonPassed(button, tuple(missed), carried)


def _big_blind(forced: tuple[Forced, ...]) -> int | None:
    return next((each.seat for each in reversed(forced) if each.what == "blind"), None)


def misdeal(game: Procedure, command: c.Misdeal, context: c.Context) -> list[Event]:
    """The button stays, and no collection is due."""
    return settling.void(game.table, command, context, _closing(game, False, None))


def waive(game: Procedure, command: floor_commands.Waive, context: c.Context) -> list[Event]:
    if command.seat or command.spot > 1:
        raise Refusal("bad-request", "A poker hand has one collection, so give no seat or spot.")
    floor.need_published(command.reason, context)
    if not game.hand.fee:
        raise Refusal("no-change", "No collection is due on this hand.")
    return [floor_events.FeeWaived(0, 1, command.reason, floor.need_supervisor(game.table, context))]


def hold(game: Procedure, command: floor_commands.HoldRound, context: c.Context) -> list[Event]:
    return floor.hold(game.table, command, context)
