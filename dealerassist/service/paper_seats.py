"""Who is in each seat when a paper sheet is dealt, from what the tablet and the earlier sheets have said."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dealerassist.room.corrections.figures import Figures
from dealerassist.table.closing import RoundSettled
from dealerassist.table.event import Names


@dataclass(frozen=True, slots=True)
class Claim:
    """That someone is in a seat."""

    patron: int | None  # none if the seat is empty
    sheet: int | None = None  # none if it is the tablet that says so

    def words(self, names: Names) -> str:
        who = names.patron(self.patron) if self.patron else "nobody"
        return f"sheet {self.sheet} has {who}" if self.sheet else f"the tablet has {who}"


def doubt_in_words(claims: tuple[Claim, Claim], names: Names) -> str:
    first, second = (claim.words(names) for claim in claims)
    return f"{first[0].upper()}{first[1:]}, but {second}."


def players_on(played: RoundSettled, standing: Figures) -> tuple[dict[int, int], dict[int, int]]:
    """By seat: those whom a sheet seats, and those who only own its front wager. A correction has the last word."""
    assert played.late
    was = {wager.seat: wager.parts[0].patron for wager in played.wagers if wager.spot == 1}
    now = {wager.seat: wager.parts[0].patron for wager in standing.wagers if wager.spot == 1}
    owners = {seat: patron for seat, patron in (was | now).items() if patron}
    seated = {played.banker.seat: played.banker.patron} if played.banker and played.banker.patron else {}
    seated |= {each.seat: each.patron for each in played.late.players}
    corrected = {seat for seat in seated if seat in was and owners.get(seat) != was[seat]}
    return {seat: patron for seat, patron in seated.items() if seat not in corrected}, owners


class Seating:
    """It is told what happened, in order. A seat is known, or in doubt, or empty.

    `person` gives one id for a guest and the card that they turned out to hold.
    """

    def __init__(self, person: Callable[[int], int]) -> None:
        self._person = person
        self._on_the_tablet: Mapping[int, int] = {}
        self._latest_sheet: int | None = None
        self.known: dict[int, Claim] = {}
        self.doubts: dict[int, tuple[Claim, Claim]] = {}

    def tablet_shows(self, seats: Mapping[int, int], was_used: bool) -> None:
        """Whoever it has newly seated is there. Its other seats may be left over from before the outage."""
        for seat, patron in seats.items():
            if patron != self._on_the_tablet.get(seat):
                self._sit(seat, Claim(patron))
        for seat, claim in [*self.known.items()]:
            if claim.sheet is None and seat not in seats:
                del self.known[seat]
            elif claim.sheet and self._is_same(claim.patron, seats.get(seat)):
                self.known[seat] = Claim(seats[seat])
            elif claim.sheet and was_used:
                self._doubt(seat, Claim(seats.get(seat)))
        for seat, patron in seats.items():
            if was_used and seat not in self.known and seat not in self.doubts:  # a sheet had them in another seat
                self.doubts[seat] = (Claim(None, self._latest_sheet), Claim(patron))
        self._on_the_tablet = seats

    def sheet_shows(self, sheet: int, seated: Mapping[int, int], owners: Mapping[int, int]) -> None:
        """A front wager's owner has taken that seat, unless they have another, from which they may be playing two."""
        self._latest_sheet = sheet
        for seat, patron in seated.items():
            self._sit(seat, Claim(patron, sheet))
        for seat, patron in owners.items():
            if seat in seated:
                continue
            if self._seat_of(patron) in (None, seat):
                self._sit(seat, Claim(patron, sheet))
            elif seat in self.known:
                self._doubt(seat, Claim(patron, sheet))

    def sheet_may_show(self, sheet: int, players: Mapping[int, int]) -> None:
        """For a sheet of which it is not known whether it came before or after."""
        for seat, patron in players.items():
            if seat in self.known and not self._is_same(patron, self.known[seat].patron):
                self._doubt(seat, Claim(patron, sheet))

    def _sit(self, seat: int, claim: Claim) -> None:
        """Nobody has two seats."""
        if (left := self._seat_of(claim.patron)) is not None:
            del self.known[left]
        self.doubts.pop(seat, None)
        self.known[seat] = claim

    def _doubt(self, seat: int, other: Claim) -> None:
        self.doubts[seat] = (self.known.pop(seat), other)

    def _seat_of(self, patron: int | None) -> int | None:
        return next((seat for seat, claim in self.known.items() if self._is_same(claim.patron, patron)), None)

    def _is_same(self, one: int | None, other: int | None) -> bool:
        return bool(one and other and self._person(one) == self._person(other))
