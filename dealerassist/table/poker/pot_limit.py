"""Pot limit at the table, by the amounts that the dealer has entered so far."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from dealerassist.common.messages import Message, say
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker.pot_limit import LargestBet, largest_bet, over_the_limit
from dealerassist.table.poker.state import PokerHand


class PotLimit:
    def __init__(self, hand: PokerHand, dead: int, limits: Limits) -> None:
        self._hand = hand
        self._dead = dead
        self._put_in = {seat: hand.staked(seat) for seat in hand.players}
        # A blind or a kill is never over the limit, however little else is in the pot.
        self._limits = replace(limits, min=max([limits.min, *(each.amount for each in hand.forced)]))

    @property
    def terms(self) -> dict[str, Any]:
        """For a request for a ruling."""
        return {"limits": {"chip": self._limits.chip, "min": self._limits.min}, "pot_limit": True}

    def largest(self, seat: int) -> LargestBet:
        return largest_bet(self._put_in, seat, self._dead, self._limits)

    @cached_property
    def seats_over(self) -> list[int]:
        return over_the_limit(self._put_in, self._dead, self._limits)

    def for_seat(self, seat: int) -> Message:
        """As the dealer would call it out."""
        most, has_in = self.largest(seat), self._put_in[seat]
        if has_in > most.in_all:
            return say("Seat {seat} is over the pot limit: {most:dollars} in all", seat=seat, most=most.in_all)
        if has_in > most.to_match:
            return say("Seat {seat} may have {most:dollars} in, at most", seat=seat, most=most.in_all)
        if has_in == most.to_match:
            return say("Seat {seat} may bet up to {bet:dollars}", seat=seat, bet=most.raise_by)
        return say(
            "Seat {seat} may call {call:dollars} and raise up to {more:dollars}",
            seat=seat,
            call=most.to_match - has_in,
            more=most.raise_by,
        )

    def for_the_opener(self, who: Message, seat: int | None) -> Message:
        """The forced bets are the whole pot only until the betting starts."""
        if seat and not self._hand.street and not self._hand.put_in:
            return say("{who_opens}, for {most:dollars} in all at most.", who_opens=who, most=self.largest(seat).in_all)
        return say("{who_opens}; the limit is the pot.", who_opens=who)
