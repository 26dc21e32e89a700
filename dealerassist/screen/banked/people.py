"""The panels for people: seating them, naming them, and offering them the bank."""

from dataclasses import replace

from dealerassist.common.money import dollars
from dealerassist.screen.banked import money
from dealerassist.screen.focus import Focus
from dealerassist.screen.seating import by_card
from dealerassist.screen.view import DONE, BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.any_table import refusal_of
from dealerassist.table.banked import live_ruling, rotation
from dealerassist.table.events import PASSED_OVER
from dealerassist.table.new_patron import NEW_PATRON
from dealerassist.table.payouts import place, seats_in_words
from dealerassist.table.wagers import Bank, Wager, total_of

MAX_KNOWN = 12


def who(view: BankedView) -> Panel:
    """Pick a patron: for a wager or a bank, or as the backliner who takes the bank."""
    table = view.table
    focus = view.focus

    def choose(patron: int) -> Button | None:
        if table.round.banker is None:
            if patron == table.play.seats.get(focus.seat or 1):
                return None
            return view.offer(c.Accept(focus.seat or 1, patron), view.name(patron), "takes the bank")
        return money.for_patron(view, money.place_of(focus), patron)

    if focus.keys:
        return by_card(view, "Whose card is it?", choose, focus.seat, [])
    round = table.round
    past = table.play.past
    around: list[Wager | Bank] = [*round.wagers, *round.banks, *past.wagers, *past.banks]
    seated = [patron for _, patron in sorted(table.play.seats.items())]
    known: dict[int, int] = {}  # one id for each person
    for patron in [*seated, *(part.patron for each in around for part in each.parts if part.patron)]:
        known.setdefault(view.context.person(patron), patron)
    people = [
        replace(button, note=f"seat {seat}" if (seat := table.play.seat_of(patron)) else button.note)
        for patron in known.values()
        if (button := choose(patron))
    ]
    shows = {"buttons": people[:MAX_KNOWN], "actions": [link("By card number", focus.but(keys=1)), choose(NEW_PATRON)]}
    return Panel(
        "choices", "Whose money is it?" if round.banker else "Who is the backliner?", shows, DONE, seat=focus.seat
    )


def about(view: BankedView, seat: int) -> Panel:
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


def _offer(view: BankedView, seat: int) -> tuple[list[str], Button | None, list[Button]]:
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
    take_off = [  # after a withdrawal: nobody banks with a wager of their own on the table
        view.offer(c.Bet(seat, wager.spot, ()), f"Take off {dollars(total_of(wager.parts))}", place(seat, wager.spot))
        for wager in view.table.round.wagers_at(seat)
    ]
    return facts, main, [*filter(None, [*backliners, *take_off])]


def _questions(view: BankedView, seat: int) -> list[str]:
    table = view.table
    facts = []
    if table.round.wagers_at(seat) and table.round.banks and not table.round.coup and seat not in table.round.results:
        sure, in_play = live_ruling.sure_cover(table, seat)
        reach = "all" if sure == in_play else f"at least {dollars(sure)}" if sure else "perhaps none"
        facts.append(f"The bank reaches {reach} of the {dollars(in_play)} in play on this seat.")
    if table.round.in_play(seat) and not table.game.has_coup:
        decides = live_ruling.decider(table, seat)
        facts.append(
            f"In a dispute over this hand, {view.name(decides) if decides else 'the largest backline'} decides."
        )
    return facts
