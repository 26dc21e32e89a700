"""What was on the table: the input of a ruling."""

from dataclasses import dataclass
from typing import Any, cast

from dealerassist.common.money import Amount
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games import find_game
from dealerassist.rules.banked.games.base import Game, Outcome
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.settings import Options

UNREAD = "unread"


FLOOR_CALLS = {"foul": "a foul hand", "dead": "a dead hand", "illegal-draw": "an illegal draw"}


@dataclass(frozen=True, slots=True)
class FloorCall:
    call: str
    outcome: Outcome | None  # none for no action

    @staticmethod
    def checked(call: str, outcome: Any) -> "FloorCall":
        if call == "illegal-draw" and outcome is None:
            raise Refusal("bad-request", "After an illegal draw, say whether the player wins, pushes or loses.")
        fixed = {"foul": "lose", "dead": None}.get(call, outcome)
        if outcome not in (None, fixed):
            raise Refusal("bad-request", "A foul hand loses, and a dead hand has no action.")
        return FloorCall(call, cast(Outcome | None, fixed))

    @property
    def reason(self) -> str:
        does = {"win": "wins", "push": "pushes", "lose": "loses", None: "has no action"}[self.outcome]
        return f"The floor ruled {FLOOR_CALLS[self.call]}, and the player {does}."


@dataclass(frozen=True, slots=True)
class Seat:
    seat: int
    hand: str
    wagers: dict[int, Amount]  # by spot, in order
    free: tuple[int, ...] = ()  # the spots that pay no fee
    not_following: tuple[int, ...] = ()  # the backline spots that stay out of a split or a double
    forfeited: tuple[int, ...] = ()
    floor: FloorCall | None = None  # in place of the hand's own result


@dataclass(frozen=True, slots=True)
class Request:
    game: Game[Any]
    options: Options  # every setting spelt out
    limits: Limits
    fees: Schedule
    dice: int | None
    banker_seat: int
    banker_hand: str | None
    banks: tuple[Amount, ...]  # none at all for a house bank
    seats: tuple[Seat, ...]
    free_banks: tuple[int, ...] = ()  # the banks, from 1, that pay no fee

    def to_json(self) -> dict[str, Any]:
        """The form that `read_request` takes, with nothing left to a default."""
        banker: dict[str, Any] = {"seat": self.banker_seat, "banks": [*map(_amount, self.banks)] or "house"}
        if self.banker_hand is not None:
            banker["hand"] = self.banker_hand
        if self.free_banks:
            banker["free"] = list(self.free_banks)
        return {
            "game": self.game.id,
            "options": dict(self.options),
            "limits": limits_json(self.limits),
            "fees": fees_json(self.fees),
            **({} if self.dice is None else {"dice": self.dice}),
            "banker": banker,
            "seats": [_seat(seat) for seat in self.seats],
        }


def limits_json(limits: Limits) -> dict[str, int | None]:
    return {"min": limits.min, "max": limits.max, "chip": limits.chip}


def fees_json(fees: Schedule) -> dict[str, list[dict[str, int]]]:
    return {
        whose: [{"from": start, "fee": fee} for start, fee in bands]
        for whose, bands in (("player", fees.player), ("banker", fees.banker))
    }


def _amount(amount: Amount) -> int | list[int]:
    return amount if isinstance(amount, int) else list(amount)


def _seat(seat: Seat) -> dict[str, Any]:
    written = {"seat": seat.seat, "hand": seat.hand, "wagers": [*map(_amount, seat.wagers.values())]}
    if max(seat.wagers, default=0) != len(seat.wagers):
        written["spots"] = list(seat.wagers)
    if seat.floor:
        written["floor"] = {"call": seat.floor.call, "outcome": seat.floor.outcome}
    return written | {
        name: [*spots] for name in ("free", "not_following", "forfeited") if (spots := getattr(seat, name))
    }


def from_json(written: dict[str, Any]) -> Request:
    """The reverse of `to_json`, for a request that the log holds: it was checked before it was ruled on."""
    banker, game = written["banker"], find_game(written["game"])
    bands = (tuple([(band["from"], band["fee"]) for band in written["fees"][whose]]) for whose in ("player", "banker"))
    return Request(
        *(game, written["options"], Limits(**written["limits"]), Schedule(*bands), written.get("dice")),
        *(banker["seat"], banker.get("hand"), () if banker["banks"] == "house" else _amounts(banker["banks"])),
        tuple([_seat_from(seat) for seat in written["seats"]]),
        tuple(banker.get("free", ())),
    )


def _amounts(written: list[Any]) -> tuple[Amount, ...]:
    return tuple([amount if type(amount) is int else tuple(amount) for amount in written])


def _seat_from(seat: dict[str, Any]) -> Seat:
    wagers = _amounts(seat["wagers"])
    if len(seat) == 3:
        return Seat(seat["seat"], seat["hand"], dict(enumerate(wagers, 1)))
    spots = dict(zip(seat.get("spots", range(1, len(wagers) + 1)), wagers, strict=True))
    free, not_following, forfeited = (tuple(seat.get(name, ())) for name in ("free", "not_following", "forfeited"))
    return Seat(
        seat["seat"],
        seat["hand"],
        spots,
        free,
        not_following,
        forfeited,
        FloorCall(**seat["floor"]) if "floor" in seat else None,
    )
