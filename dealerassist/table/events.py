"""What can happen at a table, and how the log says it in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from dealerassist.common.json_forms import OMIT_NONE, OMIT_ZERO
from dealerassist.common.messages import Message, say
from dealerassist.common.money import dollars
from dealerassist.rules.banked.answer import Settlement, all_reasons
from dealerassist.rules.banked.bets import name_of
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.event import Event, Names
from dealerassist.table.payouts import call, payment, place
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.rules_in_words import differences
from dealerassist.table.wagers import Bank, Banker, Parts, ThirdParty, Wager, total_of

Why = Literal["empty", "no-wager", "two-hands", "seat-two-hands", "staff", "barred", "stopped"]
PASSED_OVER: dict[Why, Message] = {
    "empty": say("the seat is empty"),
    "no-wager": say("the seat had no wager on the last hand"),
    "two-hands": say("that player, or their company, has banked two hands running"),
    "seat-two-hands": say("the seat has banked two hands running"),
    "barred": say("that patron is barred"),
    "staff": say("the room's staff may not bank"),
    "stopped": say("the game has stopped until a different person banks, who is not the third party"),
}


AnyRules = Annotated[BankedRules | PokerRules, Field(discriminator="kind")]


class PlayEvent(Event):
    """Something that undo can take back."""


def money(parts: Parts, names: Names) -> str:
    if len(parts) > 1:
        each = ", ".join(money((part,), names) for part in parts)
        return f"{dollars(total_of(parts))} kum-kum ({each})"
    if not parts:
        return "nothing"
    return dollars(parts[0].amount) + (f" from {names.patron(parts[0].patron)}" if parts[0].patron else "")


def _on(side: str | None) -> str:
    return f" on {name_of(side)}" if side else ""


def _beside(wager: Wager) -> str:
    return "".join(f", with {dollars(each.amount)} on {name_of(each.bet)}" for each in wager.bonus)


def _companies(third_parties: Iterable[ThirdParty | None], names: Names) -> str:
    return "".join(f" {names.patron(t.patron)} plays for {t.company}, badge {t.badge}." for t in third_parties if t)


def _flagged(flags: tuple[str, ...]) -> str:
    return f" Flagged: {', '.join(flags)}." if flags else ""


def signed(signer: int | None, names: Names) -> str:
    return f" Signed by {names.staff(signer)}." if signer else ""


def _who(seat: int, patron: int | None, seated: bool, names: Names) -> str:
    name = f" ({names.patron(patron)})" if patron else ""
    return f"Seat {seat}{name}" if seated else f"A backliner{name} on seat {seat}"


@dataclass(frozen=True)
class TableAdded(Event, logged_as="table.added"):
    rules: AnyRules

    def words(self, names: Names) -> str:
        return f"The table is set up: {self.rules}."


@dataclass(frozen=True)
class RulesChanged(Event, logged_as="table.rules_changed"):
    before: AnyRules
    rules: AnyRules
    after_this_hand: Annotated[bool, OMIT_ZERO] = False  # in poker, even if nothing has been entered for it
    by_the_floor: Annotated[bool, OMIT_ZERO] = False  # a supervisor chose among approved limits and fees

    def words(self, names: Names) -> str:
        when = "After this hand" if self.after_this_hand else "From the next round to open"
        if self.by_the_floor:
            return f"{when}, the limits and fees are: {_terms(self.rules)}. They were: {_terms(self.before)}."
        if self.rules.game_id == self.before.game_id and (changes := differences(self.before, self.rules)):
            return f"{when}, {'; '.join(changes)}."
        return f"{when}, the rules are: {self.rules}. They were: {self.before}."


def _terms(rules: AnyRules) -> str:
    source = f"the schedule {rules.fee_schedule}" if rules.fee_schedule else "the table's own fees"
    return f"{rules.stakes}, on {source}: {rules.fees}"


@dataclass(frozen=True)
class DealerArrived(Event, logged_as="dealer.arrived"):
    staff: int
    tablet: int | None
    relieves: int | None

    def words(self, names: Names) -> str:
        on = f" on {names.tablet(self.tablet)}" if self.tablet else ""
        relieving = f", relieving {names.staff(self.relieves)}" if self.relieves else ""
        return f"{names.staff(self.staff)} takes the table{on}{relieving}."


@dataclass(frozen=True)
class DealerLeft(Event, logged_as="dealer.left"):
    staff: int

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} leaves the table."


@dataclass(frozen=True)
class PlayerSat(PlayEvent, logged_as="player.sat"):
    seat: int
    patron: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat}: {names.patron(self.patron)} sits."


@dataclass(frozen=True)
class PlayerLeft(PlayEvent, logged_as="player.left"):
    seat: int
    patron: int
    returned: tuple[Wager, ...]  # with nobody to play the hand, the backline comes off too

    def words(self, names: Names) -> str:
        leaves = f"Seat {self.seat}: {names.patron(self.patron)} leaves."
        return f"{leaves} {self.consequence}" if self.consequence else leaves

    @property
    def consequence(self) -> Message | None:
        wagers = [
            say("{amount:dollars} on {place:place}", amount=total_of(wager.parts), place=[wager.seat, wager.spot])
            for wager in self.returned
        ]
        wagers += [
            say("{amount:dollars} on {bet:bet}", amount=each.amount, bet=each.bet)
            for wager in self.returned
            for each in wager.bonus
        ]
        return say("Give back {wagers:and}.", wagers=wagers) if wagers else None


@dataclass(frozen=True)
class PlayerMoved(PlayEvent, logged_as="player.moved"):
    seat: int
    to: int
    patron: int

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} ({names.patron(self.patron)}) moves to seat {self.to}."


@dataclass(frozen=True)
class BacklineSet(PlayEvent, logged_as="backline.set"):
    seat: int
    allowed: bool

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} {'allows' if self.allowed else 'refuses new'} backliners."


@dataclass(frozen=True)
class BankDeclined(PlayEvent, logged_as="bank.declined"):
    seat: int
    patron: int | None
    seated: bool

    def words(self, names: Names) -> str:
        return f"{_who(self.seat, self.patron, self.seated, names)} is offered the bank and declines."


@dataclass(frozen=True)
class BankPassed(PlayEvent, logged_as="bank.passed_over"):
    seat: int
    patron: int | None
    seated: bool
    why: Why

    def words(self, names: Names) -> str:
        return f"{_who(self.seat, self.patron, self.seated, names)} is passed over: {PASSED_OVER[self.why]}."


@dataclass(frozen=True)
class BankUnclaimed(PlayEvent, logged_as="bank.unclaimed"):
    def words(self, names: Names) -> str:
        return "Nobody takes the bank."


@dataclass(frozen=True)
class GameRestarted(PlayEvent, logged_as="game.restarted"):
    def words(self, names: Names) -> str:
        return "With everyone declining, a new game starts: a seat needs no earlier wager to bank."


@dataclass(frozen=True)
class BankAccepted(PlayEvent, logged_as="bank.accepted"):
    banker: Banker
    rules_version: int
    flags: tuple[str, ...] = ()

    def words(self, names: Names) -> str:
        who = _who(self.banker.seat, self.banker.patron, self.banker.seated, names)
        flags = tuple(flag for flag in self.flags if flag != "resumed")
        goes_on = " They go on because everyone declined." if "resumed" in self.flags else ""
        notes = goes_on + _companies([self.banker.third_party], names) + _flagged(flags)
        return f"{who} takes the bank, for hand {self.banker.hand} running.{notes}"


@dataclass(frozen=True)
class BankWithdrawn(PlayEvent, logged_as="bank.withdrawn"):
    seat: int
    patron: int | None

    def words(self, names: Names) -> str:
        return f"{_who(self.seat, self.patron, True, names)} gives the bank up before the deal."


@dataclass(frozen=True)
class StakeSet(PlayEvent, logged_as="stake.set"):
    bank: int
    seat: int | None
    parts: Parts
    third_parties: tuple[ThirdParty, ...]
    was: Parts
    signed_by: int | None
    flags: tuple[str, ...] = ()

    def words(self, names: Names) -> str:
        was = f" It was {money(self.was, names)}." if self.was else ""
        companies = _companies(self.third_parties, names) + _flagged(self.flags)
        return f"Bank {self.bank} stakes {money(self.parts, names)}.{companies}{was}{signed(self.signed_by, names)}"


@dataclass(frozen=True)
class WagerSet(PlayEvent, logged_as="wager.set"):
    seat: int
    spot: int
    parts: Parts
    was: Parts
    flags: tuple[str, ...]
    signed_by: int | None
    side: Annotated[str | None, OMIT_NONE] = None  # of the coup

    def words(self, names: Names) -> str:
        flagged = "".join(f", {flag.replace('-', ' the ')}" for flag in self.flags)
        was = f" It was {money(self.was, names)}." if self.was else ""
        where = place(self.seat, self.spot).capitalize()
        return (
            f"{where} wagers {money(self.parts, names)}{_on(self.side)}{flagged}.{was}{signed(self.signed_by, names)}"
        )


@dataclass(frozen=True)
class WagersRepeated(PlayEvent, logged_as="wagers.repeated"):
    banks: tuple[Bank, ...]
    wagers: tuple[Wager, ...]

    def words(self, names: Names) -> str:
        banks = [f"bank {number} stakes {money(bank.parts, names)}" for number, bank in enumerate(self.banks, 1)]
        wagers = [
            f"{place(w.seat, w.spot)} wagers {money(w.parts, names)}{_on(w.side)}{_beside(w)}" for w in self.wagers
        ]
        return f"Same as last round: {'; '.join(banks + wagers)}."


@dataclass(frozen=True)
class BetsClosed(PlayEvent, logged_as="bets.closed"):
    players_fees: int
    banks_fees: int
    box: int

    def words(self, names: Names) -> str:
        return (
            f"No more bets. The collection is {dollars(self.players_fees + self.banks_fees)}: "
            f"{dollars(self.players_fees)} from the players and {dollars(self.banks_fees)} from the bank."
        )


@dataclass(frozen=True)
class DiceEntered(PlayEvent, logged_as="dice.entered"):
    total: int
    first_seat: int

    def words(self, names: Names) -> str:
        return f"The dice total {self.total}. The deal and the action start at seat {self.first_seat}."


@dataclass(frozen=True)
class UpCardEntered(PlayEvent, logged_as="up_card.entered"):
    card: str

    def words(self, names: Names) -> str:
        return f"The banker's up card is {self.card}."


@dataclass(frozen=True)
class HandEntered(PlayEvent, logged_as="hand.entered"):
    seat: int
    hand: str
    makes: Message  # with any choice that the banker made in drawing

    def words(self, names: Names) -> str:
        return f"Seat {self.seat} holds {self.hand}: {self.makes}."


@dataclass(frozen=True)
class HouseWayShown(PlayEvent, logged_as="house_way.shown"):
    seat: int
    hand: str
    advice: Message
    whole: bool  # or else a card is still to be drawn

    def words(self, names: Names) -> str:
        return f"House way for seat {self.seat}, on request: {self.hand} ({self.advice})."


@dataclass(frozen=True)
class FollowSet(PlayEvent, logged_as="follow.set"):
    seat: int
    spot: int
    follows: bool

    def words(self, names: Names) -> str:
        does = "follows" if self.follows else "does not follow"
        return f"{place(self.seat, self.spot).capitalize()} {does} a split or a double."


@dataclass(frozen=True)
class SeatRead(PlayEvent, logged_as="seat.read"):
    seat: int
    hand: str  # the pieces, or the dealer's reading
    calls: tuple[Settlement, ...]  # what the screen said of its base wagers

    def words(self, names: Names) -> str:
        reasons = all_reasons(self.calls)
        calls = ", ".join(str(call(row)) for row in self.calls)
        return f"Seat {self.seat}, {self.hand}: {calls or 'waits its turn'}. {reasons}"


@dataclass(frozen=True, slots=True)
class Change:
    seat: int
    spot: int
    was: int
    now: int


@dataclass(frozen=True)
class PaymentsChanged(Event, logged_as="payments.changed"):
    """Only logs of format 1 have this. It was written where `chips.to_move` is now."""

    changes: tuple[Change, ...]

    def words(self, names: Names) -> str:
        each = (f"{place(c.seat, c.spot)} was {payment(c.was)}, and is now {payment(c.now)}" for c in self.changes)
        return f"That changes what the dealer was told: {'; '.join(each)}."


@dataclass(frozen=True)
class Undone(Event, logged_as="tap.undone"):
    version: int  # of the entries that no longer count
    what: Message
    signed_by: int | None

    def words(self, names: Names) -> str:
        return f"Undone: {self.what}.{signed(self.signed_by, names)}"
