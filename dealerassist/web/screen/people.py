"""The panels for people: seating them, naming them, and offering them the bank."""

from collections.abc import Callable
from dataclasses import replace

from dealerassist.rules.money import dollars
from dealerassist.rules.refusal import Refusal
from dealerassist.service import patrons
from dealerassist.service.orders import NEW_PATRON
from dealerassist.table import commands as c
from dealerassist.table import rotation, standing
from dealerassist.table.any_table import refusal_of
from dealerassist.table.calls import seats_in_words
from dealerassist.table.events import PASSED_OVER
from dealerassist.table.state import Bank, Wager
from dealerassist.web.screen import money
from dealerassist.web.screen.focus import Focus
from dealerassist.web.screen.view import DONE, ENTRY, AnyView, Button, Panel, View, link

MOST_KNOWN = 12


def empty_seat(view: AnyView, seat: int) -> Panel:
    def sit(patron: int) -> Button | None:
        return view.offer(c.Sit(seat, patron), f"Seat {view.name(patron) if patron != NEW_PATRON else 'a new guest'}")

    moves = [view.offer(c.Move(other, seat), str(other)) for other in sorted(view.table.seats)]
    return _by_card(view, view.seat_title(seat), sit, seat, [*filter(None, moves)])


def _by_card(
    view: AnyView, title: str, choose: Callable[[int], Button | None], seat: int | None, moves: list[Button]
) -> Panel:
    """A keypad for a card number. The name is shown before anything is recorded."""
    main, found = choose(NEW_PATRON), ""
    if view.focus.card:
        try:
            patron = patrons.by_card(view.conn, view.focus.card)
        except Refusal:
            patron = None
        chosen = choose(patron.id) if patron else None
        main = chosen or main
        found = f"Card {view.focus.card} is {patron.label}'s." if patron else f"No patron has card {view.focus.card}."
        if patron and not chosen:
            sitting = view.table.seat_of(patron.id)
            found += f" They are in seat {sitting}." if sitting else " They cannot be chosen here."
    find = link("Find card", view.focus.but(card=ENTRY))
    return Panel("card", title, {"found": found, "moves": moves}, main=main or DONE, on_entry=find, seat=seat)


def who(view: View) -> Panel:
    """Pick a patron: for a wager or a bank, or as the backliner who takes the bank."""
    table, focus = view.table, view.focus

    def choose(patron: int) -> Button | None:
        if table.round.banker is None:
            if patron == table.play.seats.get(focus.seat or 1):
                return None
            return view.offer(c.Accept(focus.seat or 1, patron), view.name(patron), "takes the bank")
        return money.for_patron(view, money.place_of(focus), patron)

    if focus.keys:
        return _by_card(view, "Whose card is it?", choose, focus.seat, [])
    round, past = table.round, table.play.past
    around: list[Wager | Bank] = [*round.wagers, *round.banks, *past.wagers, *past.banks]
    seated = [patron for _, patron in sorted(table.play.seats.items())]
    known = dict.fromkeys([*seated, *(part.patron for each in around for part in each.parts if part.patron)])
    people = [
        replace(button, note=f"seat {seat}" if (seat := table.play.seat_of(patron)) else button.note)
        for patron in known
        if (button := choose(patron))
    ]
    shows = {"buttons": people[:MOST_KNOWN], "actions": [link("By card number", focus.but(keys=1)), choose(NEW_PATRON)]}
    return Panel(
        "choices", "Whose money is it?" if round.banker else "Who is the backliner?", shows, DONE, seat=focus.seat
    )


def about(view: View, seat: int) -> Panel:
    """An occupied seat: its answer to the offer of the bank, what its player may ask, and leaving or moving."""
    table = view.table
    facts, main, backliners = _offer(view, seat) if table.round.banker is None else (_questions(view, seat), None, [])
    refusing = seat in table.play.no_backline
    moves = [view.offer(c.Move(seat, to), str(to)) for to in range(1, table.game.seats + 1)]
    backline = view.offer(c.Backline(seat, refusing), "Allows backline" if refusing else "Refuses backline")
    shows = {
        "facts": facts,
        "buttons": backliners,
        "moves": [*filter(None, moves)],
        "actions": [view.offer(c.Leave(seat), "Leaves"), backline],
    }
    return Panel("about", view.seat_title(seat), shows, main=main or DONE, seat=seat)


def _offer(view: View, seat: int) -> tuple[list[str], Button | None, list[Button]]:
    order = rotation.offers(view.table, view.context)
    here = [offer for offer in order if offer.seat == seat]
    main = view.offer(c.Accept(seat), f"Seat {seat} banks")
    earlier = order[: order.index(next((offer for offer in here if offer.seated), here[0]))] if here else []
    declined = dict.fromkeys(offer.seat for offer in earlier if not offer.passed_over)
    if main:
        facts = [f"This records that {seats_in_words(declined)} declined."] if declined else ["It is this seat's turn."]
        facts += [
            f"Seat {offer.seat} is passed over: {PASSED_OVER[offer.passed_over]}."
            for offer in earlier
            if offer.seated and offer.passed_over and offer.passed_over != "empty"
        ][:3]
    else:
        facts = [str(refusal_of(view.table, c.Accept(seat), view.context))]
    backliners = [
        view.offer(c.Accept(seat, offer.patron), view.name(offer.patron), "backliner banks")
        if offer.patron
        else link("A backliner", Focus("who", seat), "name them to bank")
        for offer in here
        if not offer.seated and not offer.passed_over
    ]
    return facts, main, [*filter(None, backliners)]


def _questions(view: View, seat: int) -> list[str]:
    table, facts = view.table, []
    if table.round.wagers_at(seat) and table.round.banks and seat not in table.round.results:
        sure, in_play = standing.sure_cover(table, seat)
        reach = "all" if sure == in_play else f"at least {dollars(sure)}" if sure else "perhaps none"
        facts.append(f"The bank reaches {reach} of the {dollars(in_play)} in play on this seat.")
    if table.round.in_play(seat):
        decides = standing.decider(table, seat)
        facts.append(
            f"In a dispute over this hand, {view.name(decides) if decides else 'the largest backline'} decides."
        )
    return facts
