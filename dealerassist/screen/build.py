"""The dealer's screen for a table of either kind."""

from dealerassist.screen.banked import build as banked
from dealerassist.screen.focus import Focus
from dealerassist.screen.poker import build as poker
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import BankedView, RoomLookups, Screen
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Names


def build(table: AnyTable, context: Context, focus: Focus, names: Names, room: RoomLookups) -> Screen:
    if isinstance(table, BankedTable):
        return banked.build(BankedView(table, context, focus, names, room))
    return poker.build(PokerView(table, context, focus, names, room))
