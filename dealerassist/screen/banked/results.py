"""The panels from the dice on: what to pay, and the buttons for the dealer's own reading."""

from dealerassist.common.money import shares
from dealerassist.rules.banked.answer import all_reasons
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.rules.banked.showdown import NATURAL, OUTCOMES
from dealerassist.screen.banked.felt import style_of
from dealerassist.screen.banked.money import Place
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import DONE, BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import round_request, settling
from dealerassist.table.prompt import changed_payments, last_events
from dealerassist.table.wagers import Parts


def dice(view: BankedView) -> Panel:
    banker = view.table.round.banker
    game = view.table.game
    assert banker
    totals = [view.offer(c.Dice(n), str(n), f"seat {game.first_seat(banker.seat, n)}") for n in range(3, 19)]
    return Panel("dice", "Dice total", {"totals": totals})


def results(view: BankedView, reckoning: Reckoning, chosen: int | None = None) -> Panel:
    """Above, the seat last settled or the one chosen. Below, the buttons for the next seat or the one chosen."""
    table = view.table
    round = view.table.round
    about_a_hand = (e.SeatRead, e.HouseWayShown, e.HandEntered)
    latest = next((event.seat for event in last_events(table) if isinstance(event, about_a_hand)), None)
    shown = chosen or latest
    seat = chosen or reckoning.waiting_for
    readable = seat and (seat == reckoning.waiting_for or seat in round.results)
    shows = {
        "changes": () if chosen else changed_payments(table),
        "shown": shown and _shown(view, reckoning, shown),
        "banks": [] if seat else _banks(view, reckoning),
        "reading": _Reading(view, seat) if seat and readable and _has_a_choice(view, seat) else None,
        "actions": _actions(view, seat, chosen) if seat else [],
    }
    title = view.seat_title(shown) if shown else "Action starts" if not round.results else "Settling"
    return Panel("results", title, shows, main=_main(view, seat, chosen) if seat else None, seat=seat)


def _has_a_choice(view: BankedView, seat: int) -> bool:
    """After the floor's ruling, only whether the hand was split or doubled is left to say."""
    ruled = view.table.round.ruled.get(seat)
    return ruled is None or (ruled.outcome is not None and view.table.game.max_hands > 1)


class _Reading:
    """A seat's result as the dealer taps it: one tap, or one for each hand of a split."""

    def __init__(self, view: BankedView, seat: int) -> None:
        self._view = view
        self._seat = seat
        focus = view.focus
        self._hands = min(focus.hands or 1, view.table.game.max_hands)
        self._done = (focus.pieces or "").split()[: self._hands - 1]
        self._doubled = bool(focus.double) and view.table.game.max_hands > 1

    @property
    def question(self) -> str:
        which = f", hand {len(self._done) + 1} of {self._hands}" if self._hands > 1 else ""
        start = "Correct seat" if self._seat in self._view.table.round.results else "Seat"
        return f"{start} {self._seat}{which}{', doubled' if self._doubled else ''}"

    @property
    def outcomes(self) -> list[Button | None]:
        ruled = self._view.table.round.ruled.get(self._seat)
        return [self._button(word) if ruled is None or ruled.outcome == word else None for word in OUTCOMES]

    def _button(self, word: str) -> Button | None:
        words = [*self._done, f"+{word}" if self._doubled else word]
        if len(words) < self._hands:
            return link(word.upper(), self._view.focus.but(pieces=" ".join(words), double=None), style=word)
        command = c.Read(self._seat, " | ".join(words))
        return self._view.offer(command, word.upper(), style=word, about=f"for seat {self._seat}")

    @property
    def others(self) -> list[Button | None]:
        game = self._view.table.game
        focus = self._view.focus
        hands = self._hands
        natural = self._button(NATURAL) if game.has_naturals and hands == 1 and not self._doubled else None
        if game.max_hands == 1:
            return [natural] if game.has_naturals else []
        double = link("Double", focus.but(double=None if self._doubled else 1), current=self._doubled)
        split = link("Split again" if hands > 1 else "Split", focus.but(hands=hands + 1))
        return [natural, double, split if hands < game.max_hands else None]

    @property
    def following(self) -> list[Button | None]:
        """Asked before the seat is paid, and only when there is something to follow."""
        table = self._view.table
        seat = self._seat
        known = table.round.results.get(seat) or table.round.hands.get(seat, "")
        if not (self._hands > 1 or self._doubled or "|" in known or "+" in known):
            return []
        return [
            self._view.offer(
                c.Follow(seat, wager.spot, out),
                f"Back {wager.spot - 1} {'stays out' if out else 'follows'}",
                focus=self._view.focus,
                current=not out,
            )
            for wager in table.round.wagers_at(seat)
            if wager.spot > 1
            for out in [(seat, wager.spot) in table.round.not_following]
        ]


def _shown(view: BankedView, reckoning: Reckoning, seat: int) -> dict[str, object]:
    table = view.table
    round = view.table.round
    assert round.banker
    rows = [row for row in reckoning.settlements if row.seat == seat]
    by_pieces = seat in round.hands and round.results.get(seat, round.hands[seat]) == round.hands[seat]
    holders = dict.fromkeys([seat, round.banker.seat] if rows else [seat]) if by_pieces else {}
    hands = {
        s: table.game.read(round.hands[s], table.rules.options, round.is_banker(s)) for s in holders if s in round.hands
    }
    return {
        "rows": [(row, style_of(row), _divided(view, round.wager(seat, row.spot), row.shares)) for row in rows],
        "split": any(row.hand > 1 for row in rows),
        "reason": all_reasons(rows),
        "hands": [("Banker" if round.is_banker(s) else f"Seat {s}", h.reset_to or h.text) for s, h in hands.items()],
    }


def _divided(view: BankedView, parts: Parts, amounts: tuple[int, ...] | None) -> list[tuple[str, int]]:
    return [(view.name(p.patron), cents) for p, cents in zip(parts, amounts or (), strict=False) if any(amounts or ())]


def _banks(view: BankedView, reckoning: Reckoning) -> list[tuple[str, int, list[tuple[str, int]]]]:
    found = []
    chip = view.table.rules.limits.chip
    for number, (bank, net) in enumerate(zip(view.table.round.banks, reckoning.bank_nets, strict=False), 1):
        amounts = shares(net, [part.amount for part in bank.parts], chip) if len(bank.parts) > 1 else None
        found.append((f"Bank {number}", net, _divided(view, bank.parts, amounts)))
    return found


def _pick(view: BankedView, seat: int) -> Button:
    """A player's pieces settle nothing without the banker's, so those are picked first."""
    round = view.table.round
    pieces = f"{view.table.game.piece}s"
    assert round.banker
    if round.banker.seat not in round.hands:
        return link(f"Pick {pieces}", Focus("pick", round.banker.seat, then=seat), "the banker's first")
    return link(f"Pick {pieces}", Focus("pick", seat), f"seat {seat}")


def _main(view: BankedView, seat: int, chosen: int | None) -> Button | None:
    if ruled := view.offer(c.Read(seat, round_request.RULED), f"Settle seat {seat}", "as the floor ruled"):
        return None if view.focus.double or view.focus.hands else ruled  # which would leave the raise out
    entered = view.table.round.hands.get(seat)
    settle = view.offer(c.Read(seat, entered), f"Settle seat {seat}", "on the hand entered") if entered else None
    return DONE if chosen else settle or _pick(view, seat)


def _actions(view: BankedView, seat: int, chosen: int | None) -> list[Button | None]:
    table = view.table
    round = view.table.round
    actions = [link("House way", Focus("pick", seat, house=1))] if settling.offers_house_way(table, seat) else []
    own = link(f"Seat {seat}'s {table.game.piece}s", Focus("pick", seat))
    if not chosen:
        # Players draw before the banker does, so their cards can be followed as they come.
        return [*actions, own] if seat in round.hands or table.game.picker == "rank" else [*actions, None]
    pieces = link(f"{table.game.piece.capitalize()}s", (_pick(view, seat) if seat in round.results else own).focus)
    if round.is_banker(seat) and table.rules.house_bank:
        return [*actions, pieces]
    money = link("Stake", Place(1).focus) if round.is_banker(seat) else link("Wager", Place(1, seat).focus)
    return [*actions, pieces, money, link("Seat…", Focus("about", seat))]
