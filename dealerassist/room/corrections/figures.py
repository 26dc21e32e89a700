"""A closed round's money, the changes that may be made to it, and who is then over or short."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.request import FloorCall
from dealerassist.table.closing import Forgone
from dealerassist.table.payouts import place
from dealerassist.table.wagers import Bank, Wager, total_of

Resolution = Literal["open", "recovered", "paid-by-house", "written-off"]
RESOLUTIONS: tuple[Resolution, ...] = get_args(Resolution)
Payer = tuple[int, int]  # a seat and a spot, or 0 and a bank's number


@dataclass(frozen=True, slots=True)
class Figures:
    """A closed round as it stands: as it was played, or as last corrected."""

    wagers: tuple[Wager, ...]
    banks: tuple[Bank, ...]
    collection: int
    request: dict[str, Any] | None  # none for a round that is void
    ruling: dict[str, Any] | None  # nor has a poker hand whose result was not entered
    rates: tuple[tuple[int, int], ...]
    paid: tuple[tuple[int, int, int], ...] = ()  # each `Payer`, and their part of the collection
    forgone: tuple[Forgone, ...] = ()

    @property
    def waivers(self) -> dict[Payer, str]:
        return {(each.seat or 0, each.spot): each.reason for each in self.forgone}

    @property
    def bank_net(self) -> int:
        return sum(bank["net"] for bank in self.ruling.get("banks", ())) if self.ruling else 0

    @property
    def is_poker(self) -> bool:
        return self.request is not None and "banker" not in self.request

    def seat_nets(self) -> dict[int, int | None]:
        """What each seat won or lost. None is no action."""
        ruling, nets = self.ruling or {}, dict[int, int | None]()
        for row in ruling.get("settlements", ()):
            nets[row["seat"]] = (
                nets.get(row["seat"]) if row["cover"] == "none" else (nets.get(row["seat"]) or 0) + row["net"]
            )
        for award in ruling.get("awards", ()):
            put_in = sum(total_of(wager.parts) for wager in self.wagers if wager.seat == award["seat"])
            matched = sum(each["cents"] for each in ruling.get("matches", ()) if each["seat"] == award["seat"])
            nets[award["seat"]] = award["cents"] - put_in - matched
        return nets


@dataclass(frozen=True, slots=True)
class Changes:
    dice: int | None = None
    hands: dict[int, str] = field(default_factory=dict)  # by seat, the banker's too
    wagers: dict[tuple[int, int], tuple[int, ...]] = field(default_factory=dict)  # each partner's; none takes it off
    stakes: dict[int, tuple[int, ...]] = field(default_factory=dict)
    owners: dict[tuple[int, int], tuple[int, ...]] = field(default_factory=dict)  # of the wagers that are added
    rulings: dict[int, FloorCall | None] = field(default_factory=dict)  # by seat; none lifts it
    forfeited: dict[tuple[int, int], bool] = field(default_factory=dict)
    follows: dict[tuple[int, int], bool] = field(default_factory=dict)
    waivers: dict[Payer, str | None] = field(default_factory=dict)  # the reason; none charges the fee
    poker: dict[str, Any] = field(default_factory=dict)  # fields of a poker request, such as its board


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


def voided(before: Figures, return_collection: bool) -> Figures:
    if before.request is None and not (return_collection and before.collection):
        raise Refusal("no-change", "That round is already void.")
    void = replace(before, request=None, ruling=None)
    return replace(void, collection=0, rates=(), paid=()) if return_collection else void


def differences(before: Figures, after: Figures) -> tuple[Difference, ...]:
    """They sum to zero. The box is over or short by the opposite of what the players are."""
    if before.request and not before.ruling:  # nobody said who was paid, so only the collection can be compared
        after = replace(after, ruling=None)
    (was, old_people), (now, new_people) = nets(before), nets(after)
    people = old_people | new_people
    return tuple(
        Difference(who, people.get(who, ()), was.get(who, 0), now.get(who, 0))
        for who in was | now
        if was.get(who, 0) != now.get(who, 0)
    )


def nets(each: Figures) -> tuple[dict[str, int], dict[str, tuple[int, ...]]]:
    """What each party gained by the round, and which patrons each party is."""
    gains, people = _poker_nets(each) if each.is_poker else _banked_nets(each)
    gains["the drop box"] = each.collection
    # A poker hand's collection that came out of no pot is no one seat's.
    return gains | {"the table (collection)": -sum(gains.values())}, people


def _poker_nets(each: Figures) -> tuple[dict[str, int], dict[str, tuple[int, ...]]]:
    people = {place(w.seat, 1): tuple(part.patron for part in w.parts if part.patron) for w in each.wagers}
    nets = {place(seat, 1): net or 0 for seat, net in each.seat_nets().items()}
    if each.request and each.ruling:
        penalties = sum(total_of(wager.parts) for wager in each.wagers if wager.spot > 1)
        nets["the other chips in the pot"] = penalties - each.request.get("dead", 0)
        nets["the next pot"] = each.ruling.get("carried", 0)
    return nets, people


def _banked_nets(each: Figures) -> tuple[dict[str, int], dict[str, tuple[int, ...]]]:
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
    for seat, spot, fee in each.paid:
        who = f"{payer_name(seat, spot)} (collection)"
        nets[who], people[who] = -fee, people[payer_name(seat, spot)]
    return nets | {"the commission": commission}, people


def payer_name(seat: int, spot: int) -> str:
    return place(seat, spot) if seat else f"bank {spot}"
