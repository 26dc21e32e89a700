"""A member of staff, as the log knows them."""

from dataclasses import dataclass

from dealerassist.room.roles import Role


@dataclass(frozen=True, slots=True)
class StaffRecord:
    id: int
    badge: str
    name: str
    role: Role
    active: bool = True

    def __str__(self) -> str:
        return f"{self.name}, badge {self.badge}, {self.role}{'' if self.active else ', switched off'}"
