"""The panels for a player's turn with the bank at a house table."""

from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.rules.limits import Limits
from dealerassist.screen.banked import money
from dealerassist.screen.chip_pad import FEWER_PRESETS, wager_presets
from dealerassist.screen.language import tr
from dealerassist.screen.view import BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.banked import commands as own
from dealerassist.table.banked import house_turn


def offers(view: BankedView) -> list[Button | None]:
    """In turn. Each records the seats before it as declining."""
    return [
        view.offer(
            c.Accept(seat),
            tr("Seat {seat}", seat=seat),
            # Translators: a verb, under a seat's number.
            tr("banks"),
            about=tr("banks"),
            key=f"bank:{seat}",
            names_seat=True,
        )
        for seat in house_turn.offers(view.table, view.context)
    ]


def house_wager_pad(view: BankedView) -> Panel:
    table = view.table
    assert table.round.house and table.round.banker
    limits, most = table.rules.limits, house_turn.last_wager(table, view.context, table.round.banker.patron)
    presets = wager_presets(Limits(min(limits.min, most), most, limits.chip), FEWER_PRESETS)
    bank = money.Place(1)
    shows = {
        "tabs": [link(bank.label, bank.focus, "", "tab"), *money.house_tabs(view)],
        "bets": [],
        "whose": tr("At most {amount:dollars}", amount=most),
        "actions": [],
    }
    now = table.round.house.wager or 0
    return money.simple_pad(view, table.game.house_seat, own.SetHouseWager, now, presets, tr("for the house"), shows)


def sums(view: BankedView, reckoning: Reckoning) -> list[tuple[str, int]]:
    """How the banker's result comes about, to be read out."""
    bank, house = reckoning.players_bank, view.table.round.house
    if bank is None or house is None:
        return []
    lines = [(tr("From the players"), bank.against_the_players)]
    if house.wager:
        lines.append((tr("From the house"), bank.against_the_house))
    else:
        lines.append((tr("The house's half"), bank.net + bank.commission - bank.against_the_players))
    if bank.commission:
        lines.append((tr("Commission, on the net win"), -bank.commission))
    return [*lines, (tr("The banker"), bank.net)]
