"""What can happen only where there are bonus bets, a coup, a hand that pushes, or a player's bank at a house table."""

from dataclasses import dataclass

from dealerassist.common.messages import Message
from dealerassist.common.money import dollars
from dealerassist.rules.banked.bets import name_of, name_of_line
from dealerassist.table.event import Names
from dealerassist.table.events import PlayEvent, signed
from dealerassist.table.payouts import place, seats_in_words


@dataclass(frozen=True)
class BonusSet(PlayEvent, logged_as="bonus.set"):
    seat: int
    spot: int
    bet: str
    amount: int  # 0 takes it off
    was: int
    signed_by: int | None

    def words(self, names: Names) -> str:
        where, bet = place(self.seat, self.spot).capitalize(), name_of(self.bet)
        was = f" It was {dollars(self.was)}." if self.was else ""
        amount = dollars(self.amount) if self.amount else "nothing"
        return f"{where} bets {amount} on {bet}.{was}{signed(self.signed_by, names)}"


@dataclass(frozen=True)
class BonusRead(PlayEvent, logged_as="bonus.read"):
    seats: tuple[int, ...]
    bet: str
    line: str  # or `nothing`
    from_the_cards: bool  # which were entered; otherwise the dealer read it

    def words(self, names: Names) -> str:
        how = "by the cards entered" if self.from_the_cards else "as the dealer reads it"
        return f"{name_of(self.bet)} at {seats_in_words(self.seats)}, {how}: {name_of_line(self.bet, self.line)}."


@dataclass(frozen=True)
class CoupEntered(PlayEvent, logged_as="coup.entered"):
    coup: str  # the dealer's reading, or the player hand and the banker hand with a slash between them
    makes: Message

    def words(self, names: Names) -> str:
        return f"The coup is {self.coup}: {self.makes}." if "/" in self.coup else f"The dealer reads {self.makes}."


@dataclass(frozen=True)
class PushRead(PlayEvent, logged_as="push.read"):
    pushes: bool

    def words(self, names: Names) -> str:
        return f"The banker's hand {'pushes' if self.pushes else 'does not push'} every wager."


@dataclass(frozen=True)
class HouseWagerSet(PlayEvent, logged_as="house_wager.set"):
    amount: int | None  # none if the house co-banks
    was: int | None  # none if it had no wager
    signed_by: int | None

    def words(self, names: Names) -> str:
        part = f"wagers {dollars(self.amount)} against the banker" if self.amount else "co-banks, for half"
        was = f" Its wager was {dollars(self.was)}." if self.was else ""
        return f"The house {part}.{was}{signed(self.signed_by, names)}"
