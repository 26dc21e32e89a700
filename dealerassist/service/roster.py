"""Who is on the staff, and where their secrets came from. It only reads, so it imports none of the rules of play."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select

from dealerassist.room.roles import SECRET_NAMES, Role, SecretKind, has_password, has_pin
from dealerassist.room.staff_record import StaffRecord
from dealerassist.store.models import Credential, Staff, core

_STAFF = core(Staff)
_CREDENTIALS = core(Credential)

# own: its owner chose it. one-time: someone else set it, and it is good only for choosing their own.
# inherited: someone else set it, in a room from before staff could choose, and it works until it is changed.
Origin = Literal["own", "one-time", "inherited"]


def everyone(conn: Connection) -> list[StaffRecord]:
    return [StaffRecord(**row._asdict()) for row in conn.execute(select(_STAFF).order_by(_STAFF.c.id))]


@dataclass(frozen=True, slots=True)
class Origins:
    """Where a person's secrets came from. None for one that they do not have."""

    pin: Origin | None
    password: Origin | None

    def of(self, secret: SecretKind) -> Origin | None:
        return self.pin if secret == "pin" else self.password

    @property
    def can_sign_in(self) -> bool:
        """Whether they have a secret that is more than a one-time code."""
        return any(origin in ("own", "inherited") for origin in (self.pin, self.password))

    def lacking(self, role: Role) -> list[SecretKind]:
        """What this role signs in with, and they do not have."""
        used: dict[SecretKind, bool] = {"pin": has_pin(role), "password": has_password(role)}
        return [secret for secret in used if used[secret] and not self.of(secret)]

    def in_words(self) -> str:
        """Those that someone else set; empty if there are none."""
        notes = {"one-time": "one-time", "inherited": "still in use"}
        origins = ((name, self.of(secret)) for secret, name in SECRET_NAMES.items())
        return ", ".join(f"{name} ({notes[origin]})" for name, origin in origins if origin and origin != "own")


def origins(conn: Connection, staff: int | None = None) -> dict[int, Origins]:
    """By staff id: everyone's, or one person's."""
    rows = conn.execute(select(_CREDENTIALS).filter_by(**({"staff_id": staff} if staff else {})))
    return {row.staff_id: Origins(row.pin and row.pin_origin, row.password and row.password_origin) for row in rows}
