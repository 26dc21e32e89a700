"""The panels from the dice on: what each seat gets, and why."""

from dealerassist.common.messages import Sentences
from dealerassist.common.money import shares
from dealerassist.rules.banked.answer import all_reasons
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.screen.banked import bonus, house_turn, picker, readings, seat_lines
from dealerassist.screen.banked.money import Place
from dealerassist.screen.banked.seat_lines import style_of
from dealerassist.screen.felt import Line
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr
from dealerassist.screen.view import DONE, BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import commands as own
from dealerassist.table.banked import settling
from dealerassist.table.banked.chips import is_presumed_lost
from dealerassist.table.banked.events import BonusRead
from dealerassist.table.prompt import last_events
from dealerassist.table.wagers import Parts


def dice(view: BankedView) -> Panel:
    """The total, or a correction of it."""
    round, game = view.table.round, view.table.game
    assert round.banker
    totals = []
    for total in range(3, 19):
        first, key = tr("seat {seat}", seat=game.first_seat(round.banker.seat, total)), f"dice:{total}"
        if total == round.dice:
            totals.append(link(str(total), Focus(), first, current=True, key=key))
        elif button := view.offer(own.ChangeDice(total) if round.dice else c.Dice(total), str(total), first, key=key):
            totals.append(button)
    return Panel("dice", tr("Change the dice total") if round.dice else tr("Dice total"), {"totals": totals})


def settling_panel(view: BankedView, reckoning: Reckoning) -> Panel:
    """The whole table, with each seat's own results to tap. The middle has the last hand, and all the rest."""
    table = view.table
    events = last_events(table)
    read = {event.seat for event in events if isinstance(event, e.SeatRead)}
    read = read or {event.seats[0] for event in events if isinstance(event, BonusRead) and not event.from_the_cards}
    latest = read or {event.seat for event in events if isinstance(event, e.HouseWayShown | e.HandEntered)}
    shown = _shown(view, reckoning, *latest) if len(latest) == 1 else None
    shows = {
        "shown": shown,
        "banks": [] if reckoning.waiting_for or table.round.house else _banks(view, reckoning),
        "sums": house_turn.sums(view, reckoning),
        "bets": bonus.for_the_table(view),
        "rest": readings.for_the_rest(view) if reckoning.waiting_for else [],
        # Translators: a verb, under the dice total.
        "dice": link(tr("Dice {total}", total=table.round.dice), Focus("dice"), tr("change"), key="dice")
        if table.round.dice
        else None,
    }
    at_seats = {seat: readings.at_a_seat(view, seat) for seat in table.round.seats_against_the_bank}
    return Panel("settling", tr("Settling"), shows, second=_pick_next(view, reckoning), at_seats=at_seats)


def seat_panel(view: BankedView, reckoning: Reckoning, seat: int) -> Panel:
    """One seat: why it is paid as it is, and all that can be said of it."""
    is_banker = view.table.round.is_banker(seat)
    reading = None if is_banker else readings.in_full(view, seat)
    drafting = reading is not None and reading.undo is not None
    shows = {
        "shown": None if drafting else _shown(view, reckoning, seat),
        "reading": reading,
        "bets": [] if drafting else bonus.at_a_seat(view, seat),
        "money": _every_line(view, reckoning, seat),
        "following": [] if is_banker else readings.following(view, seat),
        "actions": [] if drafting else _actions(view, seat),
    }
    settle = (
        None if is_banker or drafting else readings.settle_as_known(view, seat, tr("Settle seat {seat}", seat=seat))
    )
    main = link(tr("Cancel the split"), Focus(seat=seat)) if drafting else settle or DONE
    round = view.table.round
    awaits_the_banker = round.up_card and seat in round.hands and reckoning.showdown.banker is None
    asks = bool(awaits_the_banker and shows["following"] and view.table.entered_hands[seat].raised)
    if asks and not drafting:
        main = link(tr("Go on"), picker.next_in_play(view.table), tr("to the next hand"))
    return Panel(
        "results",
        view.seat_title(seat),
        shows,
        main=main,
        line=tr("Does the backline follow?") if asks else "",
        second=_pick_next(view, reckoning),
        undo=reading.undo if reading else None,
        seat=seat,
    )


def _every_line(view: BankedView, reckoning: Reckoning, seat: int) -> list[Line]:
    """Where the seat itself has no room for them."""
    lines = seat_lines.every_line(view.table, reckoning, seat)
    return lines if len(lines) > seat_lines.room_for_lines(view.table) else []


def _pick_next(view: BankedView, reckoning: Reckoning) -> Button | None:
    table = view.table
    if not reckoning.waiting_for or table.game.has_coup:
        return None
    focus = picker.next_in_play(table)
    if focus.panel == "up":
        whose = tr("the up card first")
    else:
        whose = tr("the banker's") if table.round.is_banker(focus.seat or 0) else tr("seat {seat}", seat=focus.seat)
    return link(tr("Pick tiles") if table.game.piece == "tile" else tr("Pick cards"), focus, whose)


def _actions(view: BankedView, seat: int) -> list[Button | None]:
    table = view.table
    round = table.round
    assert round.banker
    house_way = [link(tr("House way"), Focus("pick", seat, house=1))] if settling.offers_house_way(table, seat) else []
    pick = Focus("pick", seat)
    if seat in round.results and round.banker.seat not in round.hands:  # new pieces settle nothing without those
        pick = Focus("pick", round.banker.seat, then=seat)
    pieces = link(tr("Tiles") if table.game.piece == "tile" else tr("Cards"), pick)
    if table.is_houses_seat(seat):
        return [*house_way, pieces, *([link(tr("Wager"), Focus("money", seat))] if round.house else [])]
    money = link(tr("Stake"), Place(1).focus) if round.is_banker(seat) else link(tr("Wager"), Place(1, seat).focus)
    return [*house_way, None if table.game.has_coup else pieces, money, link(tr("Seat…"), Focus("about", seat))]


def _shown(view: BankedView, reckoning: Reckoning, seat: int) -> dict[str, object]:
    table = view.table
    round = view.table.round
    assert round.banker
    rows = [row for row in reckoning.certain if row.seat == seat and not is_presumed_lost(table, row)]
    by_pieces = seat in round.hands and round.results.get(seat, round.hands[seat]) == round.hands[seat]
    holders = dict.fromkeys([seat, round.banker.seat] if rows else [seat]) if by_pieces else {}
    hands = {
        s: table.game.read(round.hands[s], table.rules.options, round.is_banker(s)) for s in holders if s in round.hands
    }
    return {
        "rows": [(row, style_of(row), _divided(view, round.wager(seat, row.spot), row.shares)) for row in rows],
        "seat": seat,
        "split": any(row.hand > 1 for row in rows),
        "reason": all_reasons(rows) or _houses_reason(view, reckoning, seat),
        "hands": [
            (tr("Banker") if round.is_banker(s) else tr("Seat {seat}", seat=s), h.reset_to or h.text)
            for s, h in hands.items()
        ],
    }


def _houses_reason(view: BankedView, reckoning: Reckoning, seat: int) -> Sentences:
    """Its hand against a player's bank has no row."""
    results = reckoning.showdown.results.get(seat, ()) if view.table.round.is_houses_hand(seat) else ()
    return Sentences(sentence for result in results for sentence in result.reason)


def _divided(view: BankedView, parts: Parts, amounts: tuple[int, ...] | None) -> list[tuple[str, int]]:
    return [(view.name(p.patron), cents) for p, cents in zip(parts, amounts or (), strict=False) if any(amounts or ())]


def _banks(view: BankedView, reckoning: Reckoning) -> list[tuple[str, int, list[tuple[str, int]]]]:
    found = []
    chip = view.table.rules.limits.chip
    for number, (bank, net) in enumerate(zip(view.table.round.banks, reckoning.bank_nets, strict=False), 1):
        amounts = shares(net, [part.amount for part in bank.parts], chip) if len(bank.parts) > 1 else None
        found.append((tr("Bank {number}", number=number), net, _divided(view, bank.parts, amounts)))
    return found
