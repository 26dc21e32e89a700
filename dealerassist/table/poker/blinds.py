"""Where the button and the blinds are. The big blind moves on one player a hand, so nobody skips or repeats it."""

from dealerassist.table.poker.state import PokerTable, around


def _count(table: PokerTable) -> int:
    return table.rules.variant(table.game_id).blinds if table.game_id in table.rules.pot_games else 0


def _moved_on(table: PokerTable) -> tuple[int, ...]:
    """The blinds' seats, a hand later: each seat posts the next smaller blind, which is dead if its player left."""
    ready = table.play.ready
    last = table.play.blinds
    count = _count(table)
    big = around(ready, last[-1])[0]
    smaller = last[len(last) - count + 1 :]
    if len(ready) == 2 or len(last) < count or big in smaller:
        return tuple(around(ready, big)[-count:])
    return *smaller, big


def button(table: PokerTable) -> int | None:
    """The button's seat. If that has been left empty, the player before it has the button."""
    play = table.play
    ready = play.ready
    if table.opened or not ready:
        return table.hand.button or None
    if play.blinds and len(ready) > 1 and (count := _count(table)):
        first = _moved_on(table)[0]
        return around(ready, first if _button_posts(count, ready) else first - 1)[-1]
    return around(ready, play.button)[-1] if play.button else ready[0]


def _button_posts(count: int, ready: list[int]) -> bool:
    return count == 3 or count == len(ready)


def seats(table: PokerTable, at: int) -> tuple[int, ...]:
    """Of the next hand's blinds, smallest first, with the button `at` this seat."""
    count = _count(table)
    order = around(table.play.ready, at)
    if count and table.play.blinds:
        return _moved_on(table)
    return tuple((order[-1:] + order[:-1] if _button_posts(count, order) else order)[:count])
