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

    @property
    def used_up(self) -> bool:
        return bool(self._stakes) and self._current == len(self._stakes)

    def left(self) -> int | None:
        """The action that the banks are still sure to cover, whichever way it goes."""
        return sum(self._stakes) - sum(self._used) if self._stakes else None

    def settle(self, due: int) -> int:
        """Move `due` to a player, or from one if it is negative, as far as the banks reach. Returns what moved."""
        if not self._stakes:
            self.nets[0] -= due
            return due
        way = -1 if due > 0 else 1
        owing = abs(due)
        while owing and not self.used_up:
            i, stake = self._current, self._stakes[self._current]
            moved = min(owing, stake - (way * self.nets[i] if self._offsetting else self._used[i]))
            owing -= moved
            self.nets[i] += way * moved
            self._used[i] = abs(self.nets[i]) if self._offsetting else self._used[i] + moved
            if self._used[i] == stake:
                self._current += 1
        return due + way * owing
