"""A patron whom a command names before they have a record. The API writes them as "new"."""

from typing import Self

MAX_PATRON_ID = 2**31 - 1  # the most that the database's column holds


class NewPatron(int):
    """Stands in for the id of a patron who has no record yet. Ask `isinstance(patron, NewPatron)` to tell.

    It is an int that equals no real id, so a handler decides on it as on any other patron. It is never stored.
    Once the table accepts the command, `service/commands.py` makes the record, and the table decides again on its id.
    """

    @classmethod
    def numbered(cls, number: int) -> Self:
        """From 1. A pool may have several new partners, and they must not be taken for one person."""
        return cls(MAX_PATRON_ID + number)


NEW_PATRON = NewPatron.numbered(1)


def write_patron(patron: int) -> int | str:
    """As a command's JSON and the screen's address have it."""
    return "new" if isinstance(patron, NewPatron) else patron
