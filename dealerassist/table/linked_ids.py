"""One person may have several ids: that of their card, and one for each time that they sat as a guest.

A table keeps what it knows of a player by id: their seat, the time that they paid, a leg, a free collection. So while
it remembers one of a person's ids, it goes on recording them under that one, whichever a command names. That way
neither applying events nor the verifier has to know of links, which can be made and undone at any time.
"""

from collections.abc import Callable
from dataclasses import replace

from dealerassist.table import commands as c
from dealerassist.table.base import BaseTable
from dealerassist.table.new_patron import NewPatron


def with_patrons(command: c.Command, swap: Callable[[int], int]) -> c.Command:
    """The command, with each patron that it names put through `swap`."""
    match command:
        case c.Sit(patron=int(patron)) | c.Accept(patron=int(patron)):
            return replace(command, patron=swap(patron))
        case c.Stake(parts=parts) | c.Bet(parts=parts) if any(part.patron for part in parts):
            return replace(command, parts=tuple(replace(p, patron=p.patron and swap(p.patron)) for p in parts))
    return command


def as_the_table_knows_them(table: BaseTable, command: c.Command, context: c.Context) -> c.Command:
    def known_id(patron: int) -> int:
        if isinstance(patron, NewPatron) or table.seat_of(patron):
            return patron
        known = (*table.seats.values(), *table.remembered_patrons(context.now))
        return next((other for other in known if context.same_person(patron, other)), patron)

    return with_patrons(command, known_id)


def seat_of_person(table: BaseTable, context: c.Context, patron: int | None) -> int | None:
    """Where they sit, under any of their ids."""
    linked = (seat for seat, seated in table.seats.items() if context.same_person(patron, seated))
    return table.seat_of(patron) or next(linked, None)
