"""Whose the money on a paper sheet is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room import naming
from dealerassist.room.events import PatronAdded
from dealerassist.service import lost_patrons, patrons, queries
from dealerassist.service.paper_seats import doubt_in_words
from dealerassist.service.table_history import TableThen
from dealerassist.service.transaction import Transaction
from dealerassist.store import log, search
from dealerassist.table.any_table import AnyTable
from dealerassist.table.closing import PAPER, SheetPlayer
from dealerassist.table.wagers import Bank, Part, Parts, Wager


@dataclass(frozen=True, slots=True)
class Who:
    """Someone as a sheet names them. `new` is a walk-in, and `seat` is whoever plays in that seat."""

    by: Literal["patron", "card", "guest", "seat", "new"]
    number: str = ""


@dataclass(frozen=True, slots=True)
class NamedPart(Part):
    """A part whose owner has still to be looked up."""

    who: Who


def card_holder(conn: Connection, card: str) -> int:
    holder = patrons.by_card(conn, card)
    if holder is None:
        raise Refusal("not-found", f"No patron has card {naming.card(card)}.")
    return holder.id


def require_guest(conn: Connection, number: int) -> None:
    """Guests and card holders share one run of ids, and only someone who was seated as a guest has that name."""
    added = search.find(conn, [[f"k{PatronAdded.type}"], [f"p{number}"]], 0, log.head(conn).size, 1)
    if not (added and added[0].data["placeholder"]):
        raise Refusal("not-found", f"Nobody has been seated as Guest {number}. For a card, type card {number}.")


class Owners:
    """Those of one sheet. Each walk-in is added as a guest."""

    def __init__(
        self,
        tx: Transaction,
        table: AnyTable,
        sheet: int,
        then: TableThen,
        players: Mapping[int, Who],
    ) -> None:
        self._tx, self._table, self._sheet, self._then = tx, table, sheet, then
        named: dict[int, int] = {}
        for seat, who in players.items():
            field = f"player-{seat}"
            self._require_seat(seat, field)
            if who.by == "seat":
                raise Refusal("bad-request", f"Seat {seat}'s player is a card, a guest, or new.", field=field)
            patron = self._find(who, field)
            if self._person(patron) in map(self._person, named.values()):
                raise Refusal("bad-request", f"Seat {seat}'s player is in another seat too.", field=field)
            named[seat] = patron
        self.players = tuple(SheetPlayer(seat, named[seat]) for seat in sorted(named))
        moved = {self._person(patron) for patron in named.values()}
        self._seats = {seat: each for seat, each in then.seats.items() if self._person(each) not in moved} | named

    def of_wager(self, wager: Wager, ask_who: bool) -> Wager:
        """If its seat's player is in doubt, it is refused with `ask_who`, and otherwise left unnamed."""
        seat = wager.seat if wager.spot == 1 else None
        parts = self._of_parts(wager.parts, seat, f"wager-{wager.seat}-{wager.spot}")
        if ask_who and seat in self._then.doubts and parts[0].patron is None:
            raise self._who_played(wager.seat)
        return replace(wager, parts=parts)

    def _who_played(self, seat: int) -> Refusal:
        why = f"Say who played in seat {seat}."
        if doubt := self._then.doubts.get(seat):
            why = f"{why} {doubt_in_words(doubt, queries.names(self._tx.conn))}"
        return Refusal("name-needed", why, field=f"player-{seat}")

    def of_bank(self, number: int, bank: Bank) -> Bank:
        return replace(bank, parts=self._of_parts(bank.parts, bank.seat, f"stake-{number}"))

    def _of_parts(self, parts: Parts, seat: int | None, field: str) -> Parts:
        """The first part is the player's in `seat`, unless it names someone else."""
        found: list[Part] = []
        for part in parts:
            if isinstance(part, NamedPart):
                patron: int | None = self._find(part.who, field)
            elif part.patron:
                patron = self._find(Who("patron", str(part.patron)), field)
            else:
                patron = self._seats.get(seat) if seat and not found else None
            found.append(Part(patron, part.amount))
        people = [self._person(part.patron) for part in found if part.patron]
        if len(set(people)) < len(people):
            raise Refusal("bad-request", "One patron is in a pool twice.", field=field)
        return tuple(found)

    def _person(self, patron: int) -> int:
        """A guest who turned out to hold a card is one person with that card's holder."""
        return patrons.get(self._tx.conn, patron).person

    def _find(self, who: Who, field: str) -> int:
        with about_field(field):
            match who.by:
                case "new":
                    return patrons.placeholder(self._tx, self._table, PAPER + self._sheet)
                case "card":
                    return card_holder(self._tx.conn, who.number)
                case "guest":
                    lost_patrons.require_not_lost(self._tx.conn, int(who.number))
                    require_guest(self._tx.conn, int(who.number))
                    return int(who.number)
                case "patron":
                    lost_patrons.require_not_lost(self._tx.conn, int(who.number))
                    return patrons.get(self._tx.conn, int(who.number)).id
        self._require_seat(int(who.number), field)
        patron = self._seats.get(int(who.number))
        if patron is None:
            raise self._who_played(int(who.number))
        return patron

    def _require_seat(self, seat: int, field: str) -> None:
        if not 1 <= seat <= self._then.seat_count:
            why = f"There is no seat {seat}: this table has {self._then.seat_count}."
            raise Refusal("bad-request", why, field=field)
