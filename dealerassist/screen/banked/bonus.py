"""The buttons by which bonus bets are read, and those that are placed after the deal."""

from dealerassist.common.messages import sentence_case
from dealerassist.common.money import dollars, down_to_chip
from dealerassist.rules.banked.bets import BETS, name_of, name_of_line
from dealerassist.rules.banked.bets.base import NOTHING, PayTable
from dealerassist.rules.cards import ANY_SUIT, RANKS
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import current, tr, words
from dealerassist.screen.view import DONE, BankedView, Button, Panel, link
from dealerassist.table.banked import bonus, bonus_readings
from dealerassist.table.banked import commands as own
from dealerassist.table.wagers import Wager, amount_of


def _lines(view: BankedView, pay_table: PayTable, seat: int) -> list[Button | None]:
    """The most common first. A line that the known cards rule out leaves its place empty."""
    bet = pay_table.bet
    reading = view.table.round.reading(seat, bet)
    where = "all" if BETS[bet].is_shared else seat

    def button(line: str) -> Button | None:
        label, key = words(name_of_line(bet, line)), f"read-bonus:{where}:{bet}:{line}"
        if line == reading:
            return link(label, Focus(), current=True, key=key)
        return view.offer(own.ReadBonus(seat, bet, line), label, about=tr("on {bet:bet}", bet=bet), key=key)

    paid = [line for line in reversed([*BETS[bet].lines]) if line in pay_table.pays or line in pay_table.envy]
    return [*map(button, paid), button(NOTHING) if reading else None]


def at_a_seat(view: BankedView, seat: int) -> list[tuple[str, list[Button | None]]]:
    """Each bet that the seat's own hand bears on, with its lines. The entered cards may leave nothing to read."""
    table = view.table
    found = []
    for pay_table in bonus_readings.in_play(table):
        bet = pay_table.bet
        is_open = not (BETS[bet].is_shared or bonus_readings.made(table, bet, seat).is_known)
        if is_open and bonus_readings.matters_at(table, pay_table, seat):
            is_placed = any(wager.amount_on(bet) for wager in table.round.wagers_at(seat))
            heading = words(name_of(bet)) if is_placed else tr("{bet:bet}, for the others' Envy", bet=bet)
            found.append((heading, _lines(view, pay_table, seat)))
    return found


def for_the_table(view: BankedView) -> list[Button | None]:
    """Whether the banker's hand pushes, and a way to each bet that is the same at every seat."""
    table = view.table
    placed = bonus_readings.in_play(table)
    buttons = _pushes(view)
    for pay_table in table.rules.offered:
        bet = BETS[pay_table.bet]
        focus, key = Focus("bet", bet=bet.id), f"bet:{bet.id}"
        if bet.is_shared and pay_table in placed:
            reading = table.round.reading(_first_seat_on(view, bet.id), bet.id)
            note = words(name_of_line(bet.id, reading)) if reading else tr("tap if it wins")
            buttons.append(link(words(bet.name), focus, note, key=key))
        elif bet.is_placed_after_the_deal and (card := bonus.up_card(table)):
            buttons.append(
                link(words(bet.name), focus, tr("place it"), key=key) if bonus.allows_up_card(bet.id, card) else None
            )
        elif bet.is_placed_after_the_deal:
            card = next(rank + ANY_SUIT for rank in reversed(RANKS) if bonus.allows_up_card(bet.id, rank + ANY_SUIT))
            buttons.append(
                view.offer(
                    own.ShowUpCard(card), words(bet.name), tr("{card} is up", card=card[0]), focus=focus, key=key
                )
            )
    return buttons


def _first_seat_on(view: BankedView, bet: str) -> int:
    return next(wager.seat for wager in view.table.round.wagers if wager.amount_on(bet))


def _pushes(view: BankedView) -> list[Button | None]:
    """Where a bonus bet depends on just which such hand it is, there is a button for each."""
    table = view.table
    pushing = table.game.pushing_hand(table.rules.options)
    if pushing is None:
        return []
    if table.round.pushes:
        return [view.offer(own.ReadPush(False), tr("Not {hand}", hand=pushing), tr("take it back"), key="pushes:no")]
    hand = sentence_case(pushing, current())
    buttons = []
    for bet in (BETS[each.bet] for each in bonus_readings.in_play(table)):
        for line in reversed([*bet.lines]):
            if bet.shows_a_push(line, table.rules.options) and bet.at_other_seats(line, None) == line:
                command = own.ReadBonus(_first_seat_on(view, bet.id), bet.id, line)
                buttons.append(view.offer(command, hand, words(bet.lines[line]), "push", key=f"pushes:{line}"))
    return buttons or [view.offer(own.ReadPush(), hand, tr("every wager pushes"), "push", key="pushes:yes")]


def panel(view: BankedView, bet: str) -> Panel | None:
    """One bet that is the same at every seat: who takes it, and what it makes."""
    table = view.table
    pay_table = table.rules.pay_table(bet)
    if pay_table is None or not BETS[bet].is_shared or table.game.has_coup:
        return None
    is_placed = pay_table in bonus_readings.in_play(table)
    is_late = BETS[bet].is_placed_after_the_deal
    lines = _lines(view, pay_table, _first_seat_on(view, bet)) if is_placed else []
    shows = {
        "takers": [_take(view, bet, wager) for wager in table.round.wagers] if is_late else [],
        "lines": lines,
        "why_not": _why_it_cannot_win(view, bet) if lines and not any(lines) else "",
    }
    line = tr("Who takes {bet:bet}?", bet=bet) if is_late and bonus.late_bets_are_open(table) else ""
    detail = tr("For another amount, tap the seat and then Wager.") if line else ""
    return Panel("bonus", words(name_of(bet)), shows, DONE, line=line, detail=detail)


def _why_it_cannot_win(view: BankedView, bet: str) -> str:
    most_common = [*BETS[bet].lines][-1]
    return view.why_not(own.ReadBonus(_first_seat_on(view, bet), bet, most_common))


def _take(view: BankedView, bet: str, wager: Wager) -> Button | None:
    """It places the usual amount, or takes off what is there."""
    limits, now = view.table.rules.limits, wager.amount_on(bet)
    usual = down_to_chip(BETS[bet].usual_amount(limits.in_play(amount_of(wager.parts))) or 0, limits.chip)
    where, amount = [wager.seat, wager.spot], 0 if now else usual
    note = tr("seat {seat}", seat=wager.seat)
    if wager.spot > 1:
        # Translators: short for backline.
        note += ", " + tr("back {number}", number=wager.spot - 1)
    about = tr("on {bet:bet} for {place:place}", bet=bet, place=where)
    if now:
        # Translators: follows an amount that is being taken off a bonus bet.
        about = tr("off {bet:bet} for {place:place}", bet=bet, place=where)
    return view.offer(
        own.PlaceBonus(wager.seat, wager.spot, bet, amount),
        dollars(now or usual),
        note,
        focus=view.focus,
        current=bool(now),
        about=about,
        key=f"take:{wager.seat}:{wager.spot}:{amount}",
    )
