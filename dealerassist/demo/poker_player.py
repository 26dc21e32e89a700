"""A seeded dealer and players at a poker table."""

from dealerassist.demo.seated import Seated
from dealerassist.rules.cards import JOKER, RANK, SUITS
from dealerassist.rules.poker.pan import LINE
from dealerassist.rules.poker.pieces import JOKER_UP
from dealerassist.table import commands as shared_commands
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import live_ruling
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import WIN, PokerTable


class PokerPlayer(Seated[PokerTable]):
    def settle_a_round(self) -> None:
        """Plays on until a hand closes with a ruling. Misdeals and one-tap hands on the way do not count."""
        if self.table.opened and not self._try(shared_commands.Close()):
            self._do(shared_commands.Misdeal("exposed"))
        self._come_and_go()
        for seat in self.table.play.away:
            self._do(c.SitOut(seat, False))
        if self._chance(0.05):
            self._try(c.SitOut(self._luck.choice(self.table.play.ready), True))
        games = self.table.rules.pot_games
        for game in self._luck.sample(games, len(games)):
            if self._try(c.ChooseGame(game)):
                break
        if self._chance(0.02):
            self._do(shared_commands.Misdeal("exposed"))
        while self._chance(0.2):
            if self.table.rules.no_flop_collection is not None and self._chance(0.5):
                self._try(c.NoFlop())
            self._try(shared_commands.Close())
        self._play(live_ruling.procedure(live_ruling.opened(self.table)))
        self._do(c.Award())
        self._do(shared_commands.Close())

    def _play(self, game: Procedure) -> None:
        stock = [*game.deck.elements()]
        self._luck.shuffle(stock)
        if isinstance(game, Pan):
            self._pan(game.hand.live)
        elif isinstance(game, Pot):
            self._pot(game, stock)
        elif isinstance(game, Dealt):
            for seat in game.hand.live[:-1]:
                self._do(c.Show(seat, _take(stock, game.game.cards)))
            self._do(c.Board(_take(stock, game.game.board)))
        else:
            for seat in game.hand.live:
                cards = sorted(_take(stock, 13).split(), key=lambda card: RANK[card[0]])
                self._do(c.Show(seat, " / ".join(map(" ".join, (cards[:3], cards[3:8], cards[8:])))))

    def _pot(self, game: Pot, stock: list[str]) -> None:
        variant = game.game
        everyone = game.hand.live
        board = _take(stock, variant.board)
        room = len(stock) // (variant.cards + variant.extra_cards)
        staying = self._luck.sample(everyone, min(len(everyone), room, self._luck.choice((1, 2, 2, 3, 4))))
        held = {seat: _take(stock, variant.cards).split() for seat in everyone if seat in staying}
        if variant.does("match"):
            ranks = self._luck.sample(variant.ranks, len(held))
            held = {
                s: [ranks[n] + suit for suit in SUITS[: self._luck.randint(1, 3) if n else 4]]
                for n, s in enumerate(held)
            }
        if self._chance(0.1):
            self._try(c.Kill(staying[0]))
        if variant.keeps_up_cards and (variant.follow or self._chance(0.5)):
            self._streets(game, held)
        bet = game.rules.limits.min
        most = bet * self._luck.randint(3, 12)
        for seat in everyone if not variant.losers_match else ():
            short = bet * self._luck.randint(1, most // bet)
            if seat in staying or self._chance(0.4) or (seat in everyone[:2] and not staying[1:]):
                self._do(c.PutIn(seat, short if seat not in staying[:2] else most))
                if seat not in staying:
                    self._try(c.Fold(seat))
        left = [seat for seat in held if seat not in self.table.hand.folded] or self.table.hand.live[:1]
        if len(left) == 1:
            if not variant.losers_match:
                self._try(c.PutIn(left[0], most))
            if game.bill.charges.no_flop_collection is not None and self._chance(0.5):
                self._try(c.NoFlop())
            return self._do(c.Show(left[0], WIN))
        self._try(c.Board(board))
        self._try(c.NothingFollows())
        for seat in left:
            self._do(c.Show(seat, " ".join(held[seat])))
        if self._chance(0.2):
            self._try(c.Checked(left[0], bet))
        return None

    def _streets(self, game: Pot, held: dict[int, list[str]]) -> None:
        """The up cards of those who stay."""
        dealt = 0
        for number, street in enumerate(game.game.streets):
            if number:
                self._do(c.NextStreet())
            dealt += street.count("down", "up", "either") - street.count("discard")
            for seat in (seat for seat in held if street.shows and seat not in self.table.hand.folded):
                at = dealt - 1 if street.does("up", "either") else len(self.table.hand.up_cards(seat))
                if held[seat][at] == JOKER and game.joker_up:
                    held[seat][at] = JOKER_UP
                self._try(c.CardUp(seat, held[seat][at]))
                for payer, _, cents in Pot(self.table).due:
                    self._do(c.PayPenalty(payer, cents or 8 * game.rules.limits.chip))

    def _pan(self, seats: list[int]) -> None:
        winner, *others = self._luck.sample(seats, len(seats))
        for seat in others[1:]:
            if self._chance(0.3):
                self._do(c.Fold(seat))

        for seat in others:
            self._try(c.Show(seat, self._meld(3)))
        melds: list[str] = []
        for size in (3, 4, 4):
            while not self._try(c.Show(winner, " / ".join([*melds, meld := self._meld(size)]))):
                continue
            melds.append(meld)

    def _meld(self, size: int) -> str:
        suit = self._luck.choice(SUITS)
        start = self._luck.randint(0, len(LINE) - size)
        kinds = (
            [rank + suit for rank in LINE[start : start + size]],
            [LINE[start] + suit] * size,
            [LINE[start] + each for each in SUITS[:size]],
        )
        return " ".join(self._luck.choice(kinds))


def _take(stock: list[str], count: int) -> str:
    return " ".join(stock.pop() for _ in range(count))
