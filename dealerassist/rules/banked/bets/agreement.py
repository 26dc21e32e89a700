"""Two bets may be about one hand, so a line that is read for one can rule out a line of the other."""

from collections.abc import Iterable

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.bets import BETS


def require_lines_to_agree(readings: Iterable[tuple[int, str, str]]) -> None:
    """Each reading is a seat, a bet and a line."""
    shown_by: dict[tuple[int | None, str, bool], list[str]] = {}
    for seat, bet, line in readings:
        if shown := BETS[bet].shows.get(line):
            hand = seat if shown.whose == "seat" else None
            shown_by[hand, shown.what, shown.is_so] = [bet, line]
            if other := shown_by.get((hand, shown.what, not shown.is_so)):
                why = say(
                    "{whose} cannot make both “{one:line}” for {bet:bet} and “{other:line}” for {other_bet:bet}. "
                    "Correct one of them.",
                    whose=say("Seat {seat}'s hand", seat=seat) if hand else say("The banker's hand"),
                    one=[bet, line],
                    bet=bet,
                    other=other,
                    other_bet=other[0],
                )
                raise Refusal("impossible-hand", why)
