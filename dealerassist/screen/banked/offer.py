"""Between rounds: who takes the bank, and the ways to repeat the last round."""

from dealerassist.screen.banked.collection import not_dropped
from dealerassist.screen.banked.money import Place
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr
from dealerassist.screen.view import BankedView, Button, Panel
from dealerassist.table import commands as c
from dealerassist.table.banked import chips, rotation
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.prompt import without_wager
from dealerassist.table.banked.state import BankedTable

ROUNDS_SHOWN = 3


def panel(view: BankedView) -> Panel:
    table = view.table
    accepts = [
        view.offer(c.Accept(seat), str(seat), about=tr("banks"), names_seat=True) if seat in table.seats else None
        for seat in range(1, table.seat_count + 1)
    ]
    declined = None if table.round.unclaimed else _goes_on(view) or view.offer(c.AllDecline(), tr("Everyone declines"))
    shows = {
        "first": _take_the_bank(view),  # not the main button, where a second tap on Close the round would land
        "accepts": accepts if any(accepts) else [],
        "rounds": view.room.last_rounds(ROUNDS_SHOWN),
        "actions": [not_dropped(view) or declined, same_as_last_round(view)],
    }
    return Panel("offer", tr("Which seat takes the bank?"), shows, second=_same_again(view), keeps_second=False)


def same_as_last_round(view: BankedView) -> Button | None:
    """With a new banker, it fills in every wager that has not been entered, and opens the pad for a missing one."""
    repeated = None if view.table.round.bets_closed else view.repeated
    if repeated is None:
        return None
    command, after = repeated
    waiting = without_wager(after, view.context)
    onward = Place(1, waiting[0]).focus if waiting and not after.round.awaits_a_stake else Focus()
    return view.offer(command, tr("Same as last round"), _who_banks(view, command, after), focus=onward)


def _same_again(view: BankedView) -> Button | None:
    repeated = view.repeated
    if repeated is None or without_wager(repeated[1], view.context):
        return None
    command, after = repeated
    cents = chips.still_to_drop(after)
    note = tr("{amount:dollars} dropped, no more bets", amount=cents) if cents else tr("no more bets")
    label = tr("All decline, same again") if _records_declines(view, command) else tr("Same again")
    return view.offer(own.SameAgain(command.all_declined), label, note, key=f"same-again:{cents}")


def _records_declines(view: BankedView, command: c.Repeat) -> bool:
    table = view.table
    return not (table.round.banker or table.round.unclaimed) and (
        command.all_declined or rotation.offered_every_hand(table)
    )


def _who_banks(view: BankedView, command: c.Repeat, after: BankedTable) -> str:
    if view.table.round.banker or not after.round.banker:
        return tr("fills what is not entered")
    seat = after.round.banker.seat
    if _records_declines(view, command):
        return tr("all decline; seat {seat} banks again", seat=seat)
    return tr("seat {seat} banks again", seat=seat)


def _goes_on(view: BankedView) -> Button | None:
    """One tap for "offered, all declined, goes on", at a table that allows it."""
    last = rotation.last_banker(view.table, view.context)
    if last is None:
        return None
    return view.offer(
        c.Accept(last.seat, last.patron, all_declined=True), tr("All decline: seat {seat} goes on", seat=last.seat)
    )


def _take_the_bank(view: BankedView) -> Button | None:
    table = view.table
    if table.round.unclaimed:
        return _goes_on(view) or view.offer(c.NewGame(), tr("Start a new game"), tr("so that any seat may bank"))
    again = rotation.staying(table, view.context)
    first = next((offer for offer in rotation.offers(table, view.context) if not offer.passed_over), None)
    if first is None or first.patron is None:
        return _goes_on(view)
    banks_again = first == again and rotation.hands_banked(table, view.context, first.patron)
    label = tr("Seat {seat} banks again", seat=first.seat) if banks_again else tr("Seat {seat} banks", seat=first.seat)
    has_a_stake = first == again and table.play.past.banks
    return view.offer(c.Accept(first.seat, first.patron), label, tr("with a new stake") if has_a_stake else "")
