"""Shuffling, and playing every hand of a banked round, before the dealer enters any of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import NOTHING, Hands, PayTable
from dealerassist.rules.banked.games.base import BankedHand, Draft, Game, Turn
from dealerassist.rules.banked.showdown import written_reading
from dealerassist.rules.settings import Options
from dealerassist.table.banked import hands as entered_hands
from dealerassist.table.banked.guards import require_banker
from dealerassist.table.banked.state import BankedTable


@dataclass(frozen=True)
class Deal:
    """What is on the felt, and how a dealer who makes no mistake reads it."""

    game: Game[Any]
    options: Options
    banker: BankedHand  # or the coup
    bankers_pieces: str  # as they were dealt, which may be not yet set
    hands: dict[int, BankedHand]  # by seat; none where there is a coup

    @property
    def pushes_every_wager(self) -> bool:
        return self.game.pushes_every_wager(self.banker, self.options)

    def result(self, seat: int) -> str:
        return written_reading(self.game.compare(self.hands[seat], self.banker, self.options))

    def line(self, pay_table: PayTable, seat: int) -> str:
        """What a seat makes on a bonus bet."""
        made = BETS[pay_table.bet].made(Hands(self.game, self.options, self.hands.get(seat), self.banker))
        return pay_table.best_paid(made.sure) or next(iter(made.sure), NOTHING)

    def coup_reading(self, offered: tuple[PayTable, ...]) -> str:
        """The first reading that settles every side and every bet as the cards do."""

        def settles(coup: BankedHand) -> list[object]:
            sides = [self.game.on_side(side, coup, self.options).outcome for side in self.game.sides]
            return [*sides, *(BETS[each.bet].made(Hands(self.game, self.options, None, coup)) for each in offered)]

        truth = settles(self.banker)
        return next(word for word in self.game.coup_readings if settles(self.game.read(word, self.options)) == truth)


def deal(table: BankedTable, options: Options, luck: Random) -> Deal:
    """Whatever has been entered already is kept. `options` has the room's house-way chart, if the table uses one."""
    game, bankers_seat = table.game, require_banker(table).seat
    stock = _Stock(table, luck)
    turn = replace(entered_hands.turn(table, bankers_seat), banker_may_stop=False)
    pieces = stock.play(bankers_seat, turn)
    banker = game.read(pieces, options, is_banker=True)
    players_turn = replace(turn, is_banker=False, banker=banker)
    seats = [] if game.has_coup else filter(table.round.in_play, game.around_from(bankers_seat)[1:])
    hands = {seat: game.read(stock.play(seat, players_turn), options) for seat in seats}
    return Deal(game, table.rules.options, banker, pieces, hands)


class _Stock:
    def __init__(self, table: BankedTable, luck: Random) -> None:
        self._table = table
        self._luck = luck
        self._pieces = [*(Counter(table.game.supply(table.rules.options)) - entered_hands.seen(table)).elements()]
        luck.shuffle(self._pieces)

    def play(self, seat: int, turn: Turn[Any]) -> str:
        """One seat's hand. Its player keeps to the rules, but follows no strategy."""
        game, round = self._table.game, self._table.round
        if seat in round.hands:
            return round.hands[seat]
        taps = [round.up_card] if turn.is_banker and round.up_card else []
        has_no_say = round.is_houses_hand(seat) or entered_hands.must_be_set_the_house_way(self._table, seat)
        turn = replace(turn, house_way=game.picker != "rank" and (has_no_say or self._luck.random() < 0.9))
        return play_out(game, turn, self._pieces, self._luck, taps)


def play_out(game: Game[Any], turn: Turn[Any], stock: list[str], luck: Random, begun: Sequence[str] = ()) -> str:
    """A whole hand, whose pieces are taken off the end of `stock`."""
    taps = [*begun]
    while True:
        draft = game.draft(taps, turn)
        if choice := _choice(game, draft, luck):
            taps.append(choice)
        elif draft.hand and (draft.finished or luck.random() < 0.7):
            return draft.hand
        else:
            taps.append(stock.pop())


def _choice(game: Game[Any], draft: Draft, luck: Random) -> str | None:
    """A split, a double or the like, if the player takes one."""
    if not draft.choices:
        return None
    if game.has_surrender:  # nearly every hand then has a choice, and most should be played plainly
        return luck.choice(draft.choices).mark if luck.random() < 0.3 else None
    return draft.choices[0].mark if luck.random() < 0.7 else None
