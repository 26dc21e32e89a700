"""A banked table's screen: the panel for the step and the focus, and the main button."""

from dataclasses import replace

from dealerassist.rules.banked.bets import is_bonus
from dealerassist.screen import buy_ins, seating, to_move
from dealerassist.screen import panels as screen_panels
from dealerassist.screen.banked import (
    action,
    bonus,
    collection,
    coup,
    house_turn,
    money,
    offer,
    panels,
    people,
    results,
)
from dealerassist.screen.banked.felt import felt
from dealerassist.screen.banked.money import Place
from dealerassist.screen.banked.picker import picker, up_card_picker
from dealerassist.screen.focus import Focus
from dealerassist.screen.frame import screen
from dealerassist.screen.language import tr
from dealerassist.screen.view import BankedView, Button, Panel, Screen, link
from dealerassist.table import commands as c
from dealerassist.table.banked import live_ruling, rotation_clock
from dealerassist.table.banked.chips import still_to_drop, taken_at_the_close
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.events import HouseWayShown
from dealerassist.table.prompt import last_events


def build(view: BankedView) -> Screen:
    table, focus, prompt = view.table, view.focus, view.prompt
    panel = buy_ins.panel(view) or _chosen(view) or _for_step(view)
    drawing = felt(table, view.context, view.reckoning, view.names)
    if table.hold and prompt.step != "held":
        prompt = replace(
            prompt, detail=tr("On hold: {complaint}. {detail}", complaint=table.hold, detail=prompt.detail)
        )
    if panel.line:
        advice = [event for event in last_events(table) if isinstance(event, HouseWayShown) and not event.whole]
        detail = prompt.line if advice else _run_together(panel.title, panel.detail) if panel.detail else panel.title
        prompt = replace(prompt, line=panel.line, detail=detail)
    elif focus.hello and (table.round.banker or table.play.past.run) and not _is_stopped(view):
        # The last dealer may have moved the chips already, so their last call is not this one's order.
        said = _run_together(prompt.line, prompt.detail)
        detail = tr("On the screen before: {said}", said=said) if table.round.results else said
        prompt = replace(prompt, line=drawing.banking, detail=detail)
    bank = Place(1).focus if table.round.banker and table.round.banker.patron else Focus()
    main = panel.main or (_main(view) if panel.keeps_main else None)
    return screen(
        view, prompt, drawing, panel, bank, offer.same_as_last_round(view) if panel.keeps_second else None, main
    )


def _is_stopped(view: BankedView) -> bool:
    table = view.table
    is_paused = not table.round.banker and (table.round.unclaimed or rotation_clock.stopped(table, view.context.now))
    return bool(table.hold or table.resume_due or is_paused or view.alerts.key or view.must_not_deal)


def _chosen(view: BankedView) -> Panel | None:
    """What the dealer opened, if it still makes sense."""
    table = view.table
    focus = view.focus
    seat = view.focus.seat
    if seat and (seat > table.game.seats or not table.box):
        return None
    if seat and table.is_houses_seat(seat):
        is_dealt_in = view.reckoning and table.round.in_play(seat)
        if table.round.house and (focus.panel == "money" or not is_dealt_in):
            return house_turn.house_wager_pad(view)
        if not is_dealt_in or focus.panel not in (None, "pick"):
            return None
    elif seat and seat not in table.play.seats:
        return seating.empty_seat(view, seat)
    match focus.panel:
        case "more":
            return screen_panels.more(view, view.offer(c.Withdraw(), tr("Banker withdraws")))
        case "rounds":
            return screen_panels.last_rounds(view)
        case "chips":
            return to_move.panel(view)
        case "dice" if table.round.dice:
            return results.dice(view)
        case "up" if view.reckoning and table.game.has_up_card and not view.reckoning.showdown.banker:
            return up_card_picker(view)
        case "misdeal" if table.round.opened:
            return screen_panels.misdeal(view)
        case "resume" if table.box and not table.round.opened and not table.rules.house_bank:
            return panels.resume(view)
        case "who":
            return people.who(view)
        case "money" if table.round.banker:
            return money.panel(view, money.place_of(focus)) or (people.about(view, seat) if seat else None)
        case "bet" if view.reckoning and focus.bet:
            return bonus.panel(view, focus.bet)
        case "coup" if view.reckoning and table.round.banker and table.game.has_coup:
            return picker(view, table.round.banker.seat)
        case "pick" if seat and view.reckoning and table.round.in_play(seat) and not table.game.has_coup:
            return picker(view, seat)
        case "about" if seat:
            return people.about(view, seat)
    return _seat(view, seat) if seat else None


def _seat(view: BankedView, seat: int) -> Panel:
    round = view.table.round
    if view.reckoning and round.in_play(seat):
        return results.seat_panel(view, view.reckoning, seat)
    if view.alerts.marks(seat) and not view.table.dealing:
        return people.about(view, seat)
    pad = money.panel(view, Place(1) if round.is_banker(seat) else Place(1, seat)) if round.banker else None
    return pad or people.about(view, seat)


def _for_step(view: BankedView) -> Panel:
    if view.prompt.step == "held":
        return screen_panels.held(view)
    if view.must_not_deal:
        return screen_panels.stopped()
    if view.reckoning:
        return (coup.panel if view.table.game.has_coup else results.settling_panel)(view, view.reckoning)
    match view.prompt.step:
        case "closed":
            return screen_panels.closed(view)
        case "resume":
            return panels.resume(view)
        case "action":
            return action.panel(view)
        case "stake":
            return money.panel(view, Place(1)) or collection.panel(view)
        case "wagers":
            return collection.panel(view)
        case "dice":
            return results.dice(view)
        case "offer":
            return offer.panel(view)
    return screen_panels.last_rounds(view)


def _main(view: BankedView) -> Button | None:
    table = view.table
    if table.round.banker is None:
        return None
    if not view.reckoning:
        to_drop = still_to_drop(table)
        note = tr("{amount:dollars} dropped", amount=to_drop) if to_drop else tr("nothing to drop")
        return view.offer(c.CloseBets(), tr("No more bets"), note, key=f"no-more-bets:{to_drop}")
    close = view.offer(c.Close(), tr("Close the round"), _bonus_bets_taken(table), is_final=True)
    return (
        link(tr("Put the chips right"), to_move.LIST, tr("then close"))
        if close and table.chips.has_to_move(table.number)
        else close
    )


def _run_together(line: str, detail: str) -> str:
    """A line has no full stop of its own, unless it is a question."""
    is_a_question = line.endswith(("?", "\N{FULLWIDTH QUESTION MARK}"))
    return f"{line} {detail}" if is_a_question else tr("{line}. {detail}", line=line, detail=detail)


def _bonus_bets_taken(table: BankedTable) -> str:
    """Only those that nobody has read. Any others that lose were ordered as they were read."""
    rows = taken_at_the_close(table)
    if not rows:
        return ""
    taken = -sum(row.net for row in rows)
    if any(is_bonus(row.bet) and row.net < 0 and row not in rows for row in live_ruling.settled(table)):
        return tr("{amount:dollars} more of bonus bets taken", amount=taken)
    return tr("{amount:dollars} of bonus bets taken", amount=taken)
