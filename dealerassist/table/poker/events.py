"""What can happen in a hand of poker, and how the log says it in plain words."""

from dataclasses import dataclass
from typing import Any

from dealerassist.common.money import dollars
from dealerassist.table.closing import awards_in_words
from dealerassist.table.event import Event, Names
from dealerassist.table.events import PlayEvent
from dealerassist.table.payouts import seats_in_words
from dealerassist.table.poker.state import WIN, Carried, Forced


def forced_in_words(forced: tuple[Forced, ...]) -> str:
    antes = {each.amount for each in forced if each.what == "ante"}
    blinds = ", ".join(f"{dollars(each.amount)} from seat {each.seat}" for each in forced if each.what != "ante")
    return ". ".join([f"Blinds: {blinds}"] * bool(blinds) + [f"Antes of {dollars(ante)}" for ante in antes])


class HandEvent(PlayEvent):
    """It changes the open hand, so any ruling on that has to be asked for again."""


@dataclass(frozen=True)
class ButtonSet(PlayEvent, kind="button.set"):
    seat: int

    def words(self, names: Names) -> str:
        return f"The button is put on seat {self.seat}."


@dataclass(frozen=True)
class AwaySet(PlayEvent, kind="player.away"):
    seat: int
    away: bool

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} {'sits out' if self.away else 'is back'}."


@dataclass(frozen=True)
class GameChosen(PlayEvent, kind="game.chosen"):
    game: str
    name: str

    def words(self, names: Names) -> str:
        return f"The game is {self.name}."


@dataclass(frozen=True)
class HandOpened(PlayEvent, kind="deal.opened"):
    game: str
    name: str
    button: int
    players: dict[int, int]
    blinds: tuple[int, ...]
    forced: tuple[Forced, ...]
    collection: int
    dead: int
    legs: tuple[int, ...]

    def words(self, names: Names) -> str:
        forced = f" {forced_in_words(self.forced)}." if self.forced else ""
        carried = f" {dollars(self.dead)} is carried in." if self.dead else ""
        dealt = f"{self.name} is dealt to {seats_in_words(self.players)}"
        return f"{dealt}, with the button on seat {self.button}.{forced}{carried}"


@dataclass(frozen=True)
class StreetDealt(HandEvent, kind="street.dealt"):
    street: int
    name: str

    def words(self, names: Names) -> str:
        return f"The deal goes on: {self.name}."


@dataclass(frozen=True)
class CardShown(HandEvent, kind="card.up"):
    seat: int
    card: str
    replaces: str

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} has {self.card} face up{f', and not {self.replaces}' if self.replaces else ''}."


@dataclass(frozen=True)
class NothingFollows(HandEvent, kind="follow.none"):
    def words(self, names: Names) -> str:
        return "The dealer confirms that no card came up after the one that is followed, or that it never showed."


@dataclass(frozen=True)
class BoardSet(HandEvent, kind="board.set"):
    cards: str

    def words(self, names: Names) -> str:
        return f"The board is {self.cards or 'cleared'}."


@dataclass(frozen=True)
class PutInSet(HandEvent, kind="put_in.set"):
    seat: int
    amount: int

    def words(self, names: Names) -> str:
        return (
            f"Seat {self.seat} has put in {dollars(self.amount)}."
            if self.amount
            else f"Seat {self.seat}'s amount is cleared."
        )


@dataclass(frozen=True)
class DeadSet(HandEvent, kind="dead.set"):
    amount: int

    def words(self, names: Names) -> str:
        return f"The pot has {dollars(self.amount)} that is no seat's bet."


@dataclass(frozen=True)
class PenaltyPaid(HandEvent, kind="penalty.paid"):
    seat: int
    amount: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} pays the pot {dollars(self.amount)}."


@dataclass(frozen=True)
class Folded(HandEvent, kind="seat.folded"):
    seat: int
    how: str  # folds, retires, or is struck out

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} {self.how}."


@dataclass(frozen=True)
class Reinstated(HandEvent, kind="seat.reinstated"):
    seat: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} is back in the hand."


@dataclass(frozen=True)
class LegSet(HandEvent, kind="leg.set"):
    seat: int
    has: bool
    supervisor: int

    def words(self, names: Names) -> str:
        return f"{names.staff(self.supervisor)} rules that seat {self.seat} has {'a' if self.has else 'no'} leg."


@dataclass(frozen=True)
class HandShown(HandEvent, kind="hand.shown"):
    seat: int
    hand: str
    makes: str

    def words(self, names: Names) -> str:
        if self.hand == WIN:
            return f"Seat {self.seat} is the last one left."
        return f"Seat {self.seat} shows {self.hand or 'nothing'}{f': {self.makes}' if self.makes else ''}."


@dataclass(frozen=True)
class PotKilled(HandEvent, kind="pot.killed"):
    seat: int
    amount: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} kills the pot, for {dollars(self.amount)}. The limits are doubled."


@dataclass(frozen=True)
class CheckedSet(HandEvent, kind="seat.checked"):
    seat: int
    amount: int  # before the draw; 0 takes the check back

    def words(self, names: Names) -> str:
        did = f"checked after the draw, with {dollars(self.amount)} in before it" if self.amount else "did not check"
        return f"Seat {self.seat} {did}."


@dataclass(frozen=True)
class Redealt(HandEvent, kind="deal.repeated"):
    why: str
    forced: tuple[Forced, ...]
    folded: tuple[int, ...]

    def words(self, names: Names) -> str:
        return f"{self.why}, so the hand is dealt again.{f' {forced_in_words(self.forced)}.' if self.forced else ''}"


@dataclass(frozen=True)
class Awarded(PlayEvent, kind="pots.awarded"):
    ruling: dict[str, Any]  # what the screen said

    def words(self, names: Names) -> str:
        return f"The dealer is told: {awards_in_words(self.ruling)}"


@dataclass(frozen=True)
class ButtonPassed(PlayEvent, kind="button.passed"):
    seat: int
    blinds: tuple[int, ...]
    missed: tuple[int, ...]
    carried: Carried

    def words(self, names: Names) -> str:
        return f"The button goes to seat {self.seat}."


@dataclass(frozen=True)
class CarryRestated(Event, kind="carry.restated"):
    was: Carried
    carried: Carried
    why: str

    def words(self, names: Names) -> str:
        legs = "".join(f" {names.patron(patron)} has a leg." for patron in self.carried.legs)
        now, was = dollars(self.carried.amount), dollars(self.was.amount)
        return f"{self.why}, so the pot carried on is {now}. It was {was}.{legs}"
