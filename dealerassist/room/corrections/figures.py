"""A closed round's money, and the changes that may be made to it."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, get_args

from dealerassist.common.json_forms import OMIT_NONE, OMIT_ZERO
from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.rules.banked.request import FloorCall
from dealerassist.rules.registry import Ruling
from dealerassist.table.chips.ledger import still_to_move
from dealerassist.table.closing import Forgone, RequestJson, RoundClosed, RoundCollected, RoundSettled, RoundVoided
from dealerassist.table.parties import THE_TABLE, Party, bank_number, wager_at
from dealerassist.table.poker_charges import Charges, SeatFees
from dealerassist.table.wagers import Bank, HousePart, Wager, total_of

Resolution = Literal["open", "recovered", "paid-by-house", "written-off"]
RESOLUTIONS: tuple[Resolution, ...] = get_args(Resolution)


@dataclass(frozen=True, slots=True)
class FeePaid:
    payer: Party
    fee: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Figures:
    """A closed round as it stands: as it was played, or as last corrected."""

    kind: Literal["banked", "poker", "void"]
    wagers: tuple[Wager, ...]
    banks: tuple[Bank, ...]
    collection: int
    request: RequestJson | None  # none for a round that is void
    ruling: Ruling | None  # nor has one whose result was not entered
    rates: tuple[tuple[int, int], ...]
    paid: tuple[FeePaid, ...] = ()  # in a banked game, who paid the collection
    forgone: tuple[Forgone, ...] = ()
    # Only in poker, and as in `RoundClosed`:
    jackpot: Annotated[int, OMIT_ZERO] = 0
    from_seats: SeatFees = ()
    charges: Annotated[Charges | None, OMIT_NONE] = None
    no_flop: Annotated[bool, OMIT_ZERO] = False

    @property
    def unpaid(self) -> dict[Party, str | None]:
        """Who paid no collection, each with the reason for the waiver, or with None for a free collection."""
        return {each.payer: each.reason for each in self.forgone}

    @property
    def bank_net(self) -> int:
        return self.ruling.bank_net if isinstance(self.ruling, BankedRuling) else 0

    @property
    def on_bonus_bets(self) -> int:
        return sum(each.amount for wager in self.wagers for each in wager.bonus)

    @property
    def wagered(self) -> int:
        """All that the players had on the spots, bonus bets included."""
        return sum(total_of(wager.parts) for wager in self.wagers) + self.on_bonus_bets

    def even_seats(self) -> list[int]:
        """Those that won as much as they lost, such as a split with one of each. That is not a push."""
        if isinstance(self.ruling, BankedRuling):
            moved = {row.seat for row in self.ruling.settlements if row.net}
        else:
            moved = {award.seat for award in self.ruling.awards} if self.ruling else set()
        return [seat for seat, net in self.seat_nets().items() if net == 0 and seat in moved]

    def seat_nets(self) -> dict[int, int | None]:
        """What each seat won or lost. None is no action."""
        nets: dict[int, int | None] = {}
        if isinstance(self.ruling, BankedRuling):
            acted = self.ruling.spots_with_action()
            for (seat, spot), net in self.ruling.spot_nets().items():
                nets[seat] = (nets.get(seat) or 0) + net if (seat, spot) in acted else nets.get(seat)
        elif self.ruling:
            for award in self.ruling.awards:
                put_in = sum(total_of(wager.parts) for wager in self.wagers if wager.seat == award.seat)
                nets[award.seat] = award.cents - put_in - self.ruling.matched_by(award.seat)
        return nets


def figures_of(event: RoundClosed) -> Figures:
    """As it was played, but without `paid`."""
    return Figures(
        kind="void" if isinstance(event, RoundVoided) else event.kind,
        wagers=event.wagers,
        banks=event.banks,
        collection=event.collection,
        request=event.request if isinstance(event, RoundSettled | RoundCollected) else None,
        ruling=event.ruling if isinstance(event, RoundSettled) else None,
        rates=event.rates,
        forgone=event.forgone,
        jackpot=event.jackpot,
        from_seats=event.from_seats,
        charges=event.charges,
        no_flop=event.no_flop,
    )


@dataclass(frozen=True, slots=True)
class Changes:
    dice: int | None = None
    hands: dict[int, str] = field(default_factory=dict)  # by seat, the banker's too
    wagers: dict[tuple[int, int], tuple[int, ...]] = field(default_factory=dict)  # each partner's; none takes it off
    stakes: dict[int, tuple[int, ...]] = field(default_factory=dict)
    owners: dict[tuple[int, int], tuple[int, ...]] = field(default_factory=dict)  # of wagers that are added or rebooked
    rulings: dict[int, FloorCall | None] = field(default_factory=dict)  # by seat; none lifts it
    forfeited: dict[tuple[int, int], bool] = field(default_factory=dict)
    follows: dict[tuple[int, int], bool] = field(default_factory=dict)
    waivers: dict[Party, str | None] = field(default_factory=dict)  # the reason; none charges the fee
    poker: dict[str, Any] = field(default_factory=dict)  # fields of a poker request, such as its board
    sides: dict[tuple[int, int], str] = field(default_factory=dict)  # of the coup, by seat and spot
    bets: dict[tuple[int, int, str], int] = field(default_factory=dict)  # by seat, spot and bonus bet; 0 takes it off
    lines: dict[tuple[int | None, str], str] = field(default_factory=dict)  # by seat, or none for all, and bonus bet
    coup: str | None = None
    banker_pushes: bool | None = None
    house: HousePart | None = None  # against a player's bank. Its hand is among `hands`

    @property
    def has_bets_or_a_coup(self) -> bool:
        """Or anything else of those last six, which only some banked tables have."""
        return bool(self.sides or self.bets or self.lines or self.coup or self.house) or self.banker_pushes is not None

    def unpaid_after(self, before: Figures) -> dict[Party, str | None]:
        """`before.unpaid`, with these waivers given and lifted."""
        charged = {payer for payer, reason in self.waivers.items() if reason is None}
        return {payer: reason for payer, reason in (before.unpaid | self.waivers).items() if payer not in charged}


@dataclass(frozen=True, slots=True)
class Difference:
    party: Party
    patrons: tuple[int, ...]
    was: int
    now: int

    @property
    def short(self) -> int:
        """What they are owed; negative if they are over."""
        return self.now - self.was


def voided(before: Figures, return_collection: bool) -> Figures:
    """To return the collection is to return every fee: in poker, any time and jackpot drop too."""
    void = replace(before, kind="void", request=None, ruling=None)
    return replace(void, collection=0, rates=(), paid=(), jackpot=0, from_seats=()) if return_collection else void


def differences(before: Figures, after: Figures) -> tuple[Difference, ...]:
    """As format 1 has them: between two sets of figures, as if all that the first says had moved. See `Books`."""
    if before.request and not before.ruling:  # nobody said who was paid, so only the collection can be compared
        after = replace(after, ruling=None)
    was, now, patrons = gains(before), gains(after), _payers(before) | _payers(after)
    return tuple(
        Difference(party, patrons.get(party, ()), was.get(party, 0), now.get(party, 0))
        for party in still_to_move(now, was)
    )


def gains(figures: Figures) -> dict[Party, int]:
    """What each party gained by the round."""
    found: dict[Party, int] = {}
    ruling = figures.ruling
    if isinstance(ruling, BankedRuling):
        found |= {wager_at(seat, spot): net for (seat, spot), net in ruling.spot_nets().items()}
        for number, bank in enumerate(ruling.banks, 1):
            found[bank_number(number) if figures.banks else Party("house-bank")] = bank.net
        if figures.banks and ruling.house:  # beside a player's bank: its wager or its half, and the bonus bets
            found[Party("house-bank")] = ruling.house.net - ruling.commission
    elif ruling and figures.request:
        found |= {wager_at(seat, 1): net or 0 for seat, net in figures.seat_nets().items()}
        penalties = sum(total_of(wager.parts) for wager in figures.wagers if wager.spot > 1)
        found[Party("other-chips")] = penalties - figures.request.get("dead", 0)
        found[Party("next-pot")] = ruling.carried or 0
    found |= {each.payer.fee: -each.fee for each in figures.paid}
    found |= {each.party: -each.fee for each in figures.from_seats}
    found[Party("commission")] = ruling.commission if isinstance(ruling, BankedRuling) else 0
    found[Party("drop-box")] = figures.collection
    if figures.jackpot:
        found[Party("jackpot-box")] = figures.jackpot
    found[THE_TABLE] = -sum(found.values())  # fees that came out of no pot, and whose payers are not named
    return found


def patrons_in(figures: Figures) -> dict[Party, tuple[int, ...]]:
    """Whose money each wager and bank is, and so whose its fee is."""
    parts = {wager_at(wager.seat, wager.spot): wager.parts for wager in figures.wagers}
    parts |= {bank_number(number): bank.parts for number, bank in enumerate(figures.banks, 1)}
    patrons = {party: tuple(part.patron for part in each if part.patron) for party, each in parts.items()}
    patrons |= {party.fee: each for party, each in patrons.items()}
    for seat, patron in figures.charges.payers.items() if figures.charges else ():
        patrons[wager_at(seat, 1).fee] = patrons[Party("jackpot-drop", seat, 1)] = (patron,)
    return patrons


def rebooked(before: Figures, after: Figures) -> tuple[Party, ...]:
    """The wagers that had an owner, and now have another."""
    was, now = patrons_in(before), patrons_in(after)
    wagers = (wager_at(wager.seat, wager.spot) for wager in after.wagers)
    return tuple(party for party in wagers if was.get(party) and was[party] != now[party])


def _payers(figures: Figures) -> dict[Party, tuple[int, ...]]:
    """As `patrons_in`, but for the fees that were not paid."""
    paid = {each.payer.fee for each in figures.paid}
    return {
        party: each for party, each in patrons_in(figures).items() if party.kind in ("wager", "bank") or party in paid
    }
