"""The house's side of a round: commission, and a player's turn with the bank at a house table."""

from collections.abc import Sequence
from dataclasses import dataclass

from dealerassist.common.messages import say
from dealerassist.common.money import total
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.bets import is_bonus
from dealerassist.rules.banked.games.base import Outcome
from dealerassist.rules.banked.request import Request
from dealerassist.rules.settings import THE_CHIP

_BASIS_POINTS = 10_000


def commission_on(win: int, request: Request) -> int:
    """None on a loss, and never more than the win."""
    options = request.options
    if win <= 0 or not options["commission_bp"]:
        return 0
    step: int = request.limits.chip if options["commission_step"] == THE_CHIP else options["commission_step"]
    steps, left_over = divmod(win * options["commission_bp"], _BASIS_POINTS * step)
    if left_over and options["commission_rounds"] == "up":
        steps += 1
    return min(win, int(steps) * step)


def houses_wager(request: Request) -> int:
    """What it has in play against a player's bank."""
    return request.limits.in_play(request.house.wager) if request.house and request.house.wager else 0


def least_stake(request: Request) -> int:
    """Every base wager must be covered, the house's too. A co-banker covers half."""
    assert request.house
    in_play = (request.limits.in_play(each.amount) for seat in request.seats for each in seat.base_wagers(request.game))
    action = sum(in_play) + houses_wager(request)
    return action if request.house.wager else -(-action // 2)


def check_stake(request: Request) -> None:
    assert request.house
    stake, least = total(request.banks[0]), least_stake(request)
    if stake >= least:
        return
    needs = say("every wager, the house's too") if request.house.wager else say("half of the wagers")
    why = say(
        "The stake of {stake:dollars} must cover {needs}: that is {least:dollars}.",
        stake=stake,
        needs=needs,
        least=least,
    )
    raise Refusal("bad-request", why)


@dataclass(frozen=True, slots=True)
class PlayersBank:
    """How a player's bank at a house table comes out."""

    against_the_players: int  # the whole bank's result on their base wagers
    against_the_house: int
    commission: int
    net: int  # the player's own, after commission


def players_bank(request: Request, settlements: Sequence[Settlement], houses_outcome: Outcome | None) -> PlayersBank:
    assert request.house
    against_the_players = -sum(row.net + row.commission for row in settlements if not is_bonus(row.bet))
    against_the_house = houses_wager(request) * {"win": -1, "lose": 1}.get(houses_outcome or "", 0)
    result = against_the_players + against_the_house
    if request.house.wager is None:  # the odd cent is the house's, won or lost
        result = result // 2 if result > 0 else -(-result // 2)
    commission = commission_on(result, request)
    return PlayersBank(against_the_players, against_the_house, commission, result - commission)
