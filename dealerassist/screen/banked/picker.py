"""Picking a hand piece by piece. The game says what each tap leads to, and when the hand is whole."""

from collections import Counter
from dataclasses import dataclass

from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import ANY_SUIT, JOKER, RANKS, SUITS
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.banked import settling


@dataclass(frozen=True, slots=True)
class Key:
    piece: str  # as it is drawn
    name: str  # as the address holds it
    button: Button | None  # none for one that has been seen


def _piece(tap: str) -> str:
    """A tile's tap also says which of two alike it was, so that the one under the finger is the one greyed out."""
    return tap.partition(".")[0]


class _Picking:
    def __init__(self, view: BankedView, seat: int) -> None:
        self.view = view
        self.seat = seat
        self.game = view.table.game
        self.supply = self.game.supply(view.table.rules.options)
        self.turn = settling.turn(view.table, seat, bool(view.focus.house))
        self.seen, self.taps = settling.seen(view.table, seat), list[str]()
        self.draft = self.game.draft([], self.turn)
        for tap in (view.focus.pieces or "").split():  # as far as the address still makes sense
            marks = [mark for _, mark in self.draft.choices]
            after = (
                self.game.draft([*map(_piece, self.taps), _piece(tap)], self.turn) if self._has(tap, marks) else None
            )
            if after is None or after.finished:
                break
            self.seen.update([] if tap in marks else [_piece(tap)])
            self.taps.append(tap)
            self.draft = after

    def _has(self, tap: str, marks: list[str]) -> bool:
        if tap in marks:
            return True
        try:
            self.game.check_seen(self.seen + Counter([self.game.read_piece(_piece(tap))]), self.turn.options)
        except Refusal:
            return False
        return self.game.read_piece(_piece(tap)) == _piece(tap)

    def keys(self) -> list[Key]:
        if self.game.picker == "set":
            earlier = self.seen - Counter(map(_piece, self.taps))
            every = [(piece, copy, f"{piece}.{copy}") for piece, count in self.supply.items() for copy in range(count)]
            return [
                Key(p, tap, None if n < earlier[p] or tap in self.taps else self.button(tap)) for p, n, tap in every
            ]
        ranks = [rank for rank in (RANKS[-1], *RANKS[:-1]) if rank + SUITS[0] in self.supply]
        joker = [Key(JOKER, JOKER, self.button(JOKER))] if JOKER in self.supply else []
        return [*(Key(rank + ANY_SUIT, rank, self._rank(rank)) for rank in ranks), *joker]

    def _rank(self, rank: str) -> Button | None:
        if self.game.picker == "rank":
            return self.button(rank + ANY_SUIT)
        left = any(self._has(rank + suit, []) for suit in SUITS)
        return link(rank, self.view.focus.but(rank=rank), current=rank == self.view.focus.rank) if left else None

    def suits(self) -> list[Key]:
        rank = self.view.focus.rank
        if self.game.picker != "rank and suit":
            return []
        known = rank if rank in tuple(RANKS) else None
        return [Key(f"{known or ' '}{suit}", suit, self.button(known + suit) if known else None) for suit in SUITS]

    def button(self, tap: str, label: str = "") -> Button | None:
        if not self._has(tap, [mark for _, mark in self.draft.choices]):
            return None
        taps = [*self.taps, tap]
        after = self.game.draft([*map(_piece, taps)], self.turn)
        if after.finished and after.hand:
            return self.enter(after.hand, "the hand")
        return link(label or tap, self.view.focus.but(pieces=" ".join(taps), rank=None))

    def enter(self, text: str, label: str) -> Button | None:
        view = self.view
        seat = self.seat
        round = self.view.table.round
        hand = self.game.read(text, view.options, self.turn.is_banker)
        about = f"for seat {seat}"
        if self.turn.house_way:
            draws = not self.game.advise(hand)[1]
            onward = view.focus.but(pieces=text, house=None) if draws else Focus()
            return view.offer(c.HouseWay(seat, text), label, focus=onward, about=about)
        asks_backline = hand.raised and seat not in round.results and any(w.spot > 1 for w in round.wagers_at(seat))
        then = view.focus.then
        onward = Focus("pick", then) if then and then not in round.hands and not hand.reset_to else Focus()
        settle = None if asks_backline else view.offer(c.Read(seat, text), label, about=about)
        return settle or view.offer(c.EnterHand(seat, text), label, focus=onward, about=about)


def picker(view: BankedView, seat: int) -> Panel:
    picking = _Picking(view, seat)
    focus = view.focus
    table = view.table
    draft = picking.draft
    taps = picking.taps
    house_way = link("House way", focus.but(house=None if focus.house else 1), current=bool(focus.house))
    shows = {
        "picked": draft.shown,
        "keys": picking.keys(),
        "suits": picking.suits(),
        "choices": [picking.button(mark, str(label)) for label, mark in draft.choices],
        "actions": [
            link("Take one back", focus.but(pieces=" ".join(taps[:-1]), rank=None)) if taps else None,
            house_way if settling.offers_house_way(table, seat) else None,
        ],
    }
    title = f"The banker's {table.game.piece}s" if picking.turn.is_banker else f"Seat {seat}'s {table.game.piece}s"
    stand = draft.hand and picking.enter(draft.hand, "Stand")
    hint = str(draft.hint) if draft.hint else ""
    return Panel("picker", title, shows, main=stand or None, seat=seat, line=hint, keeps_main=False)
