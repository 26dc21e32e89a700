"""Applying the events about chips. An undo is not one of them: it changes what is due, and never what has moved."""

from dataclasses import replace

from dealerassist.table.chips.events import ChipsEvent, ChipsLapsed, ChipsPosted
from dealerassist.table.chips.ledger import Answered, Chips, Legs, Owner, Tally, added, by_owner

MAX_REPLACED = 5


def apply_to_chips(chips: Chips, event: ChipsEvent) -> Chips:
    tallies = {(tally.round, tally.owner): tally for tally in chips.tallies}
    named = by_owner(event.postings)
    for owner in named:
        tallies.setdefault((event.round, owner), Tally(event.round, owner))
    chips = replace(chips, tallies=tuple(tallies.values()))
    if isinstance(event, ChipsPosted):
        return _posted(chips, event, named)
    restated = [
        _restated(tally, event, named.get(tally.owner, {})) if tally.round == event.round else tally
        for tally in chips.tallies
    ]
    return replace(chips, tallies=tuple(restated))


def _restated(tally: Tally, event: ChipsEvent, to_move: Legs) -> Tally:
    """The dealer may have carried the last order out and not said so, so that is remembered."""
    if isinstance(event, ChipsLapsed):  # it is no longer the dealer's to move
        return replace(tally, to_move={}, unanswered={}, replaced=())
    if to_move == tally.unanswered:
        return replace(tally, to_move=to_move)
    replaced = (tally.unanswered, *tally.replaced)
    return replace(
        tally,
        to_move=to_move,
        questioned=tally.questioned or bool(to_move),
        unanswered=to_move,
        replaced=tuple(order for order in replaced if order and order != to_move)[:MAX_REPLACED],
    )


def _posted(chips: Chips, event: ChipsPosted, named: dict[Owner, Legs]) -> Chips:
    dropped_in = {owner.box for owner in named if owner.is_fee and event.how == "told"}
    answered = list(chips.answered)
    tallies = []
    for before in chips.tallies:
        if before.round != event.round:
            tallies.append(before)
        elif before.owner not in named:  # only the latest drop in a box can turn out not to have been made
            is_an_earlier_drop = before.owner.is_fee and before.owner.box in dropped_in
            tallies.append(replace(before, assumed={}) if is_an_earlier_drop else before)
        else:
            legs = named[before.owner]
            tally = replace(before, moved=added(before.moved, legs), assumed={}, unanswered={}, replaced=())
            if event.how == "confirmed" or event.how == "confirmed-late" or event.how == "not-moved":
                answered.append(Answered(event.how, before, legs))
            elif event.how == "answer-withdrawn":
                withdrawn = chips.last_answer(before)
                assert withdrawn
                answered.remove(withdrawn)
                tally = replace(tally, assumed=withdrawn.before.assumed, replaced=withdrawn.before.replaced)
            else:
                tally = replace(tally, assumed=legs, questioned=False)
            tallies.append(tally)
    return Chips(tuple(tallies), tuple(answered))


def questioned(chips: Chips) -> Chips:
    """What has been ordered so far is never shown as a new order again."""
    return replace(chips, tallies=tuple(replace(tally, questioned=True) for tally in chips.tallies))


def after_play(chips: Chips, open_round: int) -> Chips:
    """Play has gone on. The dealer's answers now stand, and a closed round that is put right is forgotten."""
    return Chips(tuple(tally for tally in chips.tallies if tally.round == open_round or tally.to_move))
