"""Where a poker table stands: its game, and the hand that is open or would be dealt now."""

from datetime import datetime

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.poker import chinese
from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker import blinds
from dealerassist.table.poker.apply import with_event
from dealerassist.table.poker.chinese import Chinese
from dealerassist.table.poker.events import HandOpened
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.put_and_take import PutAndTake
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.poker.time_collection import time_due
from dealerassist.table.poker_charges import Charges, OnTheButton


def procedure(table: PokerTable) -> Procedure:
    if table.rules.by_points:
        return Chinese(table) if table.game_id == chinese.ID else Pan(table)
    if table.game_id == DEALERS_CHOICE:
        raise out_of_order(say("Pick the game first."))
    return PutAndTake(table) if table.rules.variant(table.game_id).put_and_take else Pot(table)


def _charges(game: Procedure, players: int, button: int, now: datetime | None) -> Charges:
    table, fees = game.table, game.rules.fees
    collection = fees.for_hand(players)
    button_pays = fees.collection_from == "button" and (collection or fees.jackpot_drop)
    return Charges(
        collection=collection,
        no_flop_collection=fees.with_no_flop(players) if game.has_a_flop_or_draw else None,
        jackpot=fees.jackpot_drop,
        button=OnTheButton(button, table.seats[button]) if button_pays else None,
        time=time_due(table, now),
    )


def opening(table: PokerTable, now: datetime | None = None) -> list[HandOpened]:
    """Nothing, if the hand is open already. `now` is left out to see what the next hand would be."""
    if table.opened:
        return []
    play = table.play
    if len(play.ready) < 2:
        raise out_of_order(say("A hand needs two players."))
    game = procedure(table)
    name = table.rules.shown_name(table.game_id)
    lineup = blinds.lineup(table)
    players = game.players(lineup)
    if len(players) > game.max_players:
        raise out_of_order(
            say("{game} takes {most} players at most. Someone must sit out.", game=name, most=game.max_players)
        )
    legs = tuple(seat for seat in players if play.seats[seat] in play.carried.legs)
    charges = _charges(game, len(players), lineup.button, now)
    hand = HandOpened(
        game=table.game_id,
        name=str(name),
        button=lineup.button,
        players={seat: play.seats[seat] for seat in players},
        blinds=lineup.blinds,
        forced=game.forced(players, lineup.blinds),
        collection=charges.collection,
        dead=play.carried.amount,
        legs=legs,
        charges=charges.as_logged,
    )
    return [hand]


def opened(table: PokerTable) -> PokerTable:
    """With the hand that would be dealt now, if none is open."""
    return table if table.opened else with_event(table, opening(table)[0])


def in_play(table: PokerTable) -> Procedure | None:
    """None while no hand can be dealt."""
    try:
        return procedure(opened(table))
    except Refusal:
        return None


def rule(game: Procedure) -> PokerRuling:
    game.require_no_doubt()
    return registry.rule_poker(game.request())
