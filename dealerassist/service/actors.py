"""Who is acting: the staff member behind a login, and their rights."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from dealerassist.room.roles import IN_WORDS, RIGHTS, Right, Role
from dealerassist.rules.refusal import Refusal
from dealerassist.store.models import Login, Staff, core
from dealerassist.store.prepared import Among
from dealerassist.table.station import Dealer

LOGINS, STAFF = core(Login), core(Staff)


@dataclass(frozen=True, slots=True)
class Actor:
    digest: bytes  # of the login's token
    login: int
    tablet: int | None
    id: int
    badge: str
    name: str
    role: Role

    @property
    def dealer(self) -> Dealer:
        return Dealer(self.id, self.tablet)

    def may(self, right: Right) -> bool:
        return right in RIGHTS[self.role]

    def need(self, right: Right) -> None:
        if not self.may(right):
            raise Refusal("forbidden", f"The {self.role} role may not {IN_WORDS[right]}.")


_ACTORS = Among(
    lambda digests: (
        select(*LOGINS.c["digest", "id", "tablet_id"], *STAFF.c["id", "badge", "name", "role"])
        .join_from(LOGINS, STAFF, STAFF.c.id == LOGINS.c.staff_id)
        .where(STAFF.c.active, LOGINS.c.expires > bindparam("now"), LOGINS.c.digest.in_(digests))
    )
)


def find_actors(conn: Connection, digests: Sequence[bytes], now: str) -> list[Actor]:
    found = {row[0]: Actor(*row) for row in _ACTORS.all(conn, digests, now=now)}
    if not found.keys() >= set(digests):
        raise Refusal("sign-in-needed", "Sign in to go on. A login ends when it expires or the next dealer signs in.")
    return [found[digest] for digest in digests]


def find_actor(conn: Connection, digest: bytes, now: str) -> Actor:
    return find_actors(conn, [digest], now)[0]
