"""Ruling a closed round again, and who is then over or short."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from dealerassist.rules import ruling
from dealerassist.rules.refusal import Refusal
from dealerassist.rules.request import UNREAD, Seat
from dealerassist.rules.request_schema import read_request
from dealerassist.rules.settings import Charts, with_chart
from dealerassist.rules.showdown import show_down
from dealerassist.table.calls import place
from dealerassist.table.state import Bank, Part, Parts, Wager, amount_of

Resolution = Literal["open", "recovered", "paid-by-house", "written-off"]
RESOLUTIONS: tuple[Resolution, ...] = get_args(Resolution)


@dataclass(frozen=True, slots=True)
class Figures:
    """A closed round as it stands: as it was played, or as last corrected."""

    wagers: tuple[Wager, ...]
    banks: tuple[Bank, ...]
    collection: int
    request: dict[str, Any] | None  # none for a round that is void
    ruling: dict[str, Any] | None
    rates: tuple[tuple[int, int], ...]

    @property
    def bank_net(self) -> int:
        return sum(bank["net"] for bank in self.ruling["banks"]) if self.ruling else 0


@dataclass(frozen=True, slots=True)
class Changes:
    dice: int | None = None
    hands: dict[int, str] = field(default_factory=dict)  # by seat, the banker's too
    wagers: dict[tuple[int, int], tuple[int, ...]] = field(default_factory=dict)  # each partner's; none takes it off
    stakes: dict[int, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Difference:
    who: str
    patrons: tuple[int, ...]
    was: int
    now: int

    @property
    def short(self) -> int:
        """What they are owed; negative if they are over."""
        return self.now - self.was


def _with_amounts(parts: Parts, amounts: tuple[int, ...], owner: int | None, whose: str) -> Parts:
    if amounts and len(amounts) != max(len(parts), 1):
        raise Refusal("bad-request", f"Give {whose} {max(len(parts), 1)} amounts, one for each person in it.")
    return tuple(Part(parts[i].patron if parts else owner, amount) for i, amount in enumerate(amounts))


def rule_again(before: Figures, changes: Changes, seated: dict[int, int], charts: Charts) -> Figures:
    """The whole round, since one changed hand can move every later seat's cover."""
    if before.request is None:
        raise Refusal("out-of-order", "That round is void, so there is nothing to rule on.")
    request, parts = read_request(before.request), {(w.seat, w.spot): w.parts for w in before.wagers}
    for (seat, spot), amounts in changes.wagers.items():
        owner = seated.get(seat) if spot == 1 else None
        parts[seat, spot] = _with_amounts(parts.get((seat, spot), ()), amounts, owner, place(seat, spot))
    wagers = tuple(Wager(*at, each) for at, each in sorted(parts.items()) if each)
    if strays := changes.hands.keys() - {request.banker_seat, *(seat for seat, _ in parts)}:
        raise Refusal("bad-request", f"Seat {min(strays)} has no wager in this round.")
    if not wagers or not changes.stakes.keys() <= set(range(1, len(before.banks) + 1)) or () in changes.stakes.values():
        raise Refusal("bad-request", "A round keeps at least one wager, and the banks that it had. Void it instead.")
    banks = tuple(
        replace(bank, parts=_with_amounts(bank.parts, changes.stakes[n], None, f"bank {n}"))
        if n in changes.stakes
        else bank
        for n, bank in enumerate(before.banks, 1)
    )
    old = {seat.seat: seat for seat in request.seats}
    seats = tuple(
        _seat(old.get(n) or Seat(n, UNREAD, {}), wagers, changes) for n in dict.fromkeys(w.seat for w in wagers)
    )
    banker_hand = changes.hands.get(request.banker_seat, request.banker_hand) or None
    stakes = tuple(amount_of(bank.parts) for bank in banks)
    changed = replace(request, dice=changes.dice or request.dice, banker_hand=banker_hand, banks=stakes, seats=seats)
    return figures(changed.to_json(), wagers, banks, charts)


def _seat(seat: Seat, wagers: tuple[Wager, ...], changes: Changes) -> Seat:
    amounts = {wager.spot: amount_of(wager.parts) for wager in wagers if wager.seat == seat.seat}
    free, not_following, forfeited = (
        tuple(spot for spot in spots if spot in amounts) for spots in (seat.free, seat.not_following, seat.forfeited)
    )
    hand = changes.hands.get(seat.seat, seat.hand) or UNREAD
    return Seat(seat.seat, hand, amounts, free, not_following, forfeited, seat.floor if hand == seat.hand else None)


def figures(given: dict[str, Any], wagers: tuple[Wager, ...], banks: tuple[Bank, ...], charts: Charts) -> Figures:
    """Rule on a request. Its hands are kept as they were set, so that it can be ruled again with no chart."""
    request = read_request(given)
    shown = show_down(request, with_chart(request.options, charts))
    seats = tuple(replace(s, hand=shown.hands[s.seat].text) if s.seat in shown.hands else s for s in request.seats)
    request = replace(request, banker_hand=shown.banker.text if shown.banker else None, seats=seats)
    fees = ruling.collection(request)
    return Figures(wagers, banks, fees.total, request.to_json(), ruling.rule(request), fees.rates)


def voided(before: Figures, return_collection: bool) -> Figures:
    if before.request is None and not (return_collection and before.collection):
        raise Refusal("no-change", "That round is already void.")
    void = replace(before, request=None, ruling=None)
    return replace(void, collection=0, rates=()) if return_collection else void


def differences(before: Figures, after: Figures) -> tuple[Difference, ...]:
    """They sum to zero. The box is over or short by the opposite of what the players are."""
    (was, old_people), (now, new_people) = _nets(before), _nets(after)
    people = old_people | new_people
    return tuple(
        Difference(who, people.get(who, ()), was.get(who, 0), now.get(who, 0))
        for who in was | now
        if was.get(who, 0) != now.get(who, 0)
    )


def _nets(each: Figures) -> tuple[dict[str, int], dict[str, tuple[int, ...]]]:
    banks = [f"bank {n}" for n in range(1, len(each.banks) + 1)]
    holders = [*(place(w.seat, w.spot) for w in each.wagers), *banks]
    money: list[Wager | Bank] = [*each.wagers, *each.banks]
    people = {who: tuple(p.patron for p in m.parts if p.patron) for who, m in zip(holders, money, strict=True)}
    nets: dict[str, int] = {}
    for row in each.ruling["settlements"] if each.ruling else ():
        nets[place(row["seat"], row["spot"])] = nets.get(place(row["seat"], row["spot"]), 0) + row["net"]
    for who, bank in zip(banks or ["the house's bank"], each.ruling["banks"] if each.ruling else (), strict=False):
        nets[who] = bank["net"]
    commission = sum(row.get("commission", 0) for row in each.ruling["settlements"]) if each.ruling else 0
    fees = {
        "the commission": commission,
        "the drop box": each.collection,
        "those who paid the collection": -each.collection,
    }
    return nets | fees, people
