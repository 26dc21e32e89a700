"""The panels that seat someone, or find them by their card."""

from collections.abc import Callable

from dealerassist.screen.view import DONE, ENTRY, BaseView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.new_patron import NEW_PATRON, NewPatron


def empty_seat(view: BaseView, seat: int) -> Panel:
    def sit(patron: int) -> Button | None:
        who = "a new guest" if isinstance(patron, NewPatron) else view.name(patron)
        return view.offer(c.Sit(seat, patron), f"Seat {who}")

    moves = [view.offer(c.Move(other, seat), str(other)) for other in sorted(view.table.seats)]
    return by_card(view, view.seat_title(seat), sit, seat, [*filter(None, moves)])


def by_card(
    view: BaseView, title: str, choose: Callable[[int], Button | None], seat: int | None, moves: list[Button]
) -> Panel:
    """A keypad for a card number. The name is shown before anything is recorded."""
    main = choose(NEW_PATRON)
    found = ""
    if view.focus.card:
        patron = view.room.card_holder(view.focus.card)
        chosen = choose(patron.id) if patron else None
        main = chosen or main
        found = f"Card {view.focus.card} is {patron.label}'s." if patron else f"No patron has card {view.focus.card}."
        if patron and not chosen:
            sitting = view.table.seat_of(patron.id)
            found += f" They are in seat {sitting}." if sitting else " They cannot be chosen here."
    find = link("Find card", view.focus.but(card=ENTRY))
    return Panel("card", title, {"found": found, "moves": moves}, main=main or DONE, on_entry=find, seat=seat)
