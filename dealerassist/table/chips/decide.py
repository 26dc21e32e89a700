"""Deciding what a command means for the chips, at a table of any kind.

An ordinary instruction, such as a seat's first payment, is taken to be carried out, so it costs no tap. Anything else
stays in `to_move` until the dealer answers for it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table.base import BaseTable
from dealerassist.table.chips import commands as c
from dealerassist.table.chips.apply import apply_to_chips
from dealerassist.table.chips.events import ChipsEvent, ChipsLapsed, ChipsPosted, ChipsToMove, How
from dealerassist.table.chips.ledger import Chips, Due, Legs, Posting, Tally, as_postings, reverse, still_to_move
from dealerassist.table.closing import RoundClosed
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.floor_events import TableClosed
from dealerassist.table.parties import THE_TABLE, THE_TABLES_JACKPOT_DROP

LAPSE_AFTER = 20  # rounds. It is too late by then, and a client that never answers must not grow the list for ever.

IsOrdinary = Callable[[Tally, Legs], bool]  # given a tally, and what it is short of


def applied(chips: Chips, events: Iterable[Event]) -> Chips:
    return reduce(apply_to_chips, [event for event in events if isinstance(event, ChipsEvent)], chips)


def instructions(chips: Chips, number: int, due: Due, is_ordinary: IsOrdinary) -> list[Event]:
    """What a round's log needs, now that this is due."""
    known = chips.of_round(number)
    told: list[Posting] = []
    to_move: list[Posting] = []
    for owner in {**known, **due}:
        tally = known.get(owner) or Tally(number, owner)
        if legs := tally.short_of(due.get(owner, {})):
            (told if is_ordinary(tally, legs) else to_move).extend(as_postings(owner, legs))
    events: list[Event] = [ChipsPosted(number, tuple(told), "told")] if told else []
    if set(to_move) != set(_to_move(known.values())):
        events.append(ChipsToMove(number, tuple(to_move)))
    return events


def _to_move(tallies: Iterable[Tally]) -> list[Posting]:
    return [posting for tally in tallies for posting in as_postings(tally.owner, tally.to_move)]


def inherited(table: BaseTable, due: Due) -> list[Event]:
    """A round that was open at an upgrade from format 1 has no postings. Its dealer was told all that is due."""
    postings = [posting for owner, legs in due.items() for posting in as_postings(owner, legs) if posting.cents]
    return [ChipsPosted(table.number, tuple(postings), "inherited")] if postings else []


def in_order(table: BaseTable, main: Sequence[Event], about_chips: Sequence[Event]) -> list[Event]:
    """A command's events. The one that closes a round or the table stays last."""
    *earlier, last = main
    if isinstance(last, TableClosed):
        return [*about_chips, *_lapsed(applied(table.chips, about_chips), through=table.number), *main]
    if isinstance(last, RoundClosed):
        return [*earlier, *about_chips, *_lapsed(table.chips, through=table.number - LAPSE_AFTER), last]
    return [*main, *about_chips]


def _lapsed(chips: Chips, through: int) -> list[Event]:
    rounds = dict.fromkeys(tally.round for tally in chips.to_put_right if tally.round <= through)
    return [ChipsLapsed(number, tuple(_to_move(chips.of_round(number).values()))) for number in rounds]


def said_not_moved(tally: Tally, events: Iterable[Event]) -> bool:
    """Whether these events say that this owner's chips had not moved. What is due is then its first instruction."""
    answers = (event for event in events if isinstance(event, ChipsPosted) and event.how == "not-moved")
    return any(
        event.round == tally.round and (posting.party, posting.patron) == tally.owner
        for event in answers
        for posting in event.postings
    )


def confirm(table: BaseTable, command: c.ChipsMoved, context: Context) -> list[Event]:
    named = _named(table.chips.to_put_right, command.id)
    if not named:
        raise Refusal("no-change", say("Those chips are already right."))
    return _answer(table, "confirmed", [(tally, tally.to_move) for tally in named])


def confirm_late(table: BaseTable, command: c.ChipsMovedEarlier, context: Context) -> list[Event]:
    named = [tally for tally in _named(table.chips.tallies, command.id) if len(tally.replaced) >= command.back]
    if not named:
        raise Refusal("no-change", say("No order was replaced there before it was answered."))
    return _answer(table, "confirmed-late", [(tally, tally.replaced[command.back - 1]) for tally in named])


def deny(table: BaseTable, command: c.ChipsNotMoved, context: Context) -> list[Event]:
    if command.id == c.COLLECTION:
        if table.dealing:
            raise Refusal("out-of-order", say("No more bets says that the collection is dropped. Undo that first."))
        named = [tally for tally in table.chips.of_round(table.number).values() if tally.owner.is_fee]
    else:
        named = _named(table.chips.to_put_right, command.id)
        # No more bets vouched for its drop, so an answer about the payments does not speak for that too.
        from_the_pot = (THE_TABLE.id, THE_TABLES_JACKPOT_DROP.id)
        named = [tally for tally in named if tally.owner.party in from_the_pot or not tally.owner.is_fee] or named
    if not any(tally.assumed for tally in named):
        raise Refusal("no-change", say("No earlier instruction is open to question there."))
    return _answer(table, "not-moved", [(tally, reverse(tally.assumed)) for tally in named if tally.assumed])


def withdraw(table: BaseTable, command: c.WithdrawAnswer, context: Context) -> list[Event]:
    reversals = []
    for tally in _named(table.chips.tallies, command.id):
        if answered := table.chips.last_answer(tally):
            reversals.append((tally, still_to_move(answered.before.moved, tally.moved)))
    if not any(legs for _, legs in reversals):
        raise Refusal("no-change", say("There is no answer to take back."))
    return _answer(table, "answer-withdrawn", reversals)


def _named(tallies: Iterable[Tally], id: str | None) -> list[Tally]:
    return [tally for tally in tallies if id in (None, tally.id)]


def _answer(table: BaseTable, how: How, changes: Sequence[tuple[Tally, Legs]]) -> list[Event]:
    """What is due in a closed round is fixed. For the open one, the table's own `decide` goes on from here."""
    events: list[Event] = []
    for number in dict.fromkeys(tally.round for tally, _ in changes):
        postings = [each for tally, legs in changes if tally.round == number for each in as_postings(tally.owner, legs)]
        posted = ChipsPosted(number, tuple(postings), how)
        events.append(posted)
        if number != table.number:
            due = {owner: tally.due for owner, tally in table.chips.of_round(number).items()}
            events += instructions(apply_to_chips(table.chips, posted), number, due, lambda tally, legs: False)
    return events
