"""What is due at a poker table, and which instructions are ordinary there. The players' own bets are not posted."""

from collections.abc import Sequence
from dataclasses import replace

from dealerassist.table import closing
from dealerassist.table.chips import decide
from dealerassist.table.chips.ledger import BOX, JACKPOT_BOX, Due, Legs, Owner, Tally, added, still_to_move
from dealerassist.table.event import Event
from dealerassist.table.events import Undone
from dealerassist.table.parties import THE_TABLE, THE_TABLES_JACKPOT_DROP
from dealerassist.table.poker import events as e
from dealerassist.table.poker import live_ruling
from dealerassist.table.poker.apply import before_last_step, with_event
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable

COLLECTION = Owner(THE_TABLE.id)
JACKPOT_DROP = Owner(THE_TABLES_JACKPOT_DROP.id)


def due(table: PokerTable, last: Event | None = None) -> Due:
    """`last` is the last event of the command that leaves the table so.

    The pot's fees are due with the result. What seats pay from their stacks lies on the table, like a blind, and is
    dropped only as the hand closes. So no undo or waiver has to get it back from a box.
    """
    if not table.opened:
        return {}
    game = live_ruling.procedure(table)
    closes = isinstance(last, closing.RoundClosed)
    found = _from_seats(last) if isinstance(last, closing.RoundClosed) else {}
    if isinstance(last, closing.RoundVoided):
        return found
    in_play, by_ruling = game.due_in_play(), game.due_by_ruling()
    found |= {owner: added(in_play.get(owner, {}), by_ruling.get(owner, {})) for owner in in_play | by_ruling}
    if game.hand.ruling or closes:
        found[COLLECTION] = {BOX: -game.bill.pot_collection}
        found[JACKPOT_DROP] = {JACKPOT_BOX: -game.bill.pot_jackpot}
    return found


def _from_seats(closed: closing.RoundClosed) -> Due:
    fees = {Owner(each.party.id, each.patron): each.fee for each in closed.from_seats}
    return {owner: {owner.box: -fee} for owner, fee in fees.items()}


def result_is_an_order(game: Procedure) -> bool:
    """Whether the ruling is just what the dealer was last told. If not, doing as it says would pay someone twice."""
    tallies = game.table.chips.of_round(game.table.number)
    told = {owner: tally.assumed for owner, tally in tallies.items() if not tally.questioned}
    by_ruling = {owner: added(legs, {}) for owner, legs in game.due_by_ruling().items()}
    return not tallies or all(told.get(owner) == legs for owner, legs in by_ruling.items() if legs)


def with_chips(table: PokerTable, events: Sequence[Event]) -> list[Event]:
    """A command's events, with what they mean for the chips."""
    tallies = table.chips.of_round(table.number)
    inherited = [] if tallies else decide.inherited(table, due(table))
    after = replace(table, chips=decide.applied(table.chips, [*inherited, *events]))
    for event in events:
        after = replace(after, play=before_last_step(table)) if isinstance(event, Undone) else with_event(after, event)
    follows_play = any(isinstance(event, e.PenaltyPaid | e.HandShown | e.Redealt) for event in events)
    gives_a_result = any(isinstance(event, e.Awarded) for event in events)

    def is_ordinary(tally: Tally, legs: Legs) -> bool:
        if tally.owner.is_fee:
            return not sum(tally.moved.values()) and (gives_a_result or isinstance(events[-1], closing.RoundClosed))
        if follows_play:  # a penalty or another ante that is paid, or a condition that is collected
            return not tally.to_move and _adds_to(tally.moved, legs)
        return gives_a_result and not _an_earlier_result_is_out(table)

    if _waits_for_a_new_result(table, after, events) and not inherited:
        now_due = {owner: tally.due for owner, tally in tallies.items()}
    else:
        now_due = due(after, events[-1])
    about_chips = decide.instructions(after.chips, table.number, now_due, is_ordinary)
    return [*inherited, *decide.in_order(table, events, about_chips)]


def _waits_for_a_new_result(table: PokerTable, after: PokerTable, events: Sequence[Event]) -> bool:
    """While a result is being changed, its chips stay where they are, so that only the difference has to move.

    They go back if the result is undone, or the hand closes without one.
    """
    if not (table.paid and table.opened and after.opened) or after.hand.ruling:
        return False
    is_undone = table.hand.ruling and any(isinstance(event, Undone) for event in events)
    if is_undone or isinstance(events[-1], closing.RoundClosed):
        return False
    return live_ruling.procedure(table).due_in_play() == live_ruling.procedure(after).due_in_play()


def _adds_to(moved: Legs, legs: Legs) -> bool:
    return all(cents * moved.get(other, 0) >= 0 for other, cents in legs.items())


def _an_earlier_result_is_out(table: PokerTable) -> bool:
    """With no ruling in force, that is anything that has moved or is to move, beyond what was paid in play."""
    tallies = [tally for tally in table.chips.of_round(table.number).values() if not tally.owner.is_fee]
    in_play = live_ruling.procedure(table).due_in_play() if tallies else {}
    return any(tally.to_move or still_to_move(in_play.get(tally.owner, {}), tally.moved) for tally in tallies)
