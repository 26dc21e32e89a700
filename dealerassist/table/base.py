"""What every table has, whatever it deals: a dealer, a drop box, chips that have moved, and taps that can be undone."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime

from dealerassist.table.buy_ins.records import BuyIn
from dealerassist.table.chips.ledger import Chips
from dealerassist.table.event import Written


@dataclass(frozen=True, slots=True)
class Dealer:
    staff: int
    tablet: int | None  # none for a client with an API token


@dataclass(frozen=True, slots=True)
class Box:
    label: str
    placed: int  # the table's version then: boxes come round again, but this does not


@dataclass(frozen=True, slots=True)
class TrayCount:
    cents: int
    version: int  # the table's then


@dataclass(frozen=True, slots=True)
class Call:
    approval: bool
    note: str


@dataclass(frozen=True, slots=True)
class Step:
    """The events of one command that can still be undone."""

    version: int
    events: tuple[Written, ...]


@dataclass(frozen=True, slots=True)
class BaseTable:
    id: str
    _: KW_ONLY
    version: int = 0  # how many commands have changed the table
    retired: bool = False
    dealer: Dealer | None = None
    dealt_by: tuple[int, ...] = ()  # the staff who have held the table since this round opened
    box: Box | None = None  # none while the table is closed
    jackpot_box: Box | None = None
    last_tray_count: TrayCount | None = None
    transfers_corrected: int = 0  # how many times a fill or a credit has been
    buy_ins: int = 0  # how many have been entered
    buy_ins_changed: int = 0  # how many times one has been undone or corrected
    last_buy_in: BuyIn | None = None  # that was entered as it happened
    deck: str | None = None
    call: Call | None = None
    hold: str | None = None  # the complaint
    complainant: int | None = None  # the patron in the seat that it came from
    undos: int = 0  # this round
    number: int = 1  # of the round being played or offered
    first_on_new_terms: int | None = None  # the round with which the limits or the fees last changed
    steps: tuple[Step, ...] = ()
    paid: bool = False  # the dealer has been told a result this round, even if that was undone
    chips: Chips = field(default_factory=Chips)
    last_events: tuple[Written, ...] = ()  # those of the last tap that the screen has to mention

    @property
    def seats(self) -> dict[int, int]:
        """The patron in each occupied seat."""
        raise NotImplementedError

    @property
    def seat_count(self) -> int:
        raise NotImplementedError

    @property
    def opened(self) -> bool:
        """A round is open, and keeps its rules."""
        raise NotImplementedError

    @property
    def dealing(self) -> bool:
        """Cards or tiles may be out."""
        raise NotImplementedError

    @property
    def buy_in_to_undo(self) -> BuyIn | None:
        """The last one, if nothing has been entered since."""
        return self.last_buy_in if self.last_buy_in and self.last_buy_in.version == self.version else None

    def owner_of_bank(self, number: int) -> int | None:
        """The patron who has put up this bank in the open round, if the table has banks."""
        return None

    def remembered_patrons(self, now: datetime) -> list[int]:
        """Those, seated or not, of whom the table keeps something that a later round depends on."""
        raise NotImplementedError

    def seat_of(self, patron: int | None) -> int | None:
        return next((seat for seat, seated in self.seats.items() if seated == patron), None)

    def has_dealt(self, staff: int) -> bool:
        """Whether they hold the table, or have held it during this round."""
        return staff in self.dealt_by or (self.dealer is not None and self.dealer.staff == staff)
