"""What was on the table: the input of a ruling."""

from dataclasses import dataclass
from typing import Any

from dealerassist.rules.fees import Schedule
from dealerassist.rules.games.base import Game
from dealerassist.rules.limits import Limits
from dealerassist.rules.money import Amount
from dealerassist.rules.settings import Options

UNREAD = "unread"


@dataclass(frozen=True, slots=True)
class Seat:
    seat: int
    hand: str
    wagers: dict[int, Amount]  # by spot, in order
    free: tuple[int, ...] = ()  # the spots that pay no fee
    not_following: tuple[int, ...] = ()  # the backline spots that stay out of a split or a double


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
    return written | {name: [*spots] for name in ("free", "not_following") if (spots := getattr(seat, name))}
