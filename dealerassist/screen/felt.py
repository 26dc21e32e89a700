"""What the drawing of any table is made of."""

from dataclasses import dataclass, replace
from typing import ClassVar

from dealerassist.screen.language import tr, words
from dealerassist.table.chips.ledger import Tally
from dealerassist.table.seat_alerts import SeatAlerts

_NAME_ROOM = 20


@dataclass(frozen=True, slots=True)
class Line:
    """One spot: its wager, or what to do with it."""

    text: str
    note: str = ""
    style: str = ""


@dataclass(frozen=True, slots=True)
class SeatView:
    number: int
    name: str | None
    marks: tuple[str, ...]
    lines: tuple[Line, ...]
    note: str
    is_next: bool
    cards: str = ""
    alerts: tuple[str, ...] = ()  # marks that call for the floor


@dataclass(frozen=True, slots=True)
class Drawing:
    middle: ClassVar[str]  # its template
    seats: list[SeatView]

    def position(self, seat: int) -> str:
        """The style that puts it in its place."""
        return f"at-{seat}"


def with_alerts(drawing: Drawing, alerts: SeatAlerts) -> Drawing:
    if not alerts.key:
        return drawing
    return replace(
        drawing, seats=[replace(seat, alerts=tuple(map(words, alerts.marks(seat.number)))) for seat in drawing.seats]
    )


def short(name: str) -> str:
    """A name that fits a seat: the first and last words if need be, since those tell people apart."""
    first, *rest = name.split()
    if len(name) > _NAME_ROOM and rest:
        name = f"{first} {rest[-1]}" if len(first + rest[-1]) < _NAME_ROOM else f"{first[0]}. {rest[-1]}"
    return name if len(name) <= _NAME_ROOM else f"{name[: _NAME_ROOM - 1]}…"


def settled_line(net: int, tally: Tally | None, is_an_order: bool) -> Line:
    """What a spot wins or loses. Once its chips may have moved, a plain order would be carried out a second time."""
    wins, amount = net > 0, abs(net)
    style = "win" if wins else "lose"
    if is_an_order or tally is None:
        order = tr("PAY {amount:dollars}", amount=amount) if wins else tr("TAKE {amount:dollars}", amount=amount)
        return Line(order, style=style)
    if tally.assumed and wins:
        return Line(tr("WON {amount:dollars}", amount=amount), tr("pay only if not paid"), style)
    if tally.assumed:
        return Line(tr("LOST {amount:dollars}", amount=amount), tr("take only if not taken"), style)
    moved = tr("PAID {amount:dollars}", amount=amount) if wins else tr("TAKEN {amount:dollars}", amount=amount)
    # Translators: the chips have already been put right.
    return Line(moved, tr("put right"), style)
