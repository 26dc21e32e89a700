"""A banked table's validator: it turns a command into events, or refuses. Buttons ask it too."""

from collections.abc import Sequence

from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table import floor, floor_events
from dealerassist.table import floor_commands as f
from dealerassist.table.banked import betting, live_ruling, rotation, seating, settling
from dealerassist.table.banked.apply import advance, before_last_step
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.dispatch import Handlers, call_answered, handle
from dealerassist.table.event import Event, read_event
from dealerassist.table.guards import needs_supervisor, out_of_order, supervisor_at
from dealerassist.table.payouts import changes, nets, place


def _undo(table: BankedTable, command: c.Undo, context: c.Context) -> list[Event]:
    if not table.steps:
        raise out_of_order("There is nothing to undo in this round.")
    now, then = table.round, before_last_step(table).round
    reopens = (now.wagers, now.banks, now.bets_closed) != (then.wagers, then.banks, then.bets_closed)
    overrules = (now.waived, now.forfeited, now.ruled) != (then.waived, then.forfeited, then.ruled)
    needs_signer, supervisor = (
        overrules or (reopens and (table.dealt or then.bets_closed)),
        supervisor_at(table, context),
    )
    if needs_signer and not supervisor:
        why = "The floor ruled that" if overrules else "The bets are in play"
        raise needs_supervisor(f"{why}, so undoing it")
    return [e.Undone(table.steps[-1].version, last_tap(table), supervisor if needs_signer else None)]


def last_tap(table: BankedTable) -> str:
    """What undo would take back, in a few words."""
    match read_event(*table.steps[-1].events[-1]):
        case e.SeatRead(seat):
            return f"seat {seat}'s result"
        case e.HandEntered(seat) | e.HouseWayShown(seat):
            return f"seat {seat}'s hand"
        case e.WagerSet(seat, spot):
            return f"the wager on {place(seat, spot)}"
        case e.FollowSet(seat, spot):
            return f"whether {place(seat, spot)} follows"
        case e.StakeSet(bank):
            return f"the stake of bank {bank}"
        case e.BankAccepted(banker):
            return f"seat {banker.seat} banking"
        case e.DiceEntered(total):
            return f"dice {total}"
        case e.PlayerLeft(seat):
            return f"seat {seat} leaving"
        case e.PlayerSat(seat) | e.PlayerMoved(seat) | e.BacklineSet(seat):
            return f"the change at seat {seat}"
        case e.WagersRepeated():
            return "same as last round"
        case floor_events.FeeWaived() | floor_events.WagerForfeited() | floor_events.HandRuled():
            return "the floor's ruling"
        case e.BetsClosed():
            return "no more bets"
    return "the offer of the bank"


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
    c.Repeat: betting.repeat,
    c.CloseBets: betting.close_bets,
    c.Dice: settling.dice,
    c.EnterHand: settling.enter_hand,
    c.HouseWay: settling.house_way,
    c.Follow: settling.follow,
    c.Read: settling.read,
    c.Close: settling.close,
    c.Misdeal: settling.misdeal,
    c.Undo: _undo,
    f.Waive: floor.waive,
    f.Forfeit: floor.forfeit,
    f.RuleHand: floor.rule_hand,
    f.Resume: floor.resume,
}


def handled(table: BankedTable, command: c.Command, context: c.Context) -> list[Event]:
    return handle(table, command, context, _HANDLERS)


def decide(table: BankedTable, command: c.Command, context: c.Context) -> list[Event]:
    events = handled(table, command, context)
    return [*call_answered(table, command, context), *events, *_changed_payments(table, events)]


def _changed_payments(table: BankedTable, events: Sequence[Event]) -> list[Event]:
    """One correction can move every later seat's cover, and the dealer must hear of each."""
    if not table.paid or not isinstance(events[-1], e.PlayEvent | e.Undone):
        return []
    after = advance(table, events)
    now = nets(live_ruling.settled(after))
    # Seats behind one that has still to be read keep what they were told, until it has been.
    held = {w.seat for w in after.round.wagers if w.seat in after.round.results} - {seat for seat, _ in now}
    found = changes((each for each in after.told if each[0] not in held), now)
    return [e.PaymentsChanged(found)] if found else []
