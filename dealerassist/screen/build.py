"""The dealer's screen for a table of either kind."""

from dataclasses import replace

from dealerassist.screen.banked import build as banked
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr
from dealerassist.screen.poker import build as poker
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import BankedView, RoomLookups, Screen
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Names


def build(table: AnyTable, context: Context, focus: Focus, names: Names, room: RoomLookups) -> Screen:
    names = _with_guests_translated(names)
    if isinstance(table, BankedTable):
        return banked.build(BankedView(table, context, focus, names, room))
    return poker.build(PokerView(table, context, focus, names, room))


def _with_guests_translated(names: Names) -> Names:
    def patron(id: int) -> str:
        name = names.patron(id)
        return tr("Guest {number}", number=id) if name == f"Guest {id}" else name

    return replace(names, patron=patron)
