"""What can happen in a hand of poker, and how the log says it in plain words."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.common.messages import Message, Sentences, say
from dealerassist.common.money import dollars
from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.rules.poker.showdown import SIDE_POT
from dealerassist.table.closing import awards_in_words
from dealerassist.table.event import Event, Names
from dealerassist.table.events import PlayEvent
from dealerassist.table.payouts import seats_in_words
from dealerassist.table.poker.state import WIN, Carried, Forced
from dealerassist.table.poker_charges import Charges

HowOut = Literal["folded", "retired", "struck-out"]
GOES_OUT: dict[HowOut, str] = {"folded": "folds", "retired": "retires", "struck-out": "is struck out"}


def forced_in_words(forced: tuple[Forced, ...]) -> Sentences:
    antes = {each.amount for each in forced if each.what == "ante"}
    blinds = [
        say("{amount:dollars} from seat {seat}", amount=each.amount, seat=each.seat)
        for each in forced
        if each.what != "ante"
    ]
    said = [say("Blinds: {blinds:commas}.", blinds=blinds)] if blinds else []
    return Sentences(said + [say("Antes of {amount:dollars}.", amount=ante) for ante in antes])


class HandEvent(PlayEvent):
    """It changes the open hand, so any ruling on that has to be asked for again."""


@dataclass(frozen=True)
class ButtonSet(PlayEvent, logged_as="button.set"):
    seat: int

    def words(self, names: Names) -> str:
        return f"The button is put on seat {self.seat}."


@dataclass(frozen=True)
class AwaySet(PlayEvent, logged_as="player.away"):
    seat: int
    away: bool

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} {'sits out' if self.away else 'is back'}."


@dataclass(frozen=True)
class BlindPosted(PlayEvent, logged_as="blind.posted"):
    """The amount is among the forced bets of the hand, when that opens."""

    seat: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} missed the big blind, and posts to be dealt in."


@dataclass(frozen=True)
class GameChosen(PlayEvent, logged_as="game.chosen"):
    game: str
    name: str

    def words(self, names: Names) -> str:
        return f"The game is {self.name}."


@dataclass(frozen=True)
class HandOpened(PlayEvent, logged_as="deal.opened"):
    game: str
    name: str
    button: int
    players: dict[int, int]
    blinds: tuple[int, ...]
    forced: tuple[Forced, ...]
    collection: int
    dead: int
    legs: tuple[int, ...]
    charges: Annotated[Charges | None, OMIT_NONE] = None

    def words(self, names: Names) -> str:
        forced = f" {forced_in_words(self.forced)}" if self.forced else ""
        carried = f" {dollars(self.dead)} is carried in." if self.dead else ""
        dealt = f"{self.name} is dealt to {seats_in_words(self.players)}"
        time = self.charges.time if self.charges else None
        owing = f" Time of {dollars(time.fee)} is due from {seats_in_words(time.players)}." if time else ""
        return f"{dealt}, with the button on seat {self.button}.{forced}{carried}{owing}"


@dataclass(frozen=True)
class HalfHourBegan(Event, logged_as="half_hour.began"):
    half_hour: datetime  # when it began

    def words(self, names: Names) -> str:
        return "The table goes on to a new half hour, for its time collection."


@dataclass(frozen=True)
class NoFlopSet(HandEvent, logged_as="no_flop.set"):
    ended: bool

    def words(self, names: Names) -> str:
        return "The hand ended before the flop or the draw." if self.ended else "The hand reached the flop or the draw."


@dataclass(frozen=True)
class StreetDealt(HandEvent, logged_as="street.dealt"):
    street: int
    name: str

    def words(self, names: Names) -> str:
        return f"The deal goes on: {self.name}."


@dataclass(frozen=True)
class CardShown(HandEvent, logged_as="card.up"):
    seat: int
    card: str
    replaces: str

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} has {self.card} face up{f', and not {self.replaces}' if self.replaces else ''}."


@dataclass(frozen=True)
class NothingFollows(HandEvent, logged_as="follow.none"):
    def words(self, names: Names) -> str:
        return "The dealer confirms that no card came up after the one that is followed, or that it never showed."


@dataclass(frozen=True)
class BoardSet(HandEvent, logged_as="board.set"):
    cards: str

    def words(self, names: Names) -> str:
        return f"The board is {self.cards or 'cleared'}."


@dataclass(frozen=True)
class PutInSet(HandEvent, logged_as="put_in.set"):
    seat: int
    amount: int

    def words(self, names: Names) -> str:
        return (
            f"Seat {self.seat} has put in {dollars(self.amount)}."
            if self.amount
            else f"Seat {self.seat}'s amount is cleared."
        )


@dataclass(frozen=True)
class DeadSet(HandEvent, logged_as="dead.set"):
    amount: int

    def words(self, names: Names) -> str:
        return f"The pot has {dollars(self.amount)} that is no seat's bet."


@dataclass(frozen=True)
class PenaltyPaid(HandEvent, logged_as="penalty.paid"):
    seat: int
    amount: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} pays the pot {dollars(self.amount)}."


@dataclass(frozen=True)
class Folded(HandEvent, logged_as="seat.folded"):
    seat: int
    how: HowOut

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} {GOES_OUT[self.how]}."


@dataclass(frozen=True)
class Reinstated(HandEvent, logged_as="seat.reinstated"):
    seat: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} is back in the hand."


@dataclass(frozen=True)
class LegSet(HandEvent, logged_as="leg.set"):
    seat: int
    has: bool
    supervisor: int

    def words(self, names: Names) -> str:
        return f"{names.staff(self.supervisor)} rules that seat {self.seat} has {'a' if self.has else 'no'} leg."


@dataclass(frozen=True)
class HandShown(HandEvent, logged_as="hand.shown"):
    seat: int
    hand: str
    makes: Message | None

    def words(self, names: Names) -> str:
        if self.hand == WIN:
            return f"Seat {self.seat} is the last one left."
        if self.hand == SIDE_POT:
            return f"Seat {self.seat} is the last one left in a side pot, and gives up the rest unseen."
        return f"Seat {self.seat} shows {self.hand or 'nothing'}{f': {self.makes}' if self.makes else ''}."


@dataclass(frozen=True)
class PotKilled(HandEvent, logged_as="pot.killed"):
    seat: int
    amount: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} kills the pot, for {dollars(self.amount)}. The limits are doubled."


@dataclass(frozen=True)
class CheckedSet(HandEvent, logged_as="seat.checked"):
    seat: int
    amount: int  # before the draw; 0 takes the check back

    def words(self, names: Names) -> str:
        did = f"checked after the draw, with {dollars(self.amount)} in before it" if self.amount else "did not check"
        return f"Seat {self.seat} {did}."


@dataclass(frozen=True)
class Redealt(HandEvent, logged_as="deal.repeated"):
    forced: tuple[Forced, ...]
    folded: tuple[int, ...]

    def words(self, names: Names) -> str:
        forced = f" {forced_in_words(self.forced)}" if self.forced else ""
        return f"The hand is dealt again for the same pot, as the game calls for.{forced}"


@dataclass(frozen=True)
class Awarded(PlayEvent, logged_as="pots.awarded"):
    ruling: PokerRuling  # what the screen said

    def words(self, names: Names) -> str:
        return f"The dealer is told: {awards_in_words(self.ruling)}"


@dataclass(frozen=True)
class ButtonPassed(PlayEvent, logged_as="button.passed"):
    seat: int
    blinds: tuple[int, ...]
    missed: tuple[int, ...]
    carried: Carried

    def words(self, names: Names) -> str:
        return f"The button goes to seat {self.seat}."


@dataclass(frozen=True)
class CarryRestated(Event, logged_as="carry.restated"):
    was: Carried
    carried: Carried
    corrected_round: int | None  # none if it is because the table closes

    def words(self, names: Names) -> str:
        legs = "".join(f" {names.patron(patron)} has a leg." for patron in self.carried.legs)
        now, was = dollars(self.carried.amount), dollars(self.was.amount)
        why = f"Round {self.corrected_round} is put right" if self.corrected_round else "The table closes"
        return f"{why}, so the pot carried on is {now}. It was {was}.{legs}"
