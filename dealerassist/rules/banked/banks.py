"""Settling against limited banks, one behind another."""

from collections.abc import Sequence


class Banks:
    """The banks as action runs through them. No stakes at all means the house, which has no limit."""

    def __init__(self, stakes: Sequence[int], offsetting: bool) -> None:
        self._stakes = stakes
        self._offsetting = offsetting
        self._used = [0] * len(stakes)
        self._current = 0
        self.nets = [0] * max(len(stakes), 1)

    def copy(self) -> "Banks":
        other = Banks(self._stakes, self._offsetting)
        other._used, other._current, other.nets = self._used.copy(), self._current, self.nets.copy()
        return other

    @property
    def used_up(self) -> bool:
        return bool(self._stakes) and self._current == len(self._stakes)

    @property
    def in_action(self) -> int:
        """The place in line, from 0, of the bank that the next wager meets."""
        return self._current

    def left(self) -> int | None:
        """The action that the banks are still sure to cover, whichever way it goes."""
        return sum(self._stakes) - sum(self._used) if self._stakes else None

    def sure_to_cover(self, most_before: int, due: int) -> bool:
        """Whether the bank now in action will cover all of `due`, once up to `most_before` has gone either way."""
        if not self._stakes:
            return True
        if self.used_up:
            return False
        room = self._stakes[self._current] - self._used[self._current] - most_before
        return room > 0 and room >= abs(due)

    def settle(self, due: int) -> int:
        """Move `due` to a player, or from one if it is negative, as far as the banks reach. Returns what moved."""
        if not self._stakes:
            self.nets[0] -= due
            return due
        sign = -1 if due > 0 else 1  # of the change in a bank's net
        owing = abs(due)
        while owing and not self.used_up:
            bank = self._current
            stake = self._stakes[bank]
            # Where wins and losses offset, a bank can go until it has lost its stake, or won as much.
            used = sign * self.nets[bank] if self._offsetting else self._used[bank]
            moved = min(owing, stake - used)
            owing -= moved
            self.nets[bank] += sign * moved
            self._used[bank] = abs(self.nets[bank]) if self._offsetting else used + moved
            if self._used[bank] == stake:
                self._current += 1
        return due + sign * owing
