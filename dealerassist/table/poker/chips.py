"""What is due at a poker table, and which instructions are ordinary there. The players' own bets are not posted."""

from collections.abc import Sequence
from dataclasses import replace

from dealerassist.table import closing
from dealerassist.table.chips import decide
from dealerassist.table.chips.ledger import Due, Legs, Tally, added
from dealerassist.table.event import Event
from dealerassist.table.events import Undone
from dealerassist.table.poker import events as e
from dealerassist.table.poker import live_ruling
from dealerassist.table.poker.apply import before_last_step, with_event
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable


def due(table: PokerTable) -> Due:
    if not table.opened:
        return {}
    game = live_ruling.procedure(table)
    in_play, by_ruling = game.due_in_play(), game.due_by_ruling()
    return {owner: added(in_play.get(owner, {}), by_ruling.get(owner, {})) for owner in in_play | by_ruling}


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
    follows_play = any(isinstance(event, e.PenaltyPaid | e.HandShown) for event in events)
    gives_a_result = any(isinstance(event, e.Awarded) for event in events)

    def is_ordinary(tally: Tally, legs: Legs) -> bool:
        if follows_play:  # a penalty that is paid, or a condition that is collected
            return not tally.to_move and _adds_to(tally.moved, legs)
        return gives_a_result and not _an_earlier_result_is_out(table)

    last = events[-1]
    now_due = {} if isinstance(last, closing.RoundVoided) else due(after)
    about_chips = decide.instructions(after.chips, table.number, now_due, is_ordinary)
    if isinstance(last, closing.RoundClosed):
        about_chips += decide.drop_at_close(table, last)
    return [*inherited, *decide.in_order(table, events, about_chips)]


def _adds_to(moved: Legs, legs: Legs) -> bool:
    return all(cents * moved.get(other, 0) >= 0 for other, cents in legs.items())


def _an_earlier_result_is_out(table: PokerTable) -> bool:
    """With no ruling in force, whatever an earlier one paid is waiting to be taken back."""
    return any(tally.to_move for tally in table.chips.of_round(table.number).values())
