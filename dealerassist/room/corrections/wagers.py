"""A closed round's wagers, with the amounts, the sides and the bonus bets that a correction or a sheet gives."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.room.corrections.figures import Changes, Figures
from dealerassist.rules.banked.bets import name_of
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.banked.request import Request
from dealerassist.table.banked.bonus import NOT_ON_A_POOL
from dealerassist.table.payouts import place
from dealerassist.table.wagers import Part, Parts, Wager


def with_amounts(owners: Sequence[int | None], amounts: tuple[int, ...], whose: str) -> Parts:
    if amounts and len(amounts) != len(owners):
        raise Refusal("bad-request", f"Give {whose} one amount for each person in it: {len(owners)} in all.")
    return tuple(map(Part, owners, amounts))


def _owners(before: Figures, at: tuple[int, int], named: tuple[int, ...], player: int | None) -> Sequence[int | None]:
    """A wager keeps its owners, unless it names others. One that is added on spot 1 is the seated player's."""
    known = [part.patron for wager in before.wagers if (wager.seat, wager.spot) == at for part in wager.parts]
    if known and (not named or [*named] == known):
        return known
    owners = named or ((player,) if player and at[1] == 1 else ())
    if not owners:
        raise Refusal("name-needed", f"Say whose wager is added on {place(*at)}.")
    if len(set(owners)) < len(owners):
        raise Refusal("bad-request", "One patron is in that pool twice.")
    if any(part.patron in owners for bank in before.banks for part in bank.parts):
        raise Refusal("bad-request", "Nobody can wager against a bank that holds their own money.")
    return owners


def with_new_amounts(before: Figures, changes: Changes, seated: Mapping[int, int]) -> list[Wager]:
    """Each keeps its side and its bonus bets. One that is taken off is still here, with no parts."""
    wagers = {(wager.seat, wager.spot): wager for wager in before.wagers}
    for at, amounts in changes.wagers.items():
        if not (amounts or at in wagers):
            continue
        with about_field(f"wager-{at[0]}-{at[1]}"):
            named = changes.owners.get(at, ())
            if named and amounts and len(named) != len(amounts):
                raise Refusal("bad-request", f"Name the owner of each amount on {place(*at)}: {len(amounts)} in all.")
            parts = with_amounts(_owners(before, at, named, seated.get(at[0])), amounts, place(*at))
        wagers[at] = replace(wagers.get(at, Wager(*at, ())), parts=parts)
    return [*wagers.values()]


def with_sides_and_bets(given: Sequence[Wager], changes: Changes, request: Request) -> tuple[Wager, ...]:
    """By seat and spot, and without those that have no parts."""
    wagers = {(wager.seat, wager.spot): wager for wager in given}
    for (seat, spot), side in changes.sides.items():
        with about_field(f"wager-{seat}-{spot}"):
            if (seat, spot) not in wagers:
                raise Refusal("bad-request", f"No wager is on {place(seat, spot)}, to have a side.")
            wagers[seat, spot] = replace(wagers[seat, spot], side=_side(request.game, side))
    for (seat, spot, bet), amount in changes.bets.items():
        with about_field(f"bet-{seat}-{bet}"):
            require_offered(request, bet)
        wagers[seat, spot] = wagers.get((seat, spot), Wager(seat, spot, ())).with_bonus(bet, amount)
    for wager in wagers.values():
        _require_whole(wager, request)
    return tuple(wagers[at] for at in sorted(wagers) if wagers[at].parts)


def require_offered(request: Request, bet: str) -> PayTable:
    """By the pay tables of the round's own time."""
    for pay_table in request.offered:
        if pay_table.bet == bet:
            return pay_table
    offered = ", ".join(pay_table.bet for pay_table in request.offered) or "none"
    raise Refusal("bad-request", f"{quoted(bet)} was not a bonus bet in that round. The table offered {offered}.")


def _side(game: Game[Any], typed: str) -> str:
    """Its first letters will do, as a dealer writes them on a sheet."""
    if not game.sides:
        raise Refusal("bad-request", f"A wager has no side in {game.name}.")
    matching = [side for side in game.sides if side.startswith(typed.lower())]
    if len(matching) != 1:
        raise Refusal("bad-request", f"{quoted(typed)} is not a side. A wager is on {' or '.join(game.sides)}.")
    return matching[0]


def _require_whole(wager: Wager, request: Request) -> None:
    where = place(wager.seat, wager.spot)
    if wager.parts and request.game.has_coup and not wager.side:
        why = f"Say which side the wager on {where} is on: {' or '.join(request.game.sides)}."
        raise Refusal("bad-request", why, field=f"wager-{wager.seat}-{wager.spot}")
    for each in wager.bonus:
        with about_field(f"bet-{wager.seat}-{each.bet}"):
            if not wager.parts:
                why = f"{name_of(each.bet)} needs a wager on {where}. Give one, or take the bet off too."
                raise Refusal("bad-request", why)
            if wager.parts[1:]:
                raise Refusal("bad-request", NOT_ON_A_POOL)
            request.limits.check_chips(each.amount, f"{name_of(each.bet)} on {where}")
