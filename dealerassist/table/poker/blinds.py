"""Who is dealt the next hand, and where its button and blinds are.

The big blind moves on one player a hand, so nobody skips or repeats it. Only a *regular* can get the button: someone
who was dealt the last hand in the seat that they have now.
"""

from typing import NamedTuple

from dealerassist.rules.poker.variant import SEATS
from dealerassist.table.poker.state import PokerPlay, PokerTable, around


class Lineup(NamedTuple):
    button: int
    players: list[int]
    blinds: tuple[int, ...] = ()  # their seats, smallest first. A small one is dead if its seat is not dealt in
    wait_for_button: tuple[int, ...] = ()  # they arrived between it and the big blind
    wait_for_blind: tuple[int, ...] = ()  # they were away as the big blind passed, and may post it instead


def button(table: PokerTable) -> int | None:
    if table.opened or not table.play.ready:
        return table.hand.button or None
    return lineup(table).button


def lineup(table: PokerTable) -> Lineup:
    """Of the next hand, at a table where somebody is ready to play."""
    play = table.play
    count = table.rules.variant(table.game_id).blinds if table.game_id in table.rules.pot_games else 0
    regulars = _regulars(play)
    at = _button_moved_on(play, regulars or play.ready)
    if not count or len(play.ready) < 2:
        return Lineup(at, play.ready)
    # With fewer than two regulars there is no game to wait for, so everyone is dealt in.
    for_button, for_blind = _waiting(play, regulars, at, count) if len(regulars) > 1 else ((), ())
    players = [seat for seat in play.ready if seat not in (*for_button, *for_blind)]
    if play.blinds:
        blinds = _blinds_moved_on(play.blinds, players, count)
        at = _button_for(blinds[0], players, _button_posts(count, players))
    else:
        order = around(players, at)
        blinds = tuple(([at, *order[:-1]] if _button_posts(count, players) else order)[:count])
    return Lineup(at, players, blinds, for_button, for_blind)


def passed_by(play: PokerPlay, blinds: tuple[int, ...]) -> tuple[int, ...]:
    """The seats that are away, and that the big blind goes past on its way from the last hand to these blinds."""
    if not (blinds and play.last and play.last.big_blind):
        return ()
    return tuple(seat for seat in _seats_after(play.last.big_blind, blinds[-1]) if seat in play.away)


def _regulars(play: PokerPlay) -> list[int]:
    known = play.last.players if play.last else play.seats
    return [seat for seat in play.ready if known.get(seat) == play.seats[seat] and seat not in play.missed]


def _button_moved_on(play: PokerPlay, seats: list[int]) -> int:
    """Where the button was passed to. If that is none of these seats, it goes on the way that it was going."""
    if not play.button:
        return seats[0]
    if play.last and play.last.to_the_right:
        return around(seats, play.button)[-1]
    return around(seats, play.button - 1)[0]


def _waiting(play: PokerPlay, regulars: list[int], at: int, count: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Who waits for the button to pass, and who for the big blind. Whoever it comes to next is dealt in to post it."""
    if play.blinds:
        before_big = play.blinds[-1]
        smaller = _smaller_blinds(play.blinds, count)
        at = _button_for(smaller[0], regulars, count == 3) if smaller else around(regulars, before_big)[-1]
    else:
        before_big = at if count == 1 else around(regulars, at)[0]
    big = around(play.ready, before_big)[0]
    others = [seat for seat in play.ready if seat not in regulars and seat != big]
    for_button = tuple(seat for seat in others if seat in _seats_after(at, before_big))
    owing = [seat for seat in others if seat in play.missed and seat not in play.posting]
    return for_button, tuple(seat for seat in owing if seat not in for_button)


def _seats_after(start: int, end: int) -> list[int]:
    """Clockwise, as far as `end` and with it. None if it is where they start."""
    order = around(range(1, SEATS + 1), start)
    return [] if start == end else order[: order.index(end) + 1]


def _smaller_blinds(last: tuple[int, ...], count: int) -> tuple[int, ...]:
    """A hand later, each seat that had a blind posts the next smaller one."""
    return last[len(last) - count + 1 :]


def _blinds_moved_on(last: tuple[int, ...], players: list[int], count: int) -> tuple[int, ...]:
    big = around(players, last[-1])[0]
    smaller = _smaller_blinds(last, count)
    if len(players) == 2 or len(last) < count or big in smaller:
        return tuple(around(players, big)[-count:])
    return *smaller, big


def _button_for(smallest_blind: int, players: list[int], button_posts: bool) -> int:
    """If the button's own seat is not playing, the player before it has the button."""
    return around(players, smallest_blind if button_posts else smallest_blind - 1)[-1]


def _button_posts(count: int, players: list[int]) -> bool:
    return count == 3 or count == len(players)
