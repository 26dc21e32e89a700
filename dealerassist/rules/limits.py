"""A table's spread and its smallest chip."""

from dataclasses import dataclass

from dealerassist.common.messages import Message, say
from dealerassist.common.money import MAX_CENTS, Amount, dollars, parts, total
from dealerassist.common.refusal import Refusal, about_field


@dataclass(frozen=True, slots=True)
class Limits:
    min: int = 0
    max: int | None = None
    chip: int = 1

    def check(self) -> None:
        if not 0 < self.chip <= MAX_CENTS or max(self.min, self.max or 0) > MAX_CENTS:
            raise Refusal("bad-request", f"A chip is at least a cent, and no limit is over {dollars(MAX_CENTS)}.")
        if self.max is None:
            return
        with about_field("max"):
            self.check_chips(self.max, say("The maximum"))
        if self.min > self.max:
            raise Refusal(
                "bad-request",
                f"The minimum, {dollars(self.min)}, is over the maximum, {dollars(self.max)}.",
                field="min",
            )

    def check_chips(self, amount: Amount, whose: Message | str) -> None:
        for cents in parts(amount):
            if cents <= 0 or cents % self.chip:
                why = say(
                    "{whose}, {amount:dollars}, is not a positive whole number of {chip:dollars} chips.",
                    whose=whose,
                    amount=cents,
                    chip=self.chip,
                )
                raise Refusal("bad-request", why)

    def in_play(self, wager: Amount) -> int:
        """What is over the maximum gets no action."""
        return total(wager) if self.max is None else min(total(wager), self.max)

    def flags(self, wager: Amount) -> tuple[str, ...]:
        """A wager outside the limits still plays. Each partner in a pool owes the minimum."""
        flags = []
        if min(parts(wager)) < self.min:
            flags.append("below-minimum")
        if self.in_play(wager) < total(wager):
            flags.append("above-maximum")
        return tuple(flags)

    @property
    def spread(self) -> Message:
        if self.max is None:
            return say("{amount:dollars}, no limit", amount=self.min)
        return say("{least:dollars} to {most:dollars}", least=self.min, most=self.max)

    def __str__(self) -> str:
        return str(self.spread)
