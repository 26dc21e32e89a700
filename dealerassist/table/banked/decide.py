"""A banked table's validator: it turns a command into events, or refuses. Buttons ask it too."""

from dealerassist.common.messages import say
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table import floor_commands as f
from dealerassist.table.banked import (
    betting,
    bonus,
    bonus_readings,
    collecting,
    eligibility,
    floor,
    hands,
    house_turn,
    rotation,
    seating,
    settling,
)
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.apply import before_last_step, with_events
from dealerassist.table.banked.chips import with_chips
from dealerassist.table.banked.events import BonusSet, HouseWagerSet
from dealerassist.table.banked.state import BankedTable, Round
from dealerassist.table.dispatch import Handlers, call_answered, handle
from dealerassist.table.event import Event
from dealerassist.table.guards import needs_supervisor, out_of_order, supervisor_at
from dealerassist.table.undo_wording import last_tap


def _undo(table: BankedTable, command: c.Undo, context: c.Context) -> list[Event]:
    if not table.steps:
        raise out_of_order(say("There is nothing to undo in this round."))
    now = table.round
    then = before_last_step(table).round
    eligibility.require_nobody_barred_comes_back(now, then, context)
    overrules = (now.waived, now.forfeited, now.ruled) != (then.waived, then.forfeited, then.ruled)
    changes_bets = _closed_money(table, now) != _closed_money(table, then)
    changes_bets_in_play = changes_bets and (table.dealt or then.bets_closed)
    signer = supervisor_at(table, context) if overrules or changes_bets_in_play else None
    if overrules and not signer:
        raise needs_supervisor(
            say(
                "The floor ruled that, so undoing it takes the PIN of a supervisor who has dealt no part of this round."
            )
        )
    if changes_bets_in_play and not signer:
        raise needs_supervisor(
            say(
                "The bets are in play, so undoing it takes the PIN of a supervisor who has dealt no part of this round."
            )
        )
    return [e.Undone(table.steps[-1].version, last_tap(table), signer)]


def _closed_money(table: BankedTable, round: Round) -> object:
    """All that no more bets puts beyond the dealer's own reach."""
    is_too_soon = table.round.bets_closed and bonus.late_bets_are_open(table)
    return bonus.before_the_deal(round) if is_too_soon else round.wagers, round.banks, round.house, round.bets_closed


def _same_again(table: BankedTable, command: own.SameAgain, context: c.Context) -> list[Event]:
    repeated = betting.repeat(table, c.Repeat(command.all_declined), context)
    return [*repeated, *betting.close_bets(with_events(table, repeated), c.CloseBets(), context)]


_HANDLERS: Handlers = {
    c.Sit: seating.sit,
    c.Leave: seating.leave,
    c.Move: seating.move,
    c.Backline: seating.backline,
    c.Accept: rotation.accept,
    c.AllDecline: rotation.all_decline,
    c.NewGame: rotation.new_game,
    c.Withdraw: rotation.withdraw,
    c.Stake: betting.stake,
    c.Bet: betting.wager,
    own.PlaceBonus: bonus.place,
    own.SetHouseWager: house_turn.set_wager,
    own.CoBank: house_turn.co_bank,
    c.Repeat: betting.repeat,
    c.CloseBets: betting.close_bets,
    own.SameAgain: _same_again,
    c.Dice: settling.dice,
    own.ChangeDice: settling.change_dice,
    own.ShowUpCard: settling.show_up_card,
    c.EnterHand: settling.enter_hand,
    c.HouseWay: settling.house_way,
    c.Follow: settling.follow,
    c.Read: settling.read,
    own.ReadTheRest: settling.read_the_rest,
    own.ReadBonus: bonus_readings.read,
    own.ReadPush: bonus_readings.read_push,
    own.EnterCoup: settling.enter_coup,
    own.Collect: collecting.collect,
    c.Close: settling.close,
    c.Misdeal: settling.misdeal,
    c.Undo: _undo,
    f.Waive: floor.waive,
    f.Forfeit: floor.forfeit,
    f.RuleHand: floor.rule_hand,
    f.Resume: floor.resume,
}


def main_events(table: BankedTable, command: c.Command, context: c.Context) -> list[Event]:
    events = handle(table, command, context, _HANDLERS)
    may_affect_more = table.rules.offered or table.round.house or table.game.pushing_hand(table.rules.options)
    if may_affect_more and table.round.bets_closed and isinstance(events[-1], e.PlayEvent):
        return _with_what_follows(table, events)
    return events


def _with_what_follows(table: BankedTable, events: list[Event]) -> list[Event]:
    """Once bets are closed, a change to any hand, reading or amount must leave the rest of the round possible."""
    after = with_events(table, events)
    if any(isinstance(event, e.WagerSet | e.StakeSet | HouseWagerSet) for event in events):
        house_turn.require_cover(after)
    bonus.require_own_rules(after)
    if table.game.has_coup:
        return events
    if any(isinstance(event, BonusSet) for event in events):  # the banker may have stopped, and now had to finish
        hands.require_lawful_draws(after)
    following = bonus_readings.that_follow(after)
    bonus_readings.require_to_agree(with_events(after, following))
    # A seat's result comes last, since its entry says what the seat is paid with all the rest known.
    return sorted([*events, *following], key=lambda event: isinstance(event, e.SeatRead))


def decide(table: BankedTable, command: c.Command, context: c.Context) -> list[Event]:
    """All that needs the round to be ruled again comes after `main_events`, so that buttons do not pay for it."""
    events = main_events(table, command, context)
    if isinstance(command, own.ReadTheRest):
        events = settling.as_far_as_the_banks_reach(table, events)
    after = with_events(table, events)
    return [*call_answered(table, command, context), *with_chips(table, after, settling.with_calls(after, events))]
