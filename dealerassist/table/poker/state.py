"""A poker table's state. Every value is immutable; `apply` makes new ones from events."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime

from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.rules.poker.showdown import SIDE_POT
from dealerassist.table.base import BaseTable
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker_charges import Charges, TimeRecord, half_hour_of

WIN = "win"  # in place of cards, for the last player left
UNSEEN = (WIN, SIDE_POT)


@dataclass(frozen=True, slots=True)
class Forced:
    seat: int
    what: str  # ante, blind, kill, or post: a missed big blind
    amount: int


@dataclass(frozen=True, slots=True)
class UpCard:
    seat: int
    card: str
    street: int


@dataclass(frozen=True, slots=True)
class PokerHand:
    game: str = ""  # empty until the hand opens
    button: int = 0
    players: dict[int, int] = field(default_factory=dict)  # the patron in each seat that is dealt in
    blinds: tuple[int, ...] = ()  # their seats, smallest first, though one may be empty
    forced: tuple[Forced, ...] = ()
    collection: int = 0
    legs: tuple[int, ...] = ()  # seats
    street: int = 0
    up: tuple[UpCard, ...] = ()  # in the order dealt
    nothing_follows: bool = False  # the dealer has said so, in a Follow game
    board: str = ""
    put_in: dict[int, int] = field(default_factory=dict)
    dead: int = 0  # carried in, or nobody's in particular
    penalties: tuple[tuple[int, int], ...] = ()  # each seat and what it paid, which nobody has to match
    excused: tuple[tuple[int, int], ...] = ()  # how many of a seat's penalties came before a redeal
    folded: tuple[int, ...] = ()
    shown: dict[int, str] = field(default_factory=dict)
    checked: tuple[int, ...] = ()
    before_draw: int = 0
    waived: str | None = None  # the reason
    ruling: PokerRuling | None = None  # what the dealer has been told, until anything changes
    charges: Charges | None = None  # if there is more to them than `collection`, from the pot
    no_flop: bool = False  # the dealer has said that it ended before the flop or the draw
    time_waived: dict[int, str] = field(default_factory=dict)  # the reason, by seat

    @property
    def live(self) -> list[int]:
        """Who is still in, from the seat after the button."""
        return [seat for seat in around(self.players, self.button) if seat not in self.folded]

    @property
    def killed(self) -> bool:
        return any(each.what == "kill" for each in self.forced)

    @property
    def cards_shown(self) -> dict[int, str]:
        """`shown`, without the seats that win unseen."""
        return {seat: text for seat, text in self.shown.items() if text not in UNSEEN}

    def up_cards(self, seat: int) -> list[str]:
        return [each.card for each in self.up if each.seat == seat]

    def forced_from(self, seat: int) -> int:
        return sum(each.amount for each in self.forced if each.seat == seat)

    def staked(self, seat: int) -> int:
        """As entered, or else the seat's forced bets."""
        return self.put_in.get(seat, self.forced_from(seat))

    def paid(self, seat: int) -> list[int]:
        return [amount for payer, amount in self.penalties if payer == seat]


def around(seats: Iterable[int], after: int) -> list[int]:
    """Clockwise, with `after` itself last."""
    return sorted(seats, key=lambda seat: (seat <= after, seat))


@dataclass(frozen=True, slots=True)
class Carried:
    """A pot that goes on to the next hand."""

    amount: int = 0
    legs: tuple[int, ...] = ()  # patrons

    def after(self, players: dict[int, int], legs: Iterable[int], ruling: PokerRuling) -> "Carried":
        """Once a hand is ruled in which these seats had a leg. Whoever sat it out keeps theirs."""
        if not ruling.carried:
            return Carried()
        dealt_in = [players[seat] for seat in (*legs, ruling.leg) if seat]
        return Carried(ruling.carried, (*(p for p in self.legs if p not in players.values()), *dealt_in))


@dataclass(frozen=True, slots=True)
class LastHand:
    """What the next hand's button and blinds go on from."""

    players: dict[int, int]  # the patron in each seat that had a part in it
    big_blind: int | None = None  # its seat
    to_the_right: bool = False  # the button went that way, as it does after a hand of Pan with no winner


@dataclass(frozen=True, slots=True)
class PokerPlay:
    """All that undo can take back."""

    seats: dict[int, int] = field(default_factory=dict)
    away: tuple[int, ...] = ()
    missed: tuple[int, ...] = ()  # seats that were away when the big blind passed
    passing: tuple[int, ...] = ()  # those that it passes in the open hand, which count as `missed` once that is played
    posting: tuple[int, ...] = ()  # those of `missed` that post it, to be dealt in now
    last: LastHand | None = None  # none until a hand has been played
    button: int | None = None
    blinds: tuple[int, ...] = ()  # the last hand's seats, if the next hand's blinds move on from them
    choice: str | None = None  # at a dealer's-choice table, the last game chosen
    carried: Carried = Carried()
    time: TimeRecord = field(default_factory=TimeRecord)
    hand: PokerHand = PokerHand()

    @property
    def ready(self) -> list[int]:
        return sorted(seat for seat in self.seats if seat not in self.away)


@dataclass(frozen=True, slots=True)
class PokerTable(BaseTable):
    rules: PokerRules
    _: KW_ONLY
    next_rules: PokerRules | None = None
    after_this_hand: bool = False  # `next_rules` wait for this hand, even if nothing has been entered for it
    play: PokerPlay = PokerPlay()
    base: PokerPlay = PokerPlay()  # `play` is this, with `steps` applied

    @property
    def hand(self) -> PokerHand:
        return self.play.hand

    @property
    def game_id(self) -> str:
        return self.hand.game or self.play.choice or self.rules.game_id

    @property
    def seats(self) -> dict[int, int]:
        return self.play.seats

    def remembered_patrons(self, now: datetime) -> list[int]:
        time = self.play.time
        charged = self.hand.charges.payers.values() if self.hand.charges else ()
        return [*self.play.carried.legs, *time.paid_for(half_hour_of(now)), *charged]

    @property
    def seat_count(self) -> int:
        return int(self.rules.options["seats"])

    @property
    def opened(self) -> bool:
        return bool(self.hand.game)

    @property
    def keeps_its_rules(self) -> bool:
        """Whether new rules have to wait. With fewer than two players there is no hand to wait for."""
        return bool(self.opened or self.play.carried.amount or (self.after_this_hand and len(self.seats) > 1))

    @property
    def lacks_a_jackpot_box(self) -> bool:
        return self.rules.takes_jackpot_drop and self.box is not None and self.jackpot_box is None

    @property
    def dealing(self) -> bool:
        return self.opened

    def has_left(self, seat: int) -> bool:
        """Whether the player who was dealt in there has gone. Someone else may have the seat by now."""
        return seat in self.hand.players and self.seats.get(seat) != self.hand.players[seat]
