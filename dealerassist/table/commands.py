"""What a dealer can ask of a table. Each docstring is the command's line in the API's documentation."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Annotated, Any, ClassVar

from dealerassist.common.fields import one_of, text, whole, yes_or_no
from dealerassist.rules.settings import Charts, no_charts
from dealerassist.table.base import Dealer
from dealerassist.table.buy_ins.records import BuyInRecords
from dealerassist.table.closing import MISDEALS
from dealerassist.table.command_fields import Note, PatronField, Seat, YesOrNo
from dealerassist.table.new_patron import write_patron
from dealerassist.table.tray import Transfer, Tray
from dealerassist.table.wagers import Parts, ThirdParty


@dataclass(frozen=True, slots=True)
class Facts:
    """What the room knows of a patron."""

    third_party: ThirdParty | None = None
    may_not_bank: bool = False  # staff, where the law forbids it
    barred: bool = False
    same_as: int | None = None  # for a guest who is linked to the holder of a card
    on_record: bool = False


@dataclass(frozen=True, slots=True)
class SlipUse:
    entry: int
    table: str
    day: str


@dataclass(frozen=True, slots=True)
class Context:
    """What a decision needs to know beyond the table and the command."""

    dealer: Dealer | None  # none for someone who only reads
    now: datetime
    facts: Callable[[int], Facts] = lambda patron: Facts()
    charts: Charts = no_charts
    signer: int | None = None  # a supervisor whose PIN came with the command
    witness: int | None = None  # whoever's PIN came with it, supervisor or not
    supervises: bool = False  # the sender is a supervisor
    waiver_reasons: Callable[[], tuple[str, ...]] = tuple
    tray: Callable[[], Tray | None] = lambda: None  # none before the table's first count
    table_with_box: Callable[[str], str | None] = lambda label: None
    use_of_slip: Callable[[str], SlipUse | None] = lambda slip: None
    transfer: Callable[[int], Transfer | None] = lambda entry: None  # one of this table's, as last corrected
    buy_ins: BuyInRecords | None = None
    may_take: Callable[[], bool] = lambda: True  # false if the room requires a pass that the sender lacks

    def person(self, patron: int) -> int:
        """One id for all that are linked: that of the card's holder."""
        return self.facts(patron).same_as or patron

    def same_person(self, one: int | None, other: int | None) -> bool:
        return one is not None and other is not None and self.person(one) == self.person(other)


@dataclass(frozen=True)
class Command:
    """A subclass is a command's whole declaration: `service/command_schemas.py` makes its JSON schema from it.

    Each field is `Annotated` with the marshmallow field that reads it. A sender may leave it out if it has a default,
    or if its marshmallow field has a `load_default`. `parts: Parts` is the exception: it is sent as `amount` or `pool`.
    """

    name: ClassVar[str]
    asked_last: ClassVar[str | None] = None  # a field that comes last on the form, wherever it is declared

    def __init_subclass__(cls, name: str) -> None:
        cls.name = name


@dataclass(frozen=True)
class Take(Command, name="take"):
    """Take the table, relieving whoever holds it."""


@dataclass(frozen=True)
class Release(Command, name="release"):
    """Leave the table. A round in play waits for the next dealer."""


@dataclass(frozen=True)
class Sit(Command, name="sit"):
    """Seat a patron."""

    seat: Seat
    patron: Annotated[int, PatronField("Who sits.")]


@dataclass(frozen=True)
class Leave(Command, name="leave"):
    """Empty a seat."""

    seat: Seat


@dataclass(frozen=True)
class Move(Command, name="move"):
    """Move a player, with the seat's wagers, to an empty seat."""

    seat: Seat
    to: Seat


@dataclass(frozen=True)
class Backline(Command, name="backline"):
    """Record whether a seated player allows new backliners."""

    seat: Seat
    allowed: YesOrNo


@dataclass(frozen=True)
class Accept(Command, name="accept-bank"):
    """A seat takes the bank. Everyone who is offered it earlier is recorded as declining."""

    seat: Seat
    patron: Annotated[int | None, PatronField("A backliner, in place of the seated player.")] = None
    all_declined: Annotated[
        bool, yes_or_no("Everyone else was offered the bank and declined, so this last banker starts a new turn.")
    ] = False


@dataclass(frozen=True)
class AllDecline(Command, name="all-decline"):
    """Everyone declines the bank."""


@dataclass(frozen=True)
class NewGame(Command, name="new-game"):
    """After everyone has declined, start a new game, in which a seat needs no earlier wager to bank."""


@dataclass(frozen=True)
class Withdraw(Command, name="withdraw-bank"):
    """The banker gives the bank up before no more bets. Wagers stay."""


@dataclass(frozen=True)
class Stake(Command, name="stake"):
    """Set, change or remove a bank's stake."""

    bank: Annotated[int, whole(1, 99, "1 is the banker's own; the others bank behind it.", load_default=1)]
    parts: Parts


@dataclass(frozen=True)
class Bet(Command, name="wager"):
    """Set, change or remove the wager on a spot. Removing it takes its bonus bets off too."""

    seat: Seat
    spot: Annotated[int, whole(1, 99, "1 is the seated player's; then the backline.", load_default=1)]
    parts: Parts
    side: Annotated[str | None, text(40, "In baccarat, `player` or `banker`. Left out, it stays as it is.")] = None


@dataclass(frozen=True)
class Repeat(Command, name="repeat"):
    """Same as last round: the banker, if none is chosen yet, and every stake and wager not yet entered."""

    all_declined: Annotated[
        bool, yes_or_no("Everyone else was offered the bank and declined, so the last banker starts a new turn.")
    ] = False


@dataclass(frozen=True)
class CloseBets(Command, name="no-more-bets"):
    """Call no more bets, with the collection dropped."""


@dataclass(frozen=True)
class Dice(Command, name="dice"):
    """Enter the total of the three dice."""

    total: Annotated[int, whole(3, 18)]


@dataclass(frozen=True)
class EnterHand(Command, name="hand"):
    """Enter the banker's hand, or a player's ahead of its turn."""

    seat: Seat
    hand: Annotated[str, text(200, "The pieces, as the player set or drew them.")]
    settle: Annotated[bool, yes_or_no("With the banker's hand: also settle each seat whose hand is entered.")] = False


@dataclass(frozen=True)
class HouseWay(Command, name="house-way"):
    """Ask for the house way. The request is recorded, and the hand is entered as the house plays it."""

    seat: Seat
    hand: Annotated[str, text(200, "The pieces as dealt.")]


@dataclass(frozen=True)
class Follow(Command, name="follow"):
    """Record whether a backliner follows the seat's split or double. They do unless this says otherwise."""

    seat: Seat
    spot: Annotated[int, whole(2, 99)]
    follows: YesOrNo


@dataclass(frozen=True)
class Read(Command, name="read"):
    """Give a seat its result, or correct it. Seats are read in any order, and paid once the order of action allows."""

    seat: Seat
    hand: Annotated[
        str,
        text(200, "The dealer's reading, such as win or `win | +lose`; or the pieces, once the banker's are entered."),
    ]


@dataclass(frozen=True)
class Close(Command, name="close"):
    """Close the round, once every seat that a bank reaches is settled. In poker, move the button and collect."""


@dataclass(frozen=True)
class Misdeal(Command, name="misdeal"):
    """Void the round. It does not count toward the banker's hands, and does not move the button."""

    reason: Annotated[str, one_of(MISDEALS)]
    note: Note = ""


@dataclass(frozen=True)
class Undo(Command, name="undo"):
    """Take back the last tap of this round. The log keeps both."""


def write_command(command: Command) -> dict[str, Any]:
    """A command's own fields, in the form that the API takes."""

    def as_sent(given: dict[str, Any]) -> dict[str, Any]:
        sent = {name: value for name, value in given.items() if value is not None}
        if "patron" in sent:
            sent["patron"] = write_patron(sent["patron"])
        return sent

    body = as_sent(vars(command))
    if "parts" in body:
        parts = [as_sent(asdict(part)) for part in body.pop("parts")]
        if not parts:
            body["amount"] = 0
        elif len(parts) == 1:
            body |= parts[0]
        else:
            body["pool"] = parts
    return body
