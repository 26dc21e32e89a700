"""A seeded dealer, from the deal until a banked round is ready to close."""

from dealerassist.common.money import down_to_chip
from dealerassist.demo import dealing
from dealerassist.demo.dealing import Deal
from dealerassist.demo.seated import Seated
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import NOTHING
from dealerassist.rules.banked.showdown import NATURAL
from dealerassist.rules.settings import with_chart
from dealerassist.table import commands as c
from dealerassist.table.banked import bonus, bonus_readings, round_request
from dealerassist.table.banked.commands import EnterCoup, PlaceBonus, ReadBonus, ReadPush, ShowUpCard
from dealerassist.table.banked.guards import require_banker
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.closing import MISDEALS
from dealerassist.table.wagers import amount_of


class Settler(Seated[BankedTable]):
    """Enters some rounds by their cards or tiles, and others by reading them."""

    def _settle(self) -> None:
        if self._chance(0.015) and self._try(c.Misdeal(self._luck.choice([*MISDEALS]))):
            return
        deal = dealing.deal(self.table, with_chart(self.table.rules.options, self._context().charts), self._luck)
        picking = self._chance(0.6)
        if deal.game.has_coup:
            self._give_the_coup(deal, picking)
            return
        self._offer_late_bets(deal)
        picking = picking and self._enter_the_bankers_hand(deal)
        if deal.pushes_every_wager and not self.table.round.pushes:
            self._try(ReadPush())
        self._read_seats(deal, picking)
        self._read_bonus_bets(deal)
        self._read_seats(deal, picking)  # any that the bank reaches only now

    def _give_the_coup(self, deal: Deal, picking: bool) -> None:
        coup = deal.banker.text if picking else deal.coup_reading(self.table.rules.offered)
        if self._chance(0.02):  # a mis-tap
            self._do(EnterCoup(self._luck.choice([word for word in deal.game.coup_readings if word != coup])))
        self._do(EnterCoup(coup))

    def _offer_late_bets(self, deal: Deal) -> None:
        """Those that are placed after the deal, against the banker's up card."""
        limits, up_card = self.table.rules.limits, deal.banker.pieces[0]
        for bet in (BETS[each.bet] for each in self.table.rules.offered):
            if not (bet.is_placed_after_the_deal and bonus.allows_up_card(bet.id, up_card)):
                continue
            self._try(ShowUpCard(up_card))
            for wager in self.table.round.wagers:
                usual = bet.usual_amount(limits.in_play(amount_of(wager.parts))) or limits.chip
                if self._chance(0.5):
                    self._try(PlaceBonus(wager.seat, wager.spot, bet.id, down_to_chip(usual, limits.chip)))

    def _enter_the_bankers_hand(self, deal: Deal) -> bool:
        seat = require_banker(self.table).seat
        if seat in self.table.round.hands:
            return True
        by_house = deal.banker.house_set and self._chance(0.3) and self._try(c.HouseWay(seat, deal.bankers_pieces))
        return by_house or self._try(c.EnterHand(seat, deal.banker.text))

    def _read_seats(self, deal: Deal, picking: bool) -> None:
        while seat := self._waiting_for():
            if seat in self.table.round.ruled:
                self._do(c.Read(seat, round_request.RULED))
                continue
            if self._chance(0.02) and self._try(c.Read(seat, "push")):  # a mis-tap
                self._do(c.Undo())
            hand = deal.hands[seat]
            if hand.raised and self._chance(0.4):
                self._try(c.Follow(seat, 2, follows=False))
            if not (picking and self._try(c.Read(seat, hand.text))) and not self._try(c.Read(seat, deal.result(seat))):
                self._do(c.Read(seat, NATURAL))  # the banker stopped early, so every seat has a natural

    def _read_bonus_bets(self, deal: Deal) -> None:
        """A bet that makes nothing needs no tap, and nor does one that the cards or another seat have settled."""
        for pay_table in bonus_readings.in_play(self.table):
            for seat in deal.hands:
                if bonus_readings.matters_at(self.table, pay_table, seat):
                    line = deal.line(pay_table, seat)
                    if line != (self.table.round.reading(seat, pay_table.bet) or NOTHING):
                        self._try(ReadBonus(seat, pay_table.bet, line))

    def _waiting_for(self) -> int | None:
        reckoning = self.table.reckoning
        return reckoning.waiting_for if reckoning else None
