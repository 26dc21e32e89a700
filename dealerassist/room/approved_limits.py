"""The limits and games that a fee schedule is approved for. A supervisor may choose among these, and no others."""

from dataclasses import dataclass

from dealerassist.common.money import MAX_CENTS, dollars, read_dollars
from dealerassist.common.refusal import Refusal, quoted

MAX_LIMITS = 20
MAX_GAMES = 100


@dataclass(frozen=True, slots=True)
class Spread:
    """A table's limits, without its chip. In poker they are the small bet and the big."""

    min: int
    max: int | None  # none for no limit, pot limit, or a game that is played for points

    def __str__(self) -> str:
        """As `read_spread` takes it."""
        return "-".join(dollars(cents).replace(",", "") for cents in (self.min, self.max) if cents is not None)


@dataclass(frozen=True, slots=True)
class ApprovedFor:
    limits: tuple[Spread, ...]
    games: tuple[str, ...] = ()  # none means every game of the schedule's kind

    def covers(self, game_id: str) -> bool:
        return not self.games or game_id in self.games

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.limits))} in {', '.join(self.games) or 'any game'}"


def read_spread(typed: str) -> Spread:
    """In dollars: `10-100`, or `100` alone if there is no maximum."""
    try:
        least, *most = map(read_dollars, typed.lower().replace("to", "-").replace("/", "-").split("-", 1))
    except Refusal:
        why = f"Limits are in dollars, such as 10-100, or 100 alone for no maximum. {quoted(typed)} is neither."
        raise Refusal("bad-request", why, field="limits") from None
    return Spread(least, most[0] if most else None)


def edited(
    before: ApprovedFor | None, limits: tuple[Spread, ...] | None = None, games: tuple[str, ...] | None = None
) -> ApprovedFor | None:
    """Whichever is None stays as it was. With no limits, a schedule is approved for nothing."""
    kept = before or ApprovedFor(())
    limits = kept.limits if limits is None else limits
    if not limits:
        if games:
            raise Refusal("bad-request", "Give the limits that are approved for those games.", field="limits")
        return None
    if len(limits) > MAX_LIMITS:
        raise Refusal("too-large", f"A schedule may list {MAX_LIMITS} limits.", field="limits")
    for each in limits:
        if not 0 < each.min <= (MAX_CENTS if each.max is None else each.max):
            why = f"In {each}, the minimum must be over nothing, and not over the maximum."
            raise Refusal("bad-request", why, field="limits")
    in_order = sorted(set(limits), key=lambda each: (each.min, each.max is None, each.max or 0))
    return ApprovedFor(tuple(in_order), kept.games if games is None else tuple(sorted(set(games))))
