"""What was on the table: the input of a ruling, and its JSON form."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from dealerassist.common.json_forms import write_json
from dealerassist.common.messages import Message, logged, say
from dealerassist.common.money import Amount
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.bets.base import NOTHING, PayTable
from dealerassist.rules.banked.bets.offered import offered_from_json
from dealerassist.rules.banked.games import find_game
from dealerassist.rules.banked.games.base import Game, Outcome
from dealerassist.rules.fees import Bands, Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.settings import Options

UNREAD = "unread"


FLOOR_CALLS = ("foul", "dead", "illegal-draw")
_RULED = {
    ("foul", "lose"): logged("ruled-foul", "The floor ruled a foul hand, and the player loses."),
    ("dead", None): logged("ruled-dead", "The floor ruled a dead hand, and the player has no action."),
    ("illegal-draw", "win"): logged("ruled-draw-wins", "The floor ruled an illegal draw, and the player wins."),
    ("illegal-draw", "push"): logged("ruled-draw-pushes", "The floor ruled an illegal draw, and the player pushes."),
    ("illegal-draw", "lose"): logged("ruled-draw-loses", "The floor ruled an illegal draw, and the player loses."),
}


@dataclass(frozen=True, slots=True)
class FloorCall:
    call: str
    outcome: Outcome | None  # none for no action

    @staticmethod
    def checked(call: str, outcome: Any) -> "FloorCall":
        if call == "illegal-draw" and outcome is None:
            raise Refusal("bad-request", say("After an illegal draw, say whether the player wins, pushes or loses."))
        fixed = {"foul": "lose", "dead": None}.get(call, outcome)
        if outcome not in (None, fixed):
            raise Refusal("bad-request", say("A foul hand loses, and a dead hand has no action."))
        return FloorCall(call, cast(Outcome | None, fixed))

    @property
    def reason(self) -> Message:
        return _RULED[self.call, self.outcome]()


class Placed(NamedTuple):
    """Money on one spot of a seat."""

    bet: str | None  # a bonus bet, or a side of a coup; none for a plain base wager
    spot: int
    amount: Amount


@dataclass(frozen=True, slots=True)
class Seat:
    seat: int
    hand: str  # empty in a game with a coup
    wagers: dict[int, Amount]  # by spot, in order. A game with a coup has its base wagers among `bets`
    free: tuple[int, ...] = ()  # the spots that pay no fee
    not_following: tuple[int, ...] = ()  # the backline spots that stay out of a split or a double
    forfeited: tuple[int, ...] = ()
    floor: FloorCall | None = None  # in place of the hand's own result
    bets: tuple[Placed, ...] = ()
    makes: dict[str, str] = field(default_factory=dict)  # the dealer's reading of each bonus bet

    def base_wagers(self, game: Game[Any]) -> list[Placed]:
        if game.has_coup:
            return [placed for placed in self.bets if placed.bet in game.sides]
        return [Placed(None, spot, amount) for spot, amount in self.wagers.items()]

    def placed_on(self, bet: str) -> list[Placed]:
        """In order of action."""
        return sorted((placed for placed in self.bets if placed.bet == bet), key=lambda placed: placed.spot)

    @property
    def is_dead(self) -> bool:
        return self.floor is not None and self.floor.outcome is None


@dataclass(frozen=True, slots=True)
class House:
    """The house's part, when a player banks at a house table. With no wager, it co-banks."""

    seat: int
    wager: int | None
    hand: str = UNREAD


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
    offered: tuple[PayTable, ...] = ()  # in order of settlement
    coup: str | None = None  # the dealer's reading, or the two hands with a slash between them
    banker_pushes: bool = False  # the dealer read the banker's hand as one that pushes every wager
    house: House | None = None

    def to_json(self) -> dict[str, Any]:
        """The form that `from_json` takes, with nothing left to a default."""
        banker: dict[str, Any] = {"seat": self.banker_seat, "banks": [*map(_amount, self.banks)] or "house"}
        if self.banker_hand is not None:
            banker["hand"] = self.banker_hand
        if self.free_banks:
            banker["free"] = list(self.free_banks)
        if self.banker_pushes:
            banker["pushes"] = True
        return {
            "game": self.game.id,
            "options": dict(self.options),
            "limits": limits_json(self.limits),
            "fees": fees_json(self.fees),
            **({} if self.dice is None else {"dice": self.dice}),
            "banker": banker,
            "seats": [_seat(seat) for seat in self.seats],
            **({"offered": [*map(write_json, self.offered)]} if self.offered else {}),
            **({"coup": coup_json(self.coup)} if self.coup else {}),
            **({"house": _house(self.house)} if self.house else {}),
        }


def limits_json(limits: Limits) -> dict[str, int | None]:
    return {"min": limits.min, "max": limits.max, "chip": limits.chip}


def fees_json(fees: Schedule) -> dict[str, list[dict[str, int]]]:
    return {
        whose: [{"from": start, "fee": fee} for start, fee in bands]
        for whose, bands in (("player", fees.player), ("banker", fees.banker))
    }


def coup_json(coup: str) -> str | dict[str, str]:
    player, slash, banker = coup.partition("/")
    return {"player": player.strip(), "banker": banker.strip()} if slash else coup


def coup_from_json(written: str | dict[str, str] | None) -> str | None:
    return f"{written['player']} / {written['banker']}" if isinstance(written, dict) else written


def _house(house: House) -> dict[str, Any]:
    if house.wager is None:
        return {"seat": house.seat, "co_bank": True}
    return {"seat": house.seat, "hand": house.hand, "wager": house.wager}


def _amount(amount: Amount) -> int | list[int]:
    return amount if isinstance(amount, int) else list(amount)


def _seat(seat: Seat) -> dict[str, Any]:
    written: dict[str, Any] = {"seat": seat.seat}
    if seat.hand or seat.wagers:
        written |= {"hand": seat.hand, "wagers": [*map(_amount, seat.wagers.values())]}
    if seat.bets:
        written["bets"] = [{"bet": bet, "spot": spot, "amount": _amount(amount)} for bet, spot, amount in seat.bets]
    if seat.makes:
        written["makes"] = dict(seat.makes)
    if max(seat.wagers, default=0) != len(seat.wagers):
        written["spots"] = list(seat.wagers)
    if seat.floor:
        written["floor"] = {"call": seat.floor.call, "outcome": seat.floor.outcome}
    if seat.free:
        written["free"] = list(seat.free)
    if seat.not_following:
        written["not_following"] = list(seat.not_following)
    if seat.forfeited:
        written["forfeited"] = list(seat.forfeited)
    return written


def from_json(written: dict[str, Any]) -> Request:
    """It checks nothing. A request from outside goes through `read_request`, which checks it and then calls this."""
    banker = written.get("banker", {})
    house = written.get("house")
    offered = offered_from_json(written.get("offered", ()))
    banks = banker.get("banks", "house")
    return Request(
        game=find_game(written["game"]).as_set(written["options"]),
        options=written["options"],
        limits=Limits(**written.get("limits", {})),
        fees=fees_from_json(written.get("fees", {})),
        dice=written.get("dice"),
        banker_seat=banker.get("seat", 1),
        banker_hand=banker.get("hand"),
        banks=() if banks == "house" else _amounts(banks),
        seats=tuple([_seat_from(seat, offered) for seat in written.get("seats", ())]),
        free_banks=tuple(banker.get("free", ())),
        offered=offered,
        coup=coup_from_json(written.get("coup")),
        banker_pushes=banker.get("pushes", False),
        house=House(house["seat"], house.get("wager"), house.get("hand", UNREAD)) if house else None,
    )


def fees_from_json(written: dict[str, list[dict[str, int]]]) -> Schedule:
    def bands(whose: str) -> Bands:
        return tuple(sorted([(band["from"], band["fee"]) for band in written.get(whose, ())]))

    return Schedule(player=bands("player"), banker=bands("banker"))


def _amounts(written: list[Any]) -> tuple[Amount, ...]:
    return tuple([amount if type(amount) is int else tuple(amount) for amount in written])


def _seat_from(seat: dict[str, Any], offered: tuple[PayTable, ...]) -> Seat:
    wagers = _amounts(seat.get("wagers", []))
    makes = seat.get("makes", {})
    floor = seat.get("floor")
    return Seat(
        seat=seat["seat"],
        hand=seat.get("hand", ""),
        wagers=dict(zip(seat.get("spots") or range(1, len(wagers) + 1), wagers, strict=True)),
        free=tuple(seat.get("free", ())),
        not_following=tuple(seat.get("not_following", ())),
        forfeited=tuple(seat.get("forfeited", ())),
        floor=FloorCall.checked(floor["call"], floor.get("outcome")) if floor else None,
        bets=tuple([Placed(b["bet"], b.get("spot", 1), *_amounts([b["amount"]])) for b in seat.get("bets", ())]),
        makes={table.bet: NOTHING for table in offered} if makes == NOTHING else makes,
    )
