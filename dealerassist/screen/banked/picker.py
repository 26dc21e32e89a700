"""Picking a hand piece by piece. The game says what each tap leads to, and when the hand is whole."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import ANY_SUIT, JOKER, RANKS, SUITS
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, words
from dealerassist.screen.view import BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.banked import commands as own
from dealerassist.table.banked import hands, settling
from dealerassist.table.banked.state import BankedTable


@dataclass(frozen=True, slots=True)
class Key:
    piece: str  # as it is drawn
    name: str  # as the address holds it
    button: Button | None  # none for one that cannot be next


def _piece(tap: str) -> str:
    """A tile's tap also says which of two alike it was, so that the one under the finger is the one greyed out."""
    return tap.partition(".")[0]


class _Picking:
    def __init__(self, view: BankedView, seat: int) -> None:
        self.view = view
        self.seat = seat
        self.game = view.table.game
        self.supply = self.game.supply(view.table.rules.options)
        house_way = bool(view.focus.house) or hands.must_be_set_the_house_way(view.table, seat)
        self.turn = hands.turn(view.table, seat, house_way)
        self.seen = hands.seen(view.table, seat)
        self.taps: list[str] = []
        self.refusals: list[str] = []  # why keys are out of use, as they are drawn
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
        return [Key(card, name, self._rank(card)) for card, name in _ranks(self.supply)]

    def _rank(self, card: str) -> Button | None:
        if self.game.picker == "rank" or card == JOKER:
            return self.button(card)
        rank = card[0]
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
            return self.enter(after.hand, label or tr("the hand"))
        return link(label or tap, self.view.focus.but(pieces=" ".join(taps), rank=None))

    def enter(self, text: str, label: str) -> Button | None:
        """The button that sends this hand. If the table would refuse it, the reason is kept."""
        command, onward = self._command(text)
        about = tr("for the coup") if self.game.has_coup else tr("for seat {seat}", seat=self.seat)
        button = self.view.offer(command, label, focus=onward, about=about)
        if button is None:
            self.refusals.append(self.view.why_not(command))
        return button

    def _command(self, text: str) -> tuple[c.Command, Focus]:
        """With what is open afterwards."""
        view, seat, table = self.view, self.seat, self.view.table
        round = table.round
        if self.game.has_coup:
            return own.EnterCoup(text), Focus()
        hand = self.game.read(text, view.options, self.turn.is_banker)
        if self.turn.house_way:
            draws = not self.game.advise(hand)[1]
            return c.HouseWay(seat, text), view.focus.but(pieces=text, house=None) if draws else Focus()
        if self.turn.is_banker:
            then = view.focus.then
            onward = Focus("pick", then) if then and then not in round.hands and not hand.reset_to else Focus()
            return c.EnterHand(seat, text, settle=self.game.has_up_card), onward
        if hand.raised and seat not in round.results and any(w.spot > 1 for w in round.wagers_at(seat)):
            return c.EnterHand(seat, text), Focus(seat=seat)  # where the dealer says who follows
        if self.turn.banker or seat in round.results:
            return c.Read(seat, text), Focus()
        return c.EnterHand(seat, text), next_in_play(table, after=seat) if round.up_card else Focus()


def _ranks(supply: Mapping[str, int]) -> list[tuple[str, str]]:
    """Each key's card, and its name."""
    ranks = [(rank + ANY_SUIT, rank) for rank in (RANKS[-1], *RANKS[:-1]) if rank + SUITS[0] in supply]
    return [*ranks, (JOKER, JOKER)] if JOKER in supply else ranks


def next_in_play(table: BankedTable, after: int | None = None, up_card: str | None = None) -> Focus:
    """The hand to pick next, once this seat's hand or this up card is entered.

    Blackjack goes from the up card to each seat, and then the banker. Elsewhere the banker's hand is opened first.
    """
    round, reckoning = table.round, table.reckoning
    assert round.banker and reckoning
    banker = round.banker.seat
    if banker in round.hands:
        return Focus("pick", reckoning.waiting_for)
    if not table.game.has_up_card:
        return Focus("pick", banker, then=reckoning.waiting_for)
    up_card = up_card or round.up_card
    if up_card is None:
        return Focus("up")
    for seat in table.game.around_from(reckoning.first_seat):
        if round.wagers_at(seat) and seat not in (after, *round.hands, *round.results):
            return Focus("pick", seat)
    return Focus("pick", banker, pieces=up_card)


def _why_not(refusals: Sequence[str], keys: Sequence[Key]) -> str:
    if refusals:
        return f"{refusals[0]} " + tr("If an earlier entry is wrong, undo it; or tap Back, and read the seat yourself.")
    if any(key.button is None for key in keys):
        return tr(
            "Crossed out: all of those are on the table. If one was entered wrongly, tap its seat to enter it again."
        )
    return ""


def up_card_picker(view: BankedView) -> Panel:
    table = view.table
    keys, refusals = [], []
    for card, name in _ranks(table.game.supply(table.rules.options)):
        command, onward = own.ShowUpCard(card), next_in_play(table, up_card=card)
        if card == table.round.up_card:
            keys.append(Key(card, name, link(name, onward, current=True)))
            continue
        button = view.offer(command, tr("The up card"), focus=onward)
        keys.append(Key(card, name, button))
        if button is None:
            refusals.append(view.why_not(command))
    shows = {"picked": "", "keys": keys, "suits": [], "choices": [], "actions": []}
    line = tr("Tap the banker's up card")
    return Panel("picker", tr("The up card"), shows, line=line, detail=_why_not(refusals, keys), keeps_main=False)


def _title(table: BankedTable, seat: int, is_banker: bool) -> str:
    if table.game.has_coup:
        return tr("The coup")
    if table.game.piece == "tile":
        return tr("The banker's tiles") if is_banker else tr("Seat {seat}'s tiles", seat=seat)
    return tr("The banker's cards") if is_banker else tr("Seat {seat}'s cards", seat=seat)


def picker(view: BankedView, seat: int) -> Panel:
    picking = _Picking(view, seat)
    focus, table, draft, taps = view.focus, view.table, picking.draft, picking.taps
    house_way = link(tr("House way"), focus.but(house=None if focus.house else 1), current=picking.turn.house_way)
    keys, suits = picking.keys(), picking.suits()
    one_back = focus.but(pieces=" ".join(taps if focus.rank else taps[:-1]), rank=None)
    shows = {
        "picked": draft.shown,
        "keys": keys,
        "suits": suits,
        "choices": [picking.button(mark, words(label)) for label, mark in draft.choices],
        "actions": [None, house_way] if settling.offers_house_way(table, seat) else [],
    }
    last_piece = tr("the last tile") if table.game.piece == "tile" else tr("the last card")
    stand = picking.enter(draft.hand, tr("Stand")) if draft.hand else None
    return Panel(
        "picker",
        _title(table, seat, picking.turn.is_banker),
        shows,
        # Not as the main button: the last hand may stand by itself, and Close the round then takes that place.
        second=stand and replace(stand, style="primary", key=f"stand:{seat}"),
        undo=link(tr("Undo"), one_back, last_piece) if taps or focus.rank else None,
        seat=seat,
        line=words(draft.hint) if draft.hint else "",
        detail=_why_not(picking.refusals, keys + suits if focus.rank else keys),
        keeps_main=False,
    )
