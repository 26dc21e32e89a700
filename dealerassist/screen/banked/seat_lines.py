"""What a seat shows of its money: each amount, and then what to do with it."""

from dataclasses import replace

from dealerassist.common.messages import say
from dealerassist.common.money import dollars, signed_dollars
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.bets import is_bonus, name_of
from dealerassist.rules.banked.bets.base import ENVY
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.screen.felt import Line, settled_line
from dealerassist.screen.language import tr, tr_as, words
from dealerassist.table.banked import chips
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.ledger import Owner, Tally
from dealerassist.table.chips.wording import ChipWords
from dealerassist.table.payouts import payment, verdict
from dealerassist.table.wagers import Wager, amount_of, total_of

MAX_LINES = 4
_MOST_LARGE_SEATS = 10  # a table with more draws each one smaller
UNLESS_IT_WON = say("unless it won")
_FLAGS = {"below-minimum": say("under min"), "above-maximum": say("over max")}
_HOUSES_RESULT = {"win": say("House wins"), "lose": say("House loses"), "push": say("House pushes")}


def of_the_wagers(table: BankedTable, reckoning: Reckoning | None, seat: int) -> list[Line]:
    """Where there is no room for them all, those that say least make way, and the seat's own panel has the rest."""
    lines = every_line(table, reckoning, seat)
    most = room_for_lines(table)
    if len(lines) <= most:
        return lines
    kept = sorted(range(len(lines)), key=lambda place: _how_little_it_says(lines[place]))[: most - 1]
    return [
        *(lines[place] for place in sorted(kept)),
        Line(tr("{count} more", count=len(lines) - len(kept)), tr("tap to see"), "more"),
    ]


def room_for_lines(table: BankedTable) -> int:
    return MAX_LINES - 1 if table.game.seats > _MOST_LARGE_SEATS else MAX_LINES


def _how_little_it_says(line: Line) -> tuple[bool, bool]:
    return line.style not in ("to-move", "win"), "bonus" in line.style


def every_line(table: BankedTable, reckoning: Reckoning | None, seat: int) -> list[Line]:
    settled = (*reckoning.certain, *chips.wins_left_in_place(table)) if reckoning else ()
    rows = [row for row in settled if row.seat == seat]
    lines = []
    for wager in table.round.wagers_at(seat):
        here = [row for row in rows if row.spot == wager.spot]
        lines.append(of_a_bet(table, reckoning, wager, None, [row for row in here if not is_bonus(row.bet)]))
        for bet in _bets_to_show(table, wager, here):
            lines.append(of_a_bet(table, reckoning, wager, bet, [row for row in here if row.bet == bet]))
    return lines


def _bets_to_show(table: BankedTable, wager: Wager, rows: list[Settlement]) -> list[str]:
    if not table.rules.offered:
        return []
    placed = [each.bet for each in table.rules.offered if wager.amount_on(each.bet)]
    envy = table.chips.of_round(table.number).get(chips.spot_owner(table, wager.seat, wager.spot, ENVY))
    return [*placed, ENVY] if (envy and envy.to_move) or any(row.bet == ENVY for row in rows) else placed


def of_a_bet(
    table: BankedTable, reckoning: Reckoning | None, wager: Wager, bet: str | None, rows: list[Settlement]
) -> Line:
    """Of a bonus bet or Envy, or with no `bet` of the base wager. `rows` are its own."""
    owner = chips.spot_owner(table, wager.seat, wager.spot, bet)
    what = bet or wager.side
    names = [
        *([tr_as("short for backline", "back")] if wager.spot > 1 else []),
        *([words(name_of(what))] if what else []),
    ]
    if put_right := _to_put_right(table, owner, names):
        return put_right
    if not (rows and reckoning):
        return _placed(table, wager, bet, names)
    if chips.is_presumed_lost(table, rows[0]):
        return _presumed_lost(table, reckoning, wager, rows[0], names)
    tally = table.chips.of_round(table.number).get(owner)
    net = sum(row.net for row in rows)
    style = "win" if net > 0 else "lose" if net else "push"
    banks = [words(ChipWords(table).legs(tally.assumed))] if tally and tally.assumed and table.round.banks[1:] else []
    if tally and net and (tally.questioned or not tally.assumed or _was_told_earlier(table, tally, rows[0])):
        line = settled_line(net, tally, is_an_order=False)
        return replace(line, note=", ".join([*names, line.note, *banks]))
    if rows[1:]:
        each_hand = tr("in all: {nets}", nets=" ".join(signed_dollars(row.net) for row in rows))
        return Line(words(payment(net)) if net else tr("EVEN"), ", ".join([*names, each_hand, *banks]), style)
    notes = [*names, *_cut_short(wager, rows[0])] if what else _notes(table, wager, rows[0])
    return Line(words(verdict(rows[0])), ", ".join([*notes, *banks]), style_of(rows[0]))


def _was_told_earlier(table: BankedTable, tally: Tally, row: Settlement) -> bool:
    """After any later tap, the dealer could not tell such an old order from a new one.

    A coup gives every order at once, and a bonus win stays in place while its seat is read again.
    """
    is_a_bonus_win = is_bonus(row.bet) and row.net > 0
    is_new = tally.owner.party in table.just_told or table.chips.was_just_denied(tally)
    return (table.game.has_coup or is_a_bonus_win) and not is_new


def _to_put_right(table: BankedTable, owner: Owner, names: list[str]) -> Line | None:
    tally = table.chips.of_round(table.number).get(owner)
    if tally is None or not tally.to_move:
        return None
    return Line(words(ChipWords(table).instruction(tally)), ", ".join([*names, tr("to put right")]), "to-move")


def _placed(table: BankedTable, wager: Wager, bet: str | None, names: list[str]) -> Line:
    if bet:
        pay_table, amount = table.rules.pay_table(bet), wager.amount_on(bet)
        over = [words(_FLAGS["above-maximum"])] if pay_table and pay_table.in_play(amount) < amount else []
        return Line(dollars(amount), ", ".join([*names, *over]), "bonus flagged" if over else "bonus")
    flags = [words(_FLAGS[flag]) for flag in table.rules.limits.flags(amount_of(wager.parts))]
    pool = [tr("pool")] if len(wager.parts) > 1 else []
    if wager.side:
        style = "flagged" if flags else f"side-{[*table.game.sides].index(wager.side) + 1}"
        return Line(dollars(total_of(wager.parts)), ", ".join([*names, *(flags or pool)]), style)
    return Line(dollars(total_of(wager.parts)), ", ".join(flags or names + pool), "flagged" if flags else "")


def _presumed_lost(table: BankedTable, reckoning: Reckoning, wager: Wager, row: Settlement, names: list[str]) -> Line:
    """It is taken last, so that the dealer has had every chance to say that it won."""
    if reckoning.waiting_for:
        return _placed(table, wager, row.bet, names)
    if not row.net:
        return Line(words(verdict(row)), ", ".join(names), "bonus none")
    legs = {bank: cents for bank, cents in chips.legs_of(table, reckoning, row).items() if cents}
    banks = [words(ChipWords(table).legs(legs))] if table.round.banks[1:] else []
    notes = [*names, words(UNLESS_IT_WON), *_cut_short(wager, row), *banks]
    return Line(words(verdict(row)), ", ".join(notes), "bonus lose")


def _cut_short(wager: Wager, row: Settlement) -> list[str]:
    placed = wager.amount_on(row.bet) if row.bet and is_bonus(row.bet) else total_of(wager.parts)
    if row.cover == "partial":
        return [tr("partial")]
    # Translators: only as much as the table's maximum is in play.
    return [tr("to max")] if row.cover == "full" and row.in_play < placed else []


def _notes(table: BankedTable, wager: Wager, row: Settlement) -> list[str]:
    """The one that matters most, if there is any."""
    if cut_short := _cut_short(wager, row):
        return cut_short
    if wager.spot > 1 and row.cover != "none":
        return [tr_as("short for backline", "back")]
    is_alone = len(table.round.wagers_at(wager.seat)) == 1
    return [dollars(total_of(wager.parts))] if is_alone and not row.net else []


def of_the_house_turn(table: BankedTable, reckoning: Reckoning | None, seat: int) -> list[Line]:
    """When a player banks at a house table: the house's own part, and in the end what the banker gets."""
    round = table.round
    if round.house is None:
        return []
    if table.is_houses_seat(seat):
        if round.house.wager is None:
            return [Line(tr("Co-banks"), tr("half of the result"), "stake")]
        if reckoning and (results := reckoning.showdown.results.get(seat)):
            wager = tr("{amount:dollars}, in the banker's total", amount=round.house.wager)
            return [Line(words(_HOUSES_RESULT[results[0].outcome]), wager, "stake")]
        return [Line(dollars(round.house.wager), tr("against the banker"), "stake")]
    if not round.is_banker(seat):
        return []
    owner = chips.bank_owner(table, 1)
    if put_right := _to_put_right(table, owner, []):
        return [put_right]
    bank = reckoning.players_bank if reckoning else None
    if bank is None:
        return []
    tally = table.chips.of_round(table.number).get(owner)
    if not bank.net:
        return [Line(tr("EVEN"), tr("the banker"), "push")]
    line = settled_line(bank.net, tally, is_an_order=bool(tally and tally.assumed and not tally.questioned))
    return [replace(line, note=line.note or tr("the banker, last"))]


def style_of(row: Settlement) -> str:
    return "none" if row.cover == "none" else str(row.outcome)
