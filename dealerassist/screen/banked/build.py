"""A banked table's screen: the panel for the step and the focus, and the main button."""

from dataclasses import replace

from dealerassist.common.money import dollars
from dealerassist.screen import panels as screen_panels
from dealerassist.screen import seating
from dealerassist.screen.banked import money, panels, people, results
from dealerassist.screen.banked.felt import felt
from dealerassist.screen.banked.money import Place
from dealerassist.screen.banked.picker import picker
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import BankedView, Button, Panel, Screen, screen
from dealerassist.table import commands as c
from dealerassist.table.banked import live_ruling, rotation
from dealerassist.table.banked.prompt import without_wager
from dealerassist.table.events import HouseWayShown
from dealerassist.table.prompt import last_events


def build(view: BankedView) -> Screen:
    table, focus = view.table, view.focus
    panel, drawing, prompt = (
        _chosen(view) or _for_step(view),
        felt(table, view.context, view.reckoning, view.names),
        view.prompt,
    )
    if table.hold and prompt.step != "held":
        prompt = replace(prompt, detail=f"On hold: {table.hold}. {prompt.detail}")
    if panel.line:
        advice = [event for event in last_events(table) if isinstance(event, HouseWayShown) and not event.whole]
        prompt = replace(prompt, line=panel.line, detail=prompt.line if advice else panel.title)
    elif focus.hello and (table.round.banker or table.play.past.run) and not (table.hold or table.resume_due):
        # The last dealer may have moved the chips already, so their last call is not this one's order.
        last = "On the screen before: " if table.round.results else ""
        prompt = replace(
            prompt, line=drawing.banking, detail=f"{last}{prompt.line}. {prompt.detail}".replace("?.", "?")
        )
    bank = Place(1).focus if table.round.banker and not table.rules.house_bank else Focus()
    repeat = view.offer(c.Repeat(), "Same as last round", _repeats(view))
    return screen(view, prompt, drawing, panel, bank, repeat, panel.main or (_main(view) if panel.keeps_main else None))


def _chosen(view: BankedView) -> Panel | None:
    """What the dealer opened, if it still makes sense."""
    table = view.table
    focus = view.focus
    seat = view.focus.seat
    if seat and (seat > table.game.seats or not table.box):
        return None
    if seat and table.rules.house_bank and table.round.is_banker(seat):
        if not view.reckoning or focus.panel not in (None, "pick"):
            return None
    elif seat and seat not in table.play.seats:
        return seating.empty_seat(view, seat)
    match focus.panel:
        case "more":
            return screen_panels.more(view, view.offer(c.Withdraw(), "Banker withdraws"))
        case "rounds":
            return _last_rounds(view)
        case "misdeal" if table.round.opened:
            return screen_panels.misdeal(view)
        case "resume" if table.box and not table.round.opened and not table.rules.house_bank:
            return panels.resume(view)
        case "who":
            return people.who(view)
        case "money" if table.round.banker:
            return money.panel(view, money.place_of(focus)) or (people.about(view, seat) if seat else None)
        case "pick" if seat and view.reckoning and table.round.in_play(seat):
            return picker(view, seat)
        case "about" if seat:
            return people.about(view, seat)
    return _seat(view, seat) if seat else None


def _seat(view: BankedView, seat: int) -> Panel:
    round = view.table.round
    if view.reckoning and round.in_play(seat):
        return results.results(view, view.reckoning, seat)
    pad = money.panel(view, Place(1) if round.is_banker(seat) else Place(1, seat)) if round.banker else None
    return pad or people.about(view, seat)


def _for_step(view: BankedView) -> Panel:
    if view.prompt.step == "held":
        return screen_panels.held(view)
    if view.reckoning:
        return results.results(view, view.reckoning)
    match view.prompt.step:
        case "closed":
            return screen_panels.closed(view)
        case "resume":
            return panels.resume(view)
        case "stake":
            return money.panel(view, Place(1)) or panels.collection(view)
        case "wagers":
            waiting = without_wager(view.table)
            return (money.panel(view, Place(1, waiting[0])) if waiting else None) or panels.collection(view)
        case "dice":
            return results.dice(view)
    return _last_rounds(view)


def _last_rounds(view: BankedView) -> Panel:
    return screen_panels.last_rounds(
        view, None if view.table.round.unclaimed else view.offer(c.AllDecline(), "Everyone declines")
    )


def _main(view: BankedView) -> Button | None:
    table = view.table
    if table.round.banker is None:
        return _take_the_bank(view)
    if view.reckoning:
        return view.offer(c.Close(), "Close the round")
    return view.offer(c.CloseBets(), "No more bets", f"{dollars(live_ruling.collection(table).total)} dropped")


def _take_the_bank(view: BankedView) -> Button | None:
    table = view.table
    again = rotation.staying(view.table, view.context)
    hands = rotation.hands_banked(table, view.context, again.patron) if again else 0
    if table.round.unclaimed and hands < rotation.MAX_HANDS:
        return view.offer(c.NewGame(), "Start a new game", "so that any seat may bank")
    first = next((offer for offer in rotation.offers(table, view.context) if not offer.passed_over), None)
    if first is None or first.patron is None:
        return None
    label = f"Seat {first.seat} banks{' again' if first == again and hands else ''}"
    return view.offer(c.Accept(first.seat, first.patron), label, "with a new stake" if first == again else "")


def _repeats(view: BankedView) -> str:
    again = None if view.table.round.banker else rotation.staying(view.table, view.context)
    if again is None:
        return "fills what is not entered"
    return f"{'all decline; ' if rotation.offered_every_hand(view.table) else ''}seat {again.seat} banks again"
