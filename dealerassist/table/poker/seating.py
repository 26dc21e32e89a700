"""Deciding what happens between hands: who sits where, the button, and the next game."""

from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.table import commands, events
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_empty, require_player
from dealerassist.table.poker import blinds, dealing, live_ruling
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import events as e
from dealerassist.table.poker.state import PokerTable


def _in_the_hand(table: PokerTable, seat: int) -> bool:
    return seat in table.hand.live and table.hand.players[seat] == table.seats[seat]


def leave(table: PokerTable, command: commands.Leave, context: Context) -> list[Event]:
    seat, patron = command.seat, require_player(table, command.seat)
    folds = _in_the_hand(table, seat) and not table.hand.ruling
    if folds and seat in table.hand.shown:
        raise out_of_order(f"Seat {seat} has cards on the table. Finish the hand first.")
    return [
        *(dealing.fold(live_ruling.procedure(table), c.Fold(seat)) if folds else []),
        events.PlayerLeft(seat, patron, ()),
    ]


def move(table: PokerTable, command: commands.Move, context: Context) -> list[Event]:
    patron = require_player(table, command.seat)
    require_empty(table, command.to)
    if _in_the_hand(table, command.seat):
        raise out_of_order(f"Seat {command.seat} is in this hand. Move the player when it has closed.")
    return [events.PlayerMoved(command.seat, command.to, patron)]


def sit_out(table: PokerTable, command: c.SitOut, context: Context) -> list[Event]:
    require_player(table, command.seat)
    if command.away == (command.seat in table.play.away):
        raise Refusal("no-change", f"Seat {command.seat} is {'' if command.away else 'not '}sitting out.")
    return [e.AwaySet(command.seat, command.away)]


def _require_between_hands(table: PokerTable) -> None:
    if table.opened:
        raise out_of_order("This hand has begun. Undo back to its start, or wait for the next.")


def set_button(table: PokerTable, command: c.SetButton, context: Context) -> list[Event]:
    require_player(table, command.seat)
    _require_between_hands(table)
    if command.seat in table.play.away:
        raise out_of_order(f"Seat {command.seat} is sitting out.")
    if command.seat == blinds.button(table):
        raise Refusal("no-change", f"Seat {command.seat} has the button.")
    return [e.ButtonSet(command.seat)]


def choose_game(table: PokerTable, command: c.ChooseGame, context: Context) -> list[Event]:
    rules, carried = table.rules, table.play.carried.amount
    if rules.game_id != DEALERS_CHOICE:
        raise Refusal("bad-request", f"Table {table.id} deals only {rules.title}.")
    if command.game not in rules.pot_games:
        raise Refusal("bad-request", f"{quoted(command.game)} is not one of this table's games.")
    _require_between_hands(table)
    if command.game == table.play.choice:
        raise Refusal("no-change", "That is the game already.")
    if carried:
        raise out_of_order(f"{dollars(carried)} is still to be won at {rules.name_of(table.game_id)}.")
    game = rules.variant(command.game)
    if len(table.play.ready) > game.max_players:
        raise out_of_order(f"{game.name} takes {game.max_players} players at most.")
    return [e.GameChosen(game.id, game.name)]
