"""A seeded dealer and players at a banked table. They know no game and no bet by name."""

from dealerassist.common.money import down_to_chip
from dealerassist.demo.settler import Settler
from dealerassist.rules.banked.bets import BETS
from dealerassist.table import commands as c
from dealerassist.table.banked import house_turn, rotation
from dealerassist.table.banked.commands import CoBank, Collect, PlaceBonus, SameAgain, SetHouseWager
from dealerassist.table.banked.prompt import prompt
from dealerassist.table.buy_ins.commands import RecordBuyIn
from dealerassist.table.wagers import Part, Parts

_BUY_INS = (10_000, 20_000, 30_000, 50_000)


class Player(Settler):
    def settle_a_round(self) -> None:
        """Misdeals on the way do not count."""
        seated = set(self.table.seats.values())
        self._come_and_go()
        if self.table.rules.house_bank:
            self._sell_chips(seated)
        while (step := prompt(self.table, self._context()).step) != "close":
            if step == "action":
                least, most = self._spread()
                self._do(Collect(self._money(None, least, most, pooled=0)[0].amount, at_least=True))
                return
            steps = {"stake": self._stake, "wagers": self._bet, "dice": self._dice, "settle": self._settle}
            steps.get(step, self._offer)()
        self._do(c.Close())

    def _sell_chips(self, were_seated: set[int]) -> None:
        """To whoever has just sat down, and now and then to one who has run out."""
        for seat, patron in self.table.seats.items():
            if patron not in were_seated or self._chance(0.04):
                self._try(RecordBuyIn(self._luck.choice(_BUY_INS), seat))

    def _offer(self) -> None:
        if self._chance(0.02):
            self._try(c.AllDecline())
            self._try(c.NewGame())
        resumes = self.table.rules.options["all_decline"] == "resume"
        if resumes and self._chance(0.6) and self._try(c.Repeat(all_declined=True)):
            return
        if rotation.staying(self.table, self._context()) and self._chance(0.6) and self._try(c.Repeat()):
            return
        for offer in rotation.offers(self.table, self._context()):
            if offer.patron and self._chance(0.6) and self._try(c.Accept(offer.seat, offer.patron)):
                return
        self._come_and_go()

    def _money(self, owner: int | None, least: int, most: int, pooled: float) -> Parts:
        chip = self.table.rules.limits.chip
        unit = max(chip, 500 // chip * chip)

        def amount() -> int:
            return max(unit, self._luck.randint(least, most) // unit * unit)

        if not self._chance(pooled):
            return (Part(owner, amount()),)
        partners = dict.fromkeys([owner or self._stranger(), self._stranger(), self._stranger()])
        return tuple(Part(patron, amount()) for patron in partners)

    def _spread(self) -> tuple[int, int]:
        limits = self.table.rules.limits
        return limits.min, limits.max or 20 * max(limits.min, limits.chip)

    def _stake(self) -> None:
        banker = self.table.round.banker
        _, most = self._spread()
        assert banker
        if self.table.round.house:
            self._cover_every_wager()
            return
        stake = self._money(banker.patron, most // 2, most * 5, pooled=0.15)
        if not self._try(c.Stake(1, stake)):  # a partner has a wager, so the banker stakes alone
            self._do(c.Stake(1, stake[:1]))
        if self._chance(0.25):
            self._try(c.Stake(2, self._money(self._stranger(), most // 2, most * 2, pooled=0.2)))

    def _take_the_bank_from_the_house(self) -> bool:
        """Now and then, where a house table offers it."""
        in_turn = [] if self.table.round.opened else house_turn.offers(self.table, self._context())
        if not any(self._chance(0.06) and self._try(c.Accept(seat)) for seat in in_turn):
            return False
        if self._chance(0.35):
            self._do(CoBank())
        elif self._chance(0.3):
            self._try(SetHouseWager(self.table.rules.limits.min))
        return True

    def _cover_every_wager(self) -> None:
        """With a little to spare. If more wagers then come than that covers, the prompt asks for it again."""
        _, most = self._spread()
        chip = self.table.rules.limits.chip
        needed = down_to_chip(house_turn.least_stake(self.table) + chip - 1, chip)
        spare = self._money(None, most, most * 4, pooled=0)[0].amount
        self._do(c.Stake(1, (Part(None, needed + spare),)))

    def _bet(self) -> None:
        if self._take_the_bank_from_the_house():
            return
        if self.table.game.has_coup and self._chance(0.3) and self._try(SameAgain()):
            return
        least, most = self._spread()
        if self._chance(0.6):
            self._try(c.Repeat())
        for seat, patron in self.table.play.seats.items():
            if self._chance(0.15 if self.table.round.wager(seat, 1) else 0.92):
                self._try(c.Bet(seat, 1, self._money(patron, least, most * 3 // 4, pooled=0.06), self._side()))
            if self._chance(0.04):
                backliner = self._stranger() if self._chance(0.5) else None
                self._try(c.Bet(seat, 2, self._money(backliner, least, most // 2, pooled=0.2), self._side()))
            elif self._chance(0.4):
                self._try(c.Bet(seat, 2, ()))
        self._place_bonus_bets()
        self._try(c.CloseBets())

    def _side(self) -> str | None:
        sides = [*self.table.game.sides]
        return self._luck.choice(sides) if sides else None

    def _place_bonus_bets(self) -> None:
        """Most of those that `repeat` has brought back stay as they are."""
        chip = self.table.rules.limits.chip
        bets = [each.bet for each in self.table.rules.offered if not BETS[each.bet].is_placed_after_the_deal]
        for wager in self.table.round.wagers:
            for bet in bets:
                if not wager.amount_on(bet) and self._chance(0.45 / len(bets)):
                    amount = max(chip, down_to_chip(self._luck.choice((100, 500, 500, 1000)), chip))
                    self._try(PlaceBonus(wager.seat, wager.spot, bet, amount))
                elif wager.amount_on(bet) and self._chance(0.15):
                    self._do(PlaceBonus(wager.seat, wager.spot, bet, 0))

    def _dice(self) -> None:
        self._do(c.Dice(sum(self._luck.randint(1, 6) for _ in range(3))))
