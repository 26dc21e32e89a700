"""What has really moved in a closed round, and so who is over or short when its figures change."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from dealerassist.common.refusal import Refusal
from dealerassist.room.corrections.figures import Difference, Figures, Resolution, gains, patrons_in
from dealerassist.table.chips.ledger import Posting, still_to_move
from dealerassist.table.parties import THE_TABLE, THE_TABLES_JACKPOT_DROP, Party, party_with_id, wager_at

THE_BOX = Party("drop-box")
_BOXES = (THE_BOX, Party("jackpot-box"))
_FEE_PAYERS = ("table", "wager-fee", "jackpot-drop")
THE_TRAY = Party("tray")
_IN_THE_TRAY = (THE_TRAY, Party("house-bank"), Party("commission"))


def has_moved(resolution: Resolution, short: int) -> bool:
    """Whether a difference that is resolved in this way has changed the party's own chips.

    If the house pays for someone who is over, they keep their chips, as they do after a write-off.
    """
    return resolution == "recovered" or (resolution == "paid-by-house" and short > 0)


def gain_of_the_tray(party: Party, short: int, resolution: Resolution) -> int:
    """The tray takes the other side of a difference that is settled in chips."""
    return -short if has_moved(resolution, short) and not _is_house(party) else 0


@dataclass(frozen=True, slots=True)
class Debt:
    """A difference that an earlier correction found, as it is resolved now."""

    party: Party
    patrons: tuple[int, ...]
    short: int
    resolution: Resolution

    @property
    def has_moved(self) -> bool:
        return has_moved(self.resolution, self.short)

    @property
    def gain_of_the_tray(self) -> int:
        return gain_of_the_tray(self.party, self.short, self.resolution)


@dataclass(frozen=True, slots=True)
class Books:
    """All that is known of where a closed round's chips are."""

    played: Figures
    debts: tuple[Debt, ...] = ()  # oldest first
    lapsed: tuple[Posting, ...] = ()  # what the dealer was told to put right, and never confirmed
    to_move: tuple[Posting, ...] = ()  # what the dealer is still being told to put right

    def differences(self, due: Figures) -> tuple[Difference, ...]:
        """Due minus moved. They sum to zero, since the tray takes up whatever the others leave."""
        moved = self._moved()
        # Nothing goes into a box or comes out of it afterwards, so the tray has any change in the collection.
        owed = gains(due if self._has_a_result else replace(due, ruling=None)) | {box: moved[box] for box in _BOXES}
        was, now = _with_the_tray(moved), _with_the_tray(owed)
        holders, owners = self._holders(), patrons_in(due)
        return tuple(
            Difference(party, owners.get(party) or holders.get(party, ()), was.get(party, 0), now.get(party, 0))
            for party in still_to_move(now, was)
        )

    def require_own_chips(self, start: Figures, after: Figures) -> None:
        """A wager that is added must not be set against chips that moved on its spot for someone else."""
        moved, holders, known = self._moved(), self._holders(), patrons_in(start)
        for party, patrons in patrons_in(after).items():
            if party not in known and moved[party] and holders.get(party, patrons) != patrons:
                raise Refusal(
                    "out-of-order",
                    f"The chips of {party} have moved for someone else. Settle that before it gets a new owner.",
                )

    def require_unsettled(self, wager: Party) -> None:
        """Before a wager is booked to someone else, since chips that were settled are on record as its owner's."""
        if any(debt.has_moved and debt.party in (wager, wager.fee) for debt in self.debts):
            raise Refusal(
                "out-of-order",
                f"A difference of {wager} was settled in chips with its present owner. Set that back to not yet "
                "settled, change the owner, and then settle it again.",
            )

    @property
    def into_the_tray(self) -> int:
        """What settling the differences has put in."""
        return sum(max(debt.gain_of_the_tray, 0) for debt in self.debts)

    @property
    def out_of_the_tray(self) -> int:
        return sum(max(-debt.gain_of_the_tray, 0) for debt in self.debts)

    @property
    def paid_by_the_house(self) -> int:
        """A part of `out_of_the_tray`."""
        return -sum(debt.gain_of_the_tray for debt in self.debts if debt.resolution == "paid-by-house")

    def first_resolution(self, difference: Difference) -> Resolution:
        """A new difference is open, unless it replaces one of the same amount that was let go."""
        for debt in self.debts:
            if not debt.has_moved and (debt.party, debt.short) == (difference.party, difference.short):
                return debt.resolution
        return "open"

    def are_listed(self, differences: tuple[Difference, ...]) -> bool:
        """Whether the debts that have not moved are just these already. The tray only follows the others."""
        listed = [
            (debt.party.id, debt.short) for debt in self.debts if not debt.has_moved and not _is_house(debt.party)
        ]
        found = [(each.party.id, each.short) for each in differences if not _is_house(each.party)]
        return sorted(listed) == sorted(found)

    @property
    def _has_a_result(self) -> bool:
        """If the round closed with none, nobody said who was paid. Only its collection can be compared."""
        return bool(self.played.ruling or not self.played.request)

    def _moved(self) -> Counter[Party]:
        moved = Counter(gains(self.played))
        for posting in (*self.lapsed, *self.to_move):
            moved[_party_of(posting.party)] -= posting.cents
            moved[_party_of(posting.other)] += posting.cents
        for debt in self.debts:
            if debt.has_moved and not _is_house(debt.party) and (self._has_a_result or debt.party.kind in _FEE_PAYERS):
                moved[debt.party] += debt.short
        return moved

    def _holders(self) -> dict[Party, tuple[int, ...]]:
        """For whom each party's chips last moved."""
        unconfirmed = (*self.lapsed, *self.to_move)
        holders: dict[Party, tuple[int, ...]]
        holders = {_party_of(posting.party): (posting.patron,) for posting in unconfirmed if posting.patron}
        holders |= {party: patrons for party, patrons in patrons_in(self.played).items() if patrons}
        return holders | {debt.party: debt.patrons for debt in self.debts if debt.has_moved and debt.patrons}


def _party_of(account: str) -> Party:
    """Bonus bets, and a poker seat's penalties and later antes, are posted apart. They count in their spot's result."""
    party = party_with_id(account)
    if party == THE_TABLES_JACKPOT_DROP:  # the table has one difference for both of the fees that came from no seat
        return THE_TABLE
    return wager_at(party.seat, 1) if party.kind in ("penalty", "ante") and party.seat else replace(party, bet=None)


def _is_house(party: Party) -> bool:
    return party in _BOXES or party in _IN_THE_TRAY


def _with_the_tray(gained: Mapping[Party, int]) -> dict[Party, int]:
    others = {party: cents for party, cents in gained.items() if party not in _IN_THE_TRAY}
    return others | {THE_TRAY: -sum(others.values())}
