"""The panels that seat someone, or find them by their card."""

from collections.abc import Callable

from dealerassist.screen.view import DONE, ENTRY, BaseView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.linked_ids import seat_of_person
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
        barred = patron is not None and view.context.facts(patron.id).barred
        main = None if barred else chosen or main  # or one tap would let them in as a guest
        found = f"Card {view.focus.card} is {patron.label}'s." if patron else f"No patron has card {view.focus.card}."
        if barred:
            found += " They cannot play. Call the floor."
        elif patron and not chosen:
            sitting = seat_of_person(view.table, view.context, patron.id)
            main = None if sitting else main
            found += f" They are in seat {sitting}." if sitting else " They cannot be chosen here."
    find = link("Find card", view.focus.but(card=ENTRY))
    return Panel("card", title, {"found": found, "moves": moves}, main=main or DONE, on_entry=find, seat=seat)
