"""A seeded dealer and players at a banked table."""

from collections import Counter
from dataclasses import replace
from typing import Any

from dealerassist.demo.seated import Seated
from dealerassist.rules.banked.games.base import Turn
from dealerassist.rules.banked.showdown import NATURAL, written_reading
from dealerassist.rules.settings import Options, with_chart
from dealerassist.table import commands as c
from dealerassist.table.banked import hands as entered_hands
from dealerassist.table.banked import rotation, round_request
from dealerassist.table.banked.commands import Collect
from dealerassist.table.banked.prompt import prompt
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.closing import MISDEALS
from dealerassist.table.wagers import Part, Parts


class Player(Seated[BankedTable]):
    def settle_a_round(self) -> None:
        """Misdeals on the way do not count."""
        self._come_and_go()
        while (step := prompt(self.table, self._context()).step) != "close":
            if step == "action":
                least, most = self._spread()
                self._do(Collect(self._money(None, least, most, pooled=0)[0].amount, at_least=True))
                return
            steps = {"stake": self._stake, "wagers": self._bet, "dice": self._dice, "settle": self._settle}
            steps.get(step, self._offer)()
        self._do(c.Close())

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
        stake = self._money(banker.patron, most // 2, most * 5, pooled=0.15)
        if not self._try(c.Stake(1, stake)):  # a partner has a wager, so the banker stakes alone
            self._do(c.Stake(1, stake[:1]))
        if self._chance(0.25):
            self._try(c.Stake(2, self._money(self._stranger(), most // 2, most * 2, pooled=0.2)))

    def _bet(self) -> None:
        least, most = self._spread()
        if self._chance(0.6):
            self._try(c.Repeat())
        for seat, patron in self.table.play.seats.items():
            if self._chance(0.15 if self.table.round.wager(seat, 1) else 0.92):
                self._try(c.Bet(seat, 1, self._money(patron, least, most * 3 // 4, pooled=0.06)))
            if self._chance(0.04):
                backliner = self._stranger() if self._chance(0.5) else None
                self._try(c.Bet(seat, 2, self._money(backliner, least, most // 2, pooled=0.2)))
            elif self._chance(0.4):
                self._try(c.Bet(seat, 2, ()))
        self._try(c.CloseBets())

    def _dice(self) -> None:
        self._do(c.Dice(sum(self._luck.randint(1, 6) for _ in range(3))))

    def _settle(self) -> None:
        if self._chance(0.015) and self._try(c.Misdeal(self._luck.choice([*MISDEALS]))):
            return
        table = self.table
        banker = self.table.round.banker
        assert banker
        game = table.game
        options = table.rules.options
        stock = [*(Counter(game.supply(options)) - entered_hands.seen(table)).elements()]
        self._luck.shuffle(stock)
        seats = [seat for seat in game.around_from(banker.seat) if table.round.in_play(seat)]
        turn = replace(entered_hands.turn(table, banker.seat), banker_may_stop=False)
        dealt = {banker.seat: self._deal(stock, banker.seat, turn)}
        banks = game.read(dealt[banker.seat], self._options(), is_banker=True)
        dealt |= {seat: self._deal(stock, seat, replace(turn, is_banker=False, banker=banks)) for seat in seats[1:]}
        hands = {seat: game.read(dealt[seat], self._options()) for seat in seats[1:]}
        picking = self._chance(0.6)
        if picking and banker.seat not in table.round.hands:
            by_house = banks.house_set and self._chance(0.3) and self._try(c.HouseWay(banker.seat, dealt[banker.seat]))
            picking = by_house or self._try(c.EnterHand(banker.seat, banks.text))
        while seat := self._waiting_for():
            if seat in table.round.ruled:
                self._do(c.Read(seat, round_request.RULED))
                continue
            if self._chance(0.02) and self._try(c.Read(seat, "push")):  # a mis-tap
                self._do(c.Undo())
            if hands[seat].raised and self._chance(0.4):
                self._try(c.Follow(seat, 2, follows=False))
            if not (picking and self._try(c.Read(seat, hands[seat].text))):
                reading = written_reading(game.compare(hands[seat], banks, options))
                if not self._try(c.Read(seat, reading)):  # the banker stopped early, so every seat has a natural
                    self._do(c.Read(seat, NATURAL))

    def _options(self) -> Options:
        return with_chart(self.table.rules.options, self._context().charts)

    def _deal(self, stock: list[str], seat: int, turn: Turn[Any]) -> str:
        if seat in self.table.round.hands:
            return self.table.round.hands[seat]
        game = self.table.game
        taps = list[str]()
        turn = replace(turn, house_way=game.picker != "rank" and self._chance(0.9))
        while True:
            draft = game.draft(taps, turn)
            if draft.choices and self._chance(0.7):
                taps.append(draft.choices[0][1])
            elif draft.hand and (draft.finished or self._chance(0.7)):
                return draft.hand
            else:
                taps.append(stock.pop())

    def _waiting_for(self) -> int | None:
        reckoning = self.table.reckoning
        return reckoning.waiting_for if reckoning else None
