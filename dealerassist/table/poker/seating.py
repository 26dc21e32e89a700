"""Deciding what happens between hands: who sits where, the button, and the next game."""

from dealerassist.common.messages import say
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
    return seat in table.hand.live and not table.has_left(seat)


def leave(table: PokerTable, command: commands.Leave | c.LeaveHand, context: Context) -> list[Event]:
    seat = command.seat
    left = events.PlayerLeft(seat, require_player(table, seat), ())
    if not _in_the_hand(table, seat) or table.hand.ruling:
        return [left]
    if seat in table.hand.shown:
        raise out_of_order(say("Seat {seat} has cards on the table. Finish the hand first.", seat=seat))
    game = live_ruling.procedure(table)
    return [left] if game.leavers_stay_in else [*dealing.fold(game, c.Fold(seat)), left]


def move(table: PokerTable, command: commands.Move, context: Context) -> list[Event]:
    patron = require_player(table, command.seat)
    require_empty(table, command.to)
    if _in_the_hand(table, command.seat):
        raise out_of_order(say("Seat {seat} is in this hand. Move the player when it has closed.", seat=command.seat))
    return [events.PlayerMoved(command.seat, command.to, patron)]


def sit_out(table: PokerTable, command: c.SitOut, context: Context) -> list[Event]:
    require_player(table, command.seat)
    if command.away == (command.seat in table.play.away):
        if command.away:
            raise Refusal("no-change", say("Seat {seat} is sitting out.", seat=command.seat))
        raise Refusal("no-change", say("Seat {seat} is not sitting out.", seat=command.seat))
    return [e.AwaySet(command.seat, command.away)]


def _require_between_hands(table: PokerTable) -> None:
    if table.opened:
        raise out_of_order(say("This hand has begun. Undo back to its start, or wait for the next."))


def set_button(table: PokerTable, command: c.SetButton, context: Context) -> list[Event]:
    require_player(table, command.seat)
    _require_between_hands(table)
    if command.seat in table.play.away:
        raise out_of_order(say("Seat {seat} is sitting out.", seat=command.seat))
    if command.seat == blinds.button(table):
        raise Refusal("no-change", say("Seat {seat} has the button.", seat=command.seat))
    return [e.ButtonSet(command.seat)]


def owes_the_blind(table: PokerTable, seat: int) -> bool:
    """Whether only a missed big blind keeps this seat out of the hand that would be dealt now."""
    return not table.opened and seat in table.play.ready and seat in blinds.lineup(table).wait_for_blind


def post_blind(table: PokerTable, command: c.PostBlind, context: Context) -> list[Event]:
    seat = command.seat
    require_player(table, seat)
    _require_between_hands(table)
    if seat in table.play.away:
        raise out_of_order(say("Seat {seat} is sitting out.", seat=seat))
    if seat in blinds.lineup(table).wait_for_button:
        raise out_of_order(say("Seat {seat} waits for the button to pass.", seat=seat))
    if not owes_the_blind(table, seat):
        raise Refusal("no-change", say("Seat {seat} has no missed blind to post.", seat=seat))
    if table.rules.variant(table.game_id).kills:
        raise out_of_order(say("In this game, seat {seat} waits for the big blind or kills the pot.", seat=seat))
    return [e.BlindPosted(seat)]


def choose_game(table: PokerTable, command: c.ChooseGame, context: Context) -> list[Event]:
    rules = table.rules
    carried = table.play.carried.amount
    if rules.game_id != DEALERS_CHOICE:
        raise Refusal("bad-request", say("Table {table} deals only {game}.", table=table.id, game=rules.shown_title))
    if command.game not in rules.pot_games:
        raise Refusal("bad-request", say("{given} is not one of this table's games.", given=quoted(command.game)))
    _require_between_hands(table)
    if command.game == table.play.choice:
        raise Refusal("no-change", say("That is the game already."))
    if carried:
        raise out_of_order(
            say("{amount:dollars} is still to be won at {game}.", amount=carried, game=rules.shown_name(table.game_id))
        )
    game = rules.variant(command.game)
    if len(table.play.ready) > game.max_players:
        raise out_of_order(say("{game} takes {most} players at most.", game=game.title, most=game.max_players))
    return [e.GameChosen(game.id, game.name)]
