"""Entering cards from the whole deck, at one tap each."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import JOKER, RANKS, SUITS
from dealerassist.rules.poker import pan
from dealerassist.rules.poker.pieces import JOKER_UP
from dealerassist.screen.banked.picker import Key
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, words
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import Button, Panel, link
from dealerassist.table.any_table import decide
from dealerassist.table.commands import Command
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import up_cards
from dealerassist.table.poker.apply import with_event
from dealerassist.table.poker.chinese import Chinese
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure

_TAKEN = say("A grey card is entered already. If that was a mistake, put it right where it is.")


def _keys(game: Procedure, used: list[str], button: Callable[[str], Button | None]) -> list[Key]:
    """By rank and then suit, which the page lays out in columns."""
    left = game.deck - Counter(card[:2] for card in used)
    cards = [rank + suit for rank in (RANKS[-1], *RANKS[:-1]) for suit in SUITS if rank + suit in game.deck]
    if JOKER in game.deck:
        cards.append(JOKER)
    if game.joker_up:
        cards.append(JOKER_UP)
    return [Key(card, card, button(card) if left[card[:2]] else None) for card in cards]


@dataclass
class _Picking:
    """Several cards, which are sent when the last is tapped."""

    view: PokerView
    game: Procedure
    elsewhere: list[str]  # the cards that cannot be these
    least: int
    most: int
    command: Callable[[list[str]], Command]
    onward: Focus

    def __post_init__(self) -> None:
        self.picked: list[str] = []
        with suppress(Refusal):  # the address no longer makes sense
            self.picked = self.game.read(self.view.focus.pieces or "", "")[: self.most]

    def _send(self, cards: list[str], label: str) -> Button | None:
        return self.view.offer(self.command(cards), label, focus=self.onward)

    def _key(self, card: str) -> Button | None:
        cards = [*self.picked, card]
        send = self._send(cards, tr("the cards")) if len(cards) == self.most else None
        return send or (link(card, self.view.focus.but(pieces=" ".join(cards))) if len(cards) <= self.most else None)

    def panel(self, title: str, line: str, shown: str, done: str, *actions: Button | None) -> Panel:
        view = self.view
        picked = self.picked
        enough = len(picked) >= self.least and (picked or not self.least)
        main = self._send(picked, done) if enough else None
        back = link(tr("Take one back"), view.focus.but(pieces=" ".join(picked[:-1]))) if picked else None
        keys = _keys(self.game, self.elsewhere + picked, self._key)
        full = len(picked) == self.most
        shows = {
            "picked": shown,
            "keys": keys,
            "actions": [back, *actions],
            "fault": view.why_not(self.command(picked)) if enough and picked and not main else "",
            "grey": tr("No more cards fit. To change one, tap “Take one back”.") if full else _why_grey(keys),
        }
        return Panel("deck", title, shows, main=main, seat=view.focus.seat, line=line, keeps_main=False, wide=True)


def _why_grey(keys: list[Key]) -> str:
    return "" if all(key.button for key in keys) else words(_TAKEN)


def _elsewhere(game: Procedure, seat: int) -> list[str]:
    return game.seen(but_seat=seat)


def _in_order(game: Procedure, seat: int) -> bool:
    """Only the order of the hand can say which card is this seat's wild one."""
    return isinstance(game, Dealt) and bool(game.game.wild_card) and not up_cards.own_wild(game.game, game.hand, seat)


def hand_focus(game: Procedure, seat: int) -> Focus:
    """The cards that are face up are there already."""
    return Focus("hand", seat, pieces=None if _in_order(game, seat) else " ".join(game.hand.up_cards(seat)))


def board_focus(game: Procedure) -> Focus:
    return Focus("board", pieces=game.hand.board)


def next_to_show(game: Procedure, after: int | None = None) -> Focus:
    """Where every hand has to be entered, each leads on to the next."""
    banker = game.hand.button if isinstance(game, Dealt) else None
    waiting = [seat for seat in game.hand.live if seat not in (*game.hand.shown, after, banker)]
    if waiting and not isinstance(game, Pot):
        return Focus("hand", waiting[0])
    return Focus("board") if banker and not isinstance(game, Pot) and not game.hand.board else Focus()


def hand(view: PokerView, game: Dealt, seat: int) -> Panel:
    variant = game.game
    up = game.hand.up_cards(seat)
    least = game.own_cards
    earned = up_cards.extras_earned(variant, up)
    most = least + up_cards.most_extras(variant, up, list(game.deck))
    picking = _Picking(
        view,
        game,
        _elsewhere(game, seat),
        least,
        most,
        lambda cards: c.Show(seat, " ".join(cards)),
        next_to_show(game, seat),
    )
    left = least + earned - len(picking.picked)
    if left > 0 and _in_order(game, seat):
        line = tr("Seat {seat}: tap {left} more, in the order dealt", seat=seat, left=left)
    elif left > 0:
        line = tr("Seat {seat}: tap {left} more", seat=seat, left=left)
    elif most > least:
        line = tr("Seat {seat}: tap any extra cards, then Done", seat=seat)
    else:
        line = tr("Seat {seat}: check these cards", seat=seat)
    return picking.panel(
        view.player_title(seat), line, " ".join(picking.picked), tr("Done"), view.offer(c.Fold(seat), tr("Folds"))
    )


def set_hand(view: PokerView, game: Chinese, seat: int) -> Panel:
    unset = bool(view.focus.house)

    def written(cards: list[str]) -> str:
        return " / ".join(" ".join(row) for row in ([cards] if unset else [cards[:3], cards[3:8], cards[8:]]) if row)

    picking = _Picking(
        view, game, _elsewhere(game, seat), 13, 13, lambda cards: c.Show(seat, written(cards)), next_to_show(game, seat)
    )
    count = len(picking.picked)
    if unset:
        line = tr("Seat {seat}: {left} more, in any order", seat=seat, left=13 - count)
    elif count < 3:
        # Translators: the front, the middle and the back are the rows of a Chinese Poker hand.
        line = tr("Seat {seat}: the front", seat=seat)
    elif count < 8:
        line = tr("Seat {seat}: the middle", seat=seat)
    else:
        line = tr("Seat {seat}: the back", seat=seat)
    automatic = link(tr("Automatic win"), view.focus.but(house=None if unset else 1), current=unset)
    return picking.panel(view.seat_title(seat), line, written(picking.picked), tr("Done"), automatic)


def meld(view: PokerView, game: Pan, seat: int) -> Panel:
    melds = game.melds(seat)
    at = min((view.focus.part or len(melds) + 1) - 1, len(melds))
    others = [card for each in (*melds[:at], *melds[at + 1 :]) for card in each.split()]

    def command(cards: list[str]) -> Command:
        return c.Show(seat, " / ".join(filter(None, (*melds[:at], " ".join(cards), *melds[at + 1 :]))))

    picking = _Picking(view, game, _elsewhere(game, seat) + others, 3, pan.OUT - len(others), command, Focus())
    remove = view.offer(command([]), tr("Remove this meld"))
    return picking.panel(
        view.seat_title(seat),
        tr("Seat {seat}: tap the meld's cards", seat=seat),
        " ".join(picking.picked),
        tr("Meld"),
        remove,
    )


def board(view: PokerView, game: Dealt) -> Panel:
    picking = _Picking(
        view, game, game.seen_in_hands(), 0, game.board_cards, lambda cards: c.Board(" ".join(cards)), Focus()
    )
    if game.game.put_and_take:
        line = tr("Tap the put cards, then the take cards")
    else:
        line = tr("Tap the board") if game.game.board else tr("Tap the card that all share")
    return picking.panel(tr("The board"), line, " ".join(picking.picked), tr("Done"))


def up_card(view: PokerView, game: Pot, seat: int) -> Panel:
    """One card, which leads on to the next seat of the deal."""
    own = game.hand.up_cards(seat)
    wrong = view.focus.card if view.focus.card in own else ""
    by_rank = game.street.does("match") and own and not wrong

    refused: list[str] = []  # why each card that is still in the deck cannot be this one

    def button(card: str) -> Button | None:
        to = up_cards.holder(game.hand, card) if by_rank else seat
        if not to:
            refused.append(tr("A grey card of a rank that nobody holds goes to nobody. Turn the next."))
            return None
        command = c.CardUp(to, card, wrong or "")
        onward = Focus() if wrong else _after(view, command)
        offered = view.offer(command, tr("the card"), focus=onward, about=tr("for seat {seat}", seat=to))
        if not offered and (why := view.why_not(command)):
            refused.append(why)
        return offered

    keys = _keys(game, _elsewhere(game, seat) + [card for card in own if card != wrong], button)
    if any(key.button for key in keys):
        way_on = _why_grey(keys) if len(refused) < sum(not key.button for key in keys) else ""
    else:
        way_on = tr("To change one of its cards, tap “Not” for it. Or tap “Back”.") if own else tr("Tap “Back”.")
    changes = [link(tr("Not {card}", card=card), view.focus.but(card=card), current=card == wrong) for card in own[-5:]]
    folds = (
        None
        if by_rank
        else view.offer(c.Fold(seat), tr("Seat {seat} folds", seat=seat), focus=_after(view, c.Fold(seat)))
    )
    shows = {
        "picked": "" if by_rank else " ".join(own),
        "keys": keys,
        "actions": [folds, *changes],
        "fault": refused[0] if refused else "",
        "grey": way_on,
    }
    title = tr("The match") if by_rank else view.seat_title(seat)
    if by_rank:
        line = tr("Tap the card that matches a player")
    elif wrong:
        line = tr("Seat {seat}: tap the card in place of {card}", seat=seat, card=wrong)
    else:
        line = tr("Seat {seat}: tap the card that is up", seat=seat)
    return Panel("deck", title, shows, seat=seat, line=line, keeps_main=False, wide=True)


def _after(view: PokerView, command: c.CardUp | c.Fold) -> Focus:
    """Back to the table when there is betting to come, or a penalty to be paid."""
    table = view.table
    try:
        for event in decide(table, command, view.context):
            table = with_event(table, event)
    except Refusal:
        return Focus()
    game = Pot(table)
    following = up_cards.next_up(game.game, game.hand)
    if (
        game.due
        or not game.hand.live[1:]
        or (game.street.repeats and (following != command.seat or game.street.does("match")))
    ):
        return Focus()
    return Focus("up", following) if following else Focus()
