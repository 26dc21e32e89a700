"""Which line each bonus bet makes, and whether the banker's hand pushes: by the dealer's reading, or by the cards."""

from collections.abc import Mapping, Sequence

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.bets import BETS, name_of_line
from dealerassist.rules.banked.bets.agreement import require_lines_to_agree
from dealerassist.rules.banked.bets.base import NOTHING, BonusBet, Hands, Made, PayTable
from dealerassist.rules.banked.showdown import dealers_reading
from dealerassist.rules.settings import Options
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.apply import with_events
from dealerassist.table.banked.bonus import require_offered
from dealerassist.table.banked.events import BonusRead, PushRead
from dealerassist.table.banked.guards import require_banker, require_deal, require_own_hands
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.wagers import Wager


def in_play(table: BankedTable) -> list[PayTable]:
    """The bets that anyone has placed."""
    placed = {each.bet for wager in table.round.wagers for each in wager.bonus}
    return [pay_table for pay_table in table.rules.offered if pay_table.bet in placed]


def matters_at(table: BankedTable, pay_table: PayTable, seat: int) -> bool:
    return matters_among(table.round.wagers, pay_table, seat)


def matters_among(wagers: Sequence[Wager], pay_table: PayTable, seat: int) -> bool:
    """Whether any money depends on what this seat makes: its own bet, or another seat's Envy."""
    bets = [(wager.seat, amount) for wager in wagers if (amount := wager.amount_on(pay_table.bet))]
    is_envied = bool(pay_table.envy) and any(amount >= pay_table.envy_from for _, amount in bets)
    return any(wager.seat == seat for wager in wagers) and (is_envied or any(at == seat for at, _ in bets))


def made(table: BankedTable, bet: str, seat: int, reading: str | None = None) -> Made:
    """By the cards that were entered, and by what follows from them and this reading together."""
    hands = table.entered_hands
    banker = hands.get(require_banker(table).seat)
    return BETS[bet].made(Hands(table.game, table.rules.options, hands.get(seat), banker, reading))


def own_lines(table: BankedTable, seat: int) -> list[Message]:
    """The names of the lines that this seat's own hand has been read as making."""
    return [
        name_of_line(bet, line)
        for bet, line in table.round.makes.get(seat, {}).items()
        if line != NOTHING and BETS[bet].at_other_seats(line, None) != line
    ]


def _seats(table: BankedTable) -> list[int]:
    return [*dict.fromkeys(wager.seat for wager in table.round.wagers)]


def _changes(table: BankedTable, bet: str, lines: Mapping[int, str | None], from_the_cards: bool) -> list[Event]:
    """One event for each line, with all the seats that come to make it."""
    seats_by_line: dict[str, list[int]] = {}
    for seat, line in lines.items():
        if line and line != table.round.reading(seat, bet):
            seats_by_line.setdefault(line, []).append(seat)
    return [BonusRead(tuple(seats), bet, line, from_the_cards) for line, seats in seats_by_line.items()]


def read(table: BankedTable, command: own.ReadBonus, context: Context) -> list[Event]:
    seat, line = command.seat, command.line.strip().lower()
    pay_table, round = require_offered(table, command.bet), table.round
    bet = BETS[pay_table.bet]
    require_own_hands(table)
    require_deal(table)
    if line != NOTHING and line not in bet.lines:
        why = say(
            "{bet:bet} has no line {typed}. It makes one of {lines:commas}.",
            bet=bet.id,
            typed=quoted(line),
            lines=[*bet.lines, NOTHING],
        )
        raise Refusal("bad-request", why)
    if not matters_at(table, pay_table, seat):
        raise Refusal("bad-request", say("No money depends on {bet:bet} at seat {seat}.", bet=bet.id, seat=seat))
    known = made(table, bet.id, seat)
    if by_the_cards(pay_table, known, line) != line:
        why = say(
            "The cards that were entered do not make {line:line}. If they are wrong, enter them again.",
            line=[bet.id, line],
        )
        raise Refusal("impossible-hand", why)
    others = {other: bet.at_other_seats(line, round.reading(other, bet.id)) for other in _seats(table) if other != seat}
    events = _changes(table, bet.id, {seat: line, **others}, from_the_cards=False)
    if not events:
        raise Refusal("no-change", say("{bet:bet} is already read that way.", bet=bet.id))
    pushes = bet.shows_a_push(line, table.rules.options)
    return events if pushes in (None, round.pushes) else [*events, PushRead(not round.pushes)]


def read_push(table: BankedTable, command: own.ReadPush, context: Context) -> list[Event]:
    if not table.game.pushing_hand(table.rules.options):
        raise Refusal("bad-request", say("At this table, no hand of the banker's pushes every wager."))
    require_deal(table)
    if command.pushes == table.round.pushes:
        raise Refusal("no-change", say("That is entered already."))
    if _cards_push(table) is not None:
        raise Refusal("impossible-hand", say("The banker's cards are entered. If they are wrong, enter them again."))
    return [PushRead(command.pushes)]


def _cards_push(table: BankedTable) -> bool | None:
    banker = table.entered_hands.get(require_banker(table).seat)
    return table.game.pushes_every_wager(banker, table.rules.options) if banker else None


def by_the_cards(pay_table: PayTable, known: Made, reading: str | None) -> str | None:
    """The reading as it stands, unless the cards say better."""
    bet = BETS[pay_table.bet]
    if not known.is_known and (reading in known.possible and reading not in known.sure):
        return reading
    if not (known.is_known or known.sure):
        return reading and NOTHING
    sure = bet.with_reading(known, None)
    return pay_table.best_paid(sure) or next(iter(sure), NOTHING)


def by_the_push(bet: BonusBet, reading: str | None, pushes: bool, options: Options) -> str | None:
    """The reading as it stands, if it agrees with whether the banker's hand pushes. Or the most common that does."""

    def agrees(line: str | None) -> bool:
        return bet.shows_a_push(line or NOTHING, options) in (None, pushes)

    return next(filter(agrees, [reading, NOTHING, *reversed([*bet.lines])]))


def that_follow(table: BankedTable) -> list[Event]:
    """The readings that have to change, for all that is known of the round to agree. `table` is after a command."""
    events: list[Event] = []
    cards_push = _cards_push(table)
    if cards_push is not None and cards_push != table.round.pushes:
        events.append(PushRead(cards_push))
    for pay_table in in_play(table):
        events += _readings_that_follow(with_events(table, events), pay_table)
    return events


def _readings_that_follow(table: BankedTable, pay_table: PayTable) -> list[Event]:
    bet, round, options = BETS[pay_table.bet], table.round, table.rules.options
    seats = [seat for seat in _seats(table) if round.reading(seat, bet.id) or matters_at(table, pay_table, seat)]

    def at(seat: int) -> str | None:
        reading = round.reading(seat, bet.id)
        for other in () if reading else seats:  # a wager that was added after the others were read
            if theirs := round.reading(other, bet.id):
                reading = bet.at_other_seats(theirs, reading)
        reading = by_the_push(bet, reading, round.pushes, options)
        return by_the_cards(pay_table, made(table, bet.id, seat, reading), reading)

    return _changes(table, bet.id, {seat: at(seat) for seat in seats}, from_the_cards=bool(round.hands))


def require_to_agree(table: BankedTable) -> None:
    """With each other, and with the dealer's own readings of the seats."""
    placed = {each.bet for each in in_play(table)}
    makes = table.round.makes
    require_lines_to_agree((seat, bet, line) for seat in makes for bet, line in makes[seat].items() if bet in placed)
    for seat, text in table.round.results.items():
        results = None if seat in table.round.ruled else dealers_reading(table.game, text)
        for bet, line in table.round.makes.get(seat, {}).items():
            if results and BETS[bet].rules_out(line, results):
                why = say(
                    "Seat {seat} cannot be read as {reading:reading}, with {bet:bet} read as {line:line}. "
                    "Correct one of them.",
                    seat=seat,
                    reading=text,
                    bet=bet,
                    line=[bet, line],
                )
                raise Refusal("impossible-hand", why)
