"""The panels from the dice on: results, and picking a hand piece by piece."""

from collections import Counter
from dataclasses import dataclass

from dealerassist.rules.money import shares
from dealerassist.rules.refusal import Refusal
from dealerassist.rules.ruling import Reckoning
from dealerassist.rules.showdown import READINGS, take
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table import settling
from dealerassist.table.prompt import changed_payments, news
from dealerassist.table.state import Parts
from dealerassist.web.screen.felt import style_of
from dealerassist.web.screen.focus import Focus
from dealerassist.web.screen.money import Place
from dealerassist.web.screen.view import DONE, Button, Panel, View, link


@dataclass(frozen=True, slots=True)
class Key:
    piece: str
    copy: int
    button: Button | None  # none for one that has been seen


def dice(view: View) -> Panel:
    banker, game = view.table.round.banker, view.table.game
    assert banker
    totals = [view.offer(c.Dice(n), str(n), f"seat {game.first_seat(banker.seat, n)}") for n in range(3, 19)]
    return Panel("dice", "Dice total", {"totals": totals})


def results(view: View, reckoning: Reckoning, chosen: int | None = None) -> Panel:
    """Above, the seat last settled or the one chosen. Below, the buttons for the next seat or the one chosen."""
    table, round = view.table, view.table.round
    latest = next((event.seat for event in news(table) if isinstance(event, e.SeatRead | e.HouseWayShown)), None)
    shown, seat = chosen or latest, chosen or reckoning.waiting_for
    shows = {
        "changes": () if chosen else changed_payments(table),
        "shown": shown and _shown(view, reckoning, shown),
        "banks": [] if seat else _banks(view, reckoning),
        "asking": seat and not round.is_banker(seat) and seat,
        "readings": [view.offer(c.Read(seat, word), word.upper(), style=word) for word in READINGS] if seat else [],
        "actions": _actions(view, seat, chosen) if seat else [],
    }
    title = view.seat_title(shown) if shown else "Action starts" if not round.results else "Settling"
    return Panel("results", title, shows, main=_main(view, seat, chosen) if seat else None, seat=seat)


def _shown(view: View, reckoning: Reckoning, seat: int) -> dict[str, object]:
    round, rows = view.table.round, [row for row in reckoning.settlements if row.seat == seat]
    assert round.banker
    by_pieces = round.results.get(seat, round.hands.get(seat)) == round.hands.get(seat)
    holders = dict.fromkeys([seat, round.banker.seat] if rows else [seat]) if by_pieces else {}
    return {
        "rows": [
            (Place(row.spot, seat).label, row, style_of(row), _divided(view, round.wager(seat, row.spot), row.shares))
            for row in rows
        ],
        "reason": " ".join(dict.fromkeys(s for row in rows for s in row.reason.replace(". ", ".\n").split("\n"))),
        "hands": [
            ("Banker" if round.is_banker(holder) else f"Seat {holder}", round.hands[holder].split())
            for holder in holders
            if holder in round.hands and seat in round.hands
        ],
    }


def _divided(view: View, parts: Parts, amounts: tuple[int, ...] | None) -> list[tuple[str, int]]:
    return [(view.name(p.patron), cents) for p, cents in zip(parts, amounts or (), strict=False) if any(amounts or ())]


def _banks(view: View, reckoning: Reckoning) -> list[tuple[str, int, list[tuple[str, int]]]]:
    found, chip = [], view.table.rules.limits.chip
    for number, (bank, net) in enumerate(zip(view.table.round.banks, reckoning.bank_nets, strict=False), 1):
        amounts = shares(net, [part.amount for part in bank.parts], chip) if len(bank.parts) > 1 else None
        found.append((f"Bank {number}", net, _divided(view, bank.parts, amounts)))
    return found


def _pick(view: View, seat: int) -> Button:
    """A player's pieces mean nothing without the banker's, so those are picked first."""
    round, pieces = view.table.round, f"{view.table.game.piece}s"
    assert round.banker
    if round.is_banker(seat):
        return link(f"Pick the banker's {pieces}", Focus("pick", seat))
    if round.banker.seat not in round.hands:
        return link(f"Pick {pieces}", Focus("pick", round.banker.seat, then=seat), "the banker's first")
    return link(f"Pick {pieces}", Focus("pick", seat), f"seat {seat}")


def _main(view: View, seat: int, chosen: int | None) -> Button:
    entered = view.table.round.hands.get(seat)
    settle = view.offer(c.Read(seat, entered), f"Settle seat {seat}", "on the hand entered") if entered else None
    return DONE if chosen else settle or _pick(view, seat)


def _actions(view: View, seat: int, chosen: int | None) -> list[Button | None]:
    table = view.table
    helps = table.rules.options["house_way_help"] == "on" and seat not in table.round.results
    house_way = link("House way", Focus("pick", seat, house=1)) if helps else None
    if not chosen:
        return [house_way, _pick(view, seat) if seat in table.round.hands else None]
    money = Place(1) if table.round.is_banker(seat) else Place(1, seat)
    pick = link(f"{table.game.piece.capitalize()}s", _pick(view, seat).focus)
    change = link("Wager" if money.seat else "Stake", money.focus)
    return [house_way, pick, change, link("Seat…", Focus("about", seat))]


def picker(view: View, seat: int) -> Panel:
    table, focus, game = view.table, view.focus, view.table.game
    supply, seen = game.supply(table.rules.options), settling.seen(table, seat)
    every = [(piece, copy) for piece, count in supply.items() for copy in range(count)]
    tapped = _tapped(view, every, seen)
    pieces = [piece for piece, _ in tapped]

    def button(piece: str, copy: int) -> Button | None:
        if copy < seen[piece] or (piece, copy) in tapped:
            return None
        hand = game.draft([*pieces, piece], bool(focus.house)).hand
        if hand is None:
            return link(piece, focus.but(pieces=_written([*tapped, (piece, copy)])))
        return _enter(view, seat, hand, piece)

    helps = table.rules.options["house_way_help"] == "on" and seat not in table.round.results
    shows = {
        "hint": game.draft(pieces, bool(focus.house)).hint,
        "picked": pieces,
        "keys": [Key(piece, copy, button(piece, copy)) for piece, copy in every],
        "actions": [
            link("Take one back", focus.but(pieces=_written(tapped[:-1]))) if tapped else None,
            link("House way", focus.but(house=None if focus.house else 1), current=bool(focus.house))
            if helps
            else None,
        ],
    }
    title = f"The banker's {game.piece}s" if table.round.is_banker(seat) else f"Seat {seat}'s {game.piece}s"
    return Panel("picker", title, shows, main=link("Cancel", Focus()), seat=seat)


def _written(tapped: list[tuple[str, int]]) -> str:
    return " ".join(f"{piece}.{copy}" for piece, copy in tapped)


def _tapped(view: View, every: list[tuple[str, int]], seen: Counter[str]) -> list[tuple[str, int]]:
    """The pieces in the address, if they are still there to be had."""
    keys = {_written([key]): key for key in every}
    tapped = [keys[word] for word in (view.focus.pieces or "").split() if word in keys]
    try:
        take(view.table.game, view.table.rules.options, seen.copy(), (piece for piece, _ in tapped))
    except Refusal:
        return []
    return tapped


def _enter(view: View, seat: int, hand: str, label: str) -> Button | None:
    then, round = view.focus.then, view.table.round
    onward = Focus("pick", then) if then and then not in round.hands else Focus()
    if view.focus.house:
        return view.offer(c.HouseWay(seat, hand), label)
    return view.offer(c.Read(seat, hand), label) or view.offer(c.EnterHand(seat, hand), label, focus=onward)
