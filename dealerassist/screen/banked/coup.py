"""The panel of a game with a coup: its result to tap, and then every payment in order of action."""

from dealerassist.rules.banked.bets import is_bonus
from dealerassist.rules.banked.games.base import BankedHand
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.screen.banked import seat_lines
from dealerassist.screen.felt import Line
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, words
from dealerassist.screen.view import BankedView, Button, Panel, link
from dealerassist.table.banked import commands as own


def panel(view: BankedView, reckoning: Reckoning) -> Panel:
    table = view.table
    coup = reckoning.showdown.banker
    shows = {
        "readings": [_reading(view, coup, reading, words(name)) for reading, name in table.game.coup_readings.items()],
        "payments": _payments(view, reckoning),
        "cards": coup.text if coup and coup.pieces else "",
    }
    pick = link(tr("Pick cards"), Focus("coup"), tr("to correct them") if coup else tr("with each third card"))
    return Panel("coup", tr("The coup"), shows, second=pick, at_seats={seat: [] for seat in table.seats})


def _reading(view: BankedView, coup: BankedHand | None, reading: str, label: str) -> Button | None:
    """Once cards are entered, a result that they rule out has no button. It would be under the last card's."""
    key = f"coup:{reading}"
    if coup and view.table.game.reading_of(coup) == reading:
        return link(label, Focus(), current=True, key=key)
    if coup and coup.pieces:
        return None
    return view.offer(own.EnterCoup(reading), label, about=tr("for the coup"), key=key)


def _payments(view: BankedView, reckoning: Reckoning) -> list[tuple[int, Line]]:
    """Each with its seat."""
    found = []
    for row in reckoning.certain:
        wager = view.table.round.wager_on(row.seat, row.spot)
        assert wager
        bet = row.bet if is_bonus(row.bet) else None
        found.append((row.seat, seat_lines.of_a_bet(view.table, reckoning, wager, bet, [row])))
    return found
