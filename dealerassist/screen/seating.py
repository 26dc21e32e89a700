"""The panels that seat someone, or find them by their card."""

from collections.abc import Callable

from dealerassist.screen.language import tr
from dealerassist.screen.view import DONE, ENTRY, BaseView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.linked_ids import seat_of_person
from dealerassist.table.new_patron import NEW_PATRON, NewPatron


def empty_seat(view: BaseView, seat: int) -> Panel:
    def sit(patron: int) -> Button | None:
        if isinstance(patron, NewPatron):
            return view.offer(c.Sit(seat, patron), tr("Seat a new guest"))
        # Translators: a verb, to give this person the seat.
        return view.offer(c.Sit(seat, patron), tr("Seat {name}", name=view.name(patron)))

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
        found = (
            tr("Card {card} is {name}'s.", card=view.focus.card, name=patron.label)
            if patron
            else tr("No patron has card {card}.", card=view.focus.card)
        )
        if barred:
            found += " " + tr("They cannot play. Call the floor.")
        elif patron and not chosen:
            sitting = seat_of_person(view.table, view.context, patron.id)
            main = None if sitting else main
            found += " " + (
                tr("They are in seat {seat}.", seat=sitting) if sitting else tr("They cannot be chosen here.")
            )
    find = link(tr("Find card"), view.focus.but(card=ENTRY))
    return Panel("card", title, {"found": found, "moves": moves}, main=main or DONE, on_entry=find, seat=seat)
