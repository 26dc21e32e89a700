"""The panels for people: seating them, naming them, and offering them the bank."""

from dataclasses import replace

from dealerassist.screen.banked import money
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr
from dealerassist.screen.seating import by_card
from dealerassist.screen.view import DONE, BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.banked import live_ruling, rotation
from dealerassist.table.events import PASSED_OVER
from dealerassist.table.new_patron import NEW_PATRON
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
            return view.offer(c.Accept(focus.seat or 1, patron), view.name(patron), tr("takes the bank"))
        return money.for_patron(view, money.place_of(focus), patron)

    if focus.keys:
        return by_card(view, tr("Whose card is it?"), choose, focus.seat, [])
    round = table.round
    past = table.play.past
    around: list[Wager | Bank] = [*round.wagers, *round.banks, *past.wagers, *past.banks]
    seated = [patron for _, patron in sorted(table.play.seats.items())]
    known: dict[int, int] = {}  # one id for each person
    for patron in [*seated, *(part.patron for each in around for part in each.parts if part.patron)]:
        known.setdefault(view.context.person(patron), patron)
    people = [
        replace(button, note=tr("seat {seat}", seat=seat) if (seat := table.play.seat_of(patron)) else button.note)
        for patron in known.values()
        if (button := choose(patron))
    ]
    shows = {
        "buttons": people[:MAX_KNOWN],
        "actions": [link(tr("By card number"), focus.but(keys=1)), choose(NEW_PATRON)],
    }
    return Panel(
        "choices",
        tr("Whose money is it?") if round.banker else tr("Who is the backliner?"),
        shows,
        DONE,
        seat=focus.seat,
    )


def about(view: BankedView, seat: int) -> Panel:
    """An occupied seat: its answer to the offer of the bank, what its player may ask, and leaving or moving."""
    table = view.table
    facts, main, backliners = _offer(view, seat) if table.round.banker is None else (_questions(view, seat), None, [])
    refusing = seat in table.play.no_backline
    moves = [view.offer(c.Move(seat, to), str(to)) for to in range(1, table.game.seats + 1)]
    backline = view.offer(c.Backline(seat, refusing), tr("Allows backline") if refusing else tr("Refuses backline"))
    shows = {
        "facts": facts,
        "buttons": backliners,
        "moves": [*filter(None, moves)],
        "actions": [view.offer(c.Leave(seat), tr("Leaves")), backline],
    }
    return Panel("about", view.seat_title(seat), shows, main=main or DONE, seat=seat)


def _offer(view: BankedView, seat: int) -> tuple[list[str], Button | None, list[Button]]:
    order = rotation.offers(view.table, view.context)
    here = [offer for offer in order if offer.seat == seat]
    main = view.offer(c.Accept(seat), tr("Seat {seat} banks", seat=seat))
    earlier = order[: order.index(next((offer for offer in here if offer.seated), here[0]))] if here else []
    declined = dict.fromkeys(offer.seat for offer in earlier if not offer.passed_over)
    if main:
        facts = (
            [tr("This records that {seats:seats} declined.", seats=list(declined))]
            if declined
            else [tr("It is this seat's turn.")]
        )
        facts += [
            tr("Seat {seat} is passed over: {why}.", seat=offer.seat, why=PASSED_OVER[offer.passed_over])
            for offer in earlier
            if offer.seated and offer.passed_over and offer.passed_over != "empty"
        ][:3]
    else:
        facts = [view.why_not(c.Accept(seat))]
    backliners = [
        view.offer(c.Accept(seat, offer.patron), view.name(offer.patron), tr("backliner banks"))
        if offer.patron
        else link(tr("A backliner"), Focus("who", seat), tr("name them to bank"))
        for offer in here
        if not offer.seated and not offer.passed_over
    ]
    take_off = [  # after a withdrawal: nobody banks with a wager of their own on the table
        view.offer(
            c.Bet(seat, wager.spot, ()),
            tr("Take off {amount:dollars}", amount=total_of(wager.parts)),
            tr("{place:place}", place=[seat, wager.spot]),
        )
        for wager in view.table.round.wagers_at(seat)
    ]
    return facts, main, [*filter(None, [*backliners, *take_off])]


def _questions(view: BankedView, seat: int) -> list[str]:
    table = view.table
    facts = []
    if table.round.wagers_at(seat) and table.round.banks and not table.round.coup and seat not in table.round.results:
        sure, in_play = live_ruling.sure_cover(table, seat)
        if sure == in_play:
            facts.append(tr("The bank reaches all of the {amount:dollars} in play on this seat.", amount=in_play))
        elif sure:
            facts.append(
                tr(
                    "The bank reaches at least {sure:dollars} of the {amount:dollars} in play on this seat.",
                    sure=sure,
                    amount=in_play,
                )
            )
        else:
            facts.append(
                tr("The bank reaches perhaps none of the {amount:dollars} in play on this seat.", amount=in_play)
            )
    if table.round.in_play(seat) and not table.game.has_coup:
        decides = live_ruling.decider(table, seat)
        facts.append(
            tr("In a dispute over this hand, {name} decides.", name=view.name(decides))
            if decides
            else tr("In a dispute over this hand, the largest backline decides.")
        )
    return facts
