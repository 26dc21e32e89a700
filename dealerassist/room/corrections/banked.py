"""Ruling a closed round of a banked game again."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room.corrections.figures import Changes, FeePaid, Figures
from dealerassist.rules.banked import round_fees, ruling
from dealerassist.rules.banked.request import UNREAD, Request, Seat
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.banked.round_fees import Collection
from dealerassist.rules.banked.showdown import dealers_reading, show_down
from dealerassist.rules.settings import Charts, with_chart
from dealerassist.table.banked.round_request import fees_due
from dealerassist.table.closing import Forgone
from dealerassist.table.parties import Party, bank_number, wager_at
from dealerassist.table.payouts import place
from dealerassist.table.wagers import Bank, Part, Parts, Wager, amount_of


def _with_amounts(owners: Sequence[int | None], amounts: tuple[int, ...], whose: str) -> Parts:
    if amounts and len(amounts) != len(owners):
        raise Refusal("bad-request", f"Give {whose} one amount for each person in it: {len(owners)} in all.")
    return tuple(map(Part, owners, amounts))


def _owners(before: Figures, at: tuple[int, int], named: tuple[int, ...], player: int | None) -> Sequence[int | None]:
    """A wager keeps its owners, unless it names others. One that is added on spot 1 is the seated player's."""
    known = [part.patron for wager in before.wagers if (wager.seat, wager.spot) == at for part in wager.parts]
    if known and (not named or [*named] == known):
        return known
    owners = named or ((player,) if player and at[1] == 1 else ())
    if not owners:
        raise Refusal("name-needed", f"Say whose wager is added on {place(*at)}.")
    if len(set(owners)) < len(owners):
        raise Refusal("bad-request", "One patron is in that pool twice.")
    if any(part.patron in owners for bank in before.banks for part in bank.parts):
        raise Refusal("bad-request", "Nobody can wager against a bank that holds their own money.")
    return owners


def rule_again(before: Figures, changes: Changes, seated: dict[int, int], charts: Charts) -> Figures:
    """The whole round, since one changed hand can move every later seat's cover."""
    if before.request is None:
        raise Refusal("out-of-order", "That round was a misdeal, so there is nothing to rule on.")
    if before.ruling is None:
        if changes != Changes():
            raise Refusal("bad-request", "Only that round's collection was recorded. It can be voided or restored.")
        return before
    if changes.poker:
        raise Refusal("bad-request", f"A banked round has no {min(changes.poker)}.")
    request, parts = read_request(before.request), {(w.seat, w.spot): w.parts for w in before.wagers}
    for at, amounts in changes.wagers.items():
        if amounts or at in parts:
            with about_field(f"wager-{at[0]}-{at[1]}"):
                named = changes.owners.get(at, ())
                if named and amounts and len(named) != len(amounts):
                    raise Refusal(
                        "bad-request", f"Name the owner of each amount on {place(*at)}: {len(amounts)} in all."
                    )
                parts[at] = _with_amounts(_owners(before, at, named, seated.get(at[0])), amounts, place(*at))
    wagers = tuple(Wager(*at, each) for at, each in sorted(parts.items()) if each)
    require_money(changes, request, {*parts})
    if not wagers or not changes.stakes.keys() <= set(range(1, len(before.banks) + 1)) or () in changes.stakes.values():
        raise Refusal("bad-request", "A round keeps at least one wager, and the banks that it had. Void it instead.")
    banks = tuple(
        replace(bank, parts=_with_amounts([part.patron for part in bank.parts], changes.stakes[n], f"bank {n}"))
        if n in changes.stakes
        else bank
        for n, bank in enumerate(before.banks, 1)
    )
    return ruled(request, wagers, banks, changes, changes.unpaid_after(before), charts)


def ruled(
    request: Request,
    wagers: tuple[Wager, ...],
    banks: tuple[Bank, ...],
    changes: Changes,
    unpaid: Mapping[Party, str | None],
    charts: Charts,
) -> Figures:
    """A request with this money on the table, and with the hands, the dice and the floor's rulings of `changes`."""
    _require_no_stray_word(request, changes.hands, charts)
    old = {seat.seat: seat for seat in request.seats}
    seats = tuple(
        _seat(old.get(n) or Seat(n, UNREAD, {}), wagers, changes, unpaid) for n in dict.fromkeys(w.seat for w in wagers)
    )
    banker_hand = changes.hands.get(request.banker_seat, request.banker_hand) or None
    stakes = tuple(amount_of(bank.parts) for bank in banks)
    changed = replace(request, dice=changes.dice or request.dice, banker_hand=banker_hand, banks=stakes, seats=seats)
    changed = replace(changed, free_banks=tuple(payer.bank for payer in unpaid if payer.bank))
    after = figures(changed.to_json(), wagers, banks, charts)
    due = fees_due(changed)
    forgone = (Forgone(payer, reason, due[payer]) for payer, reason in unpaid.items() if payer in due)
    return replace(after, forgone=tuple(forgone))


def _require_no_stray_word(request: Request, hands: Mapping[int, str], charts: Charts) -> None:
    """A misspelt result is read as cards or tiles, so its refusal also says what else a hand can be."""
    game = request.game
    for seat, typed in hands.items():
        if not re.search("[a-zA-Z]{3}", typed) or typed.strip().lower() == UNREAD:
            continue
        is_banker = seat == request.banker_seat
        try:
            if is_banker or not dealers_reading(game, typed):
                game.read(typed, with_chart(request.options, charts), is_banker)
        except Refusal as refusal:
            if is_banker:
                why = f"The banker's hand in seat {seat} is its {game.piece}s, and never a result. {refusal.detail}"
            else:
                why = f"Seat {seat}'s hand is win, push or lose, or its {game.piece}s. {refusal.detail}"
            raise Refusal(refusal.code, why, field=f"hand-{seat}") from None


def require_money(changes: Changes, request: Request, spots: set[tuple[int, int]]) -> None:
    """Every change is to a seat, a spot or a bank that has money in the round."""
    ruled = {seat for seat, call in changes.rulings.items() if call}
    if strays := (changes.hands.keys() - {request.banker_seat} | ruled) - {seat for seat, _ in spots}:
        raise Refusal("bad-request", f"Seat {min(strays)} has no wager in this round.")
    with_money = {wager_at(*spot) for spot in spots} | {bank_number(n) for n in range(1, len(request.banks) + 1)}
    for party in [*(wager_at(*spot) for spot in (*changes.forfeited, *changes.follows)), *changes.waivers]:
        if party not in with_money:
            raise Refusal("bad-request", f"No money is on {party} in this round.")
    if any(
        not follows and (spot == 1 or request.game.max_hands == 1) for (_, spot), follows in changes.follows.items()
    ):
        raise Refusal("bad-request", "Only a backliner can stay out, and only of a split or a double.")


def _seat(seat: Seat, wagers: tuple[Wager, ...], changes: Changes, unpaid: Container[Party]) -> Seat:
    n, amounts = seat.seat, {wager.spot: amount_of(wager.parts) for wager in wagers if wager.seat == seat.seat}
    return Seat(
        n,
        changes.hands.get(n, seat.hand) or UNREAD,
        amounts,
        tuple(spot for spot in amounts if wager_at(n, spot) in unpaid),
        tuple(spot for spot in amounts if not changes.follows.get((n, spot), spot not in seat.not_following)),
        tuple(spot for spot in amounts if changes.forfeited.get((n, spot), spot in seat.forfeited)),
        changes.rulings.get(n, seat.floor),
    )


def fees_paid(request: Request, fees: Collection | None = None) -> tuple[FeePaid, ...]:
    """Who pays how much of the collection. By default, that is the collection that today's rules give."""
    fees = fees or round_fees.collection(request)
    paying_banks = (number for number in range(1, len(request.banks) + 1) if number not in request.free_banks)
    paid = [FeePaid(wager_at(seat, spot), fee) for (seat, spot), fee in fees.spots.items()]
    paid += [FeePaid(bank_number(number), fees.each_bank) for number in paying_banks]
    return tuple(each for each in paid if each.fee)


def with_fees_kept(misdeal: Figures, kept: Mapping[str, int]) -> Figures:
    """A misdeal's entry does not say who paid its collection. `kept` does, by the id of each payer's fee."""
    payers = [wager_at(wager.seat, wager.spot) for wager in misdeal.wagers]
    payers += map(bank_number, range(1, len(misdeal.banks) + 1))
    return replace(
        misdeal, paid=tuple(FeePaid(payer, kept[payer.fee.id]) for payer in payers if kept.get(payer.fee.id))
    )


def figures(given: dict[str, Any], wagers: tuple[Wager, ...], banks: tuple[Bank, ...], charts: Charts) -> Figures:
    """Rule on a request. Its hands are kept as they were set, so that it can be ruled again with no chart."""
    request = read_request(given)
    shown = show_down(request, with_chart(request.options, charts))
    seats = tuple(replace(s, hand=shown.hands[s.seat].text) if s.seat in shown.hands else s for s in request.seats)
    request = replace(request, banker_hand=shown.banker.text if shown.banker else None, seats=seats)
    fees = round_fees.collection(request)
    return Figures(
        kind="banked",
        wagers=wagers,
        banks=banks,
        collection=fees.total,
        request=request.to_json(),
        ruling=ruling.rule(request),
        rates=fees.rates,
        paid=fees_paid(request),
    )
