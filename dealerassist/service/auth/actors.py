"""Who is acting: the staff member behind a login, and their rights."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.room.roles import COMMAND_LINE, IN_WORDS, PERSONAL_RIGHTS, RIGHTS, Right, Role
from dealerassist.store.models import Login, Staff, StaffLanguage, core
from dealerassist.store.prepared import PreparedForMany
from dealerassist.table.base import Dealer

LOGINS = core(Login)
STAFF = core(Staff)
STAFF_LANGUAGES = core(StaffLanguage)


@dataclass(frozen=True, slots=True)
class Actor:
    digest: bytes  # of the login's token
    login: int
    tablet: int | None
    id: int
    badge: str
    name: str
    role: Role
    issuer: int | None = None  # of a token, unless they issued it themselves
    language: str | None = None  # the tag of the one that they chose

    @property
    def dealer(self) -> Dealer:
        return Dealer(self.id, self.tablet)

    @property
    def is_borrowed(self) -> bool:
        """Whether this is a token that another staff member issued in their name."""
        return self.issuer not in (None, COMMAND_LINE)

    def may(self, right: Right) -> bool:
        return right in RIGHTS[self.role] and not (right in PERSONAL_RIGHTS and self.is_borrowed)

    def require(self, right: Right) -> None:
        if right not in RIGHTS[self.role]:
            raise Refusal("forbidden", _may_not(self.role, right))
        if right in PERSONAL_RIGHTS:
            self.require_own_login(IN_WORDS[right])

    def require_own_login(self, to: str) -> None:
        if self.is_borrowed:
            raise Refusal("forbidden", f"A token that was issued for someone else may not {to}.")


def _may_not(role: Role, right: Right) -> Message | str:
    """Only the right to deal is asked for on a page that is translated."""
    if right == "deal":
        return say("The {role} role may not act at a table.", role=role)
    return f"The {role} role may not {IN_WORDS[right]}."


_ACTORS = PreparedForMany(
    lambda digests: (
        select(*LOGINS.c["digest", "id", "tablet_id"], *STAFF.c["id", "badge", "name", "role"], LOGINS.c.issuer)
        .add_columns(STAFF_LANGUAGES.c.language)
        .join_from(LOGINS, STAFF, STAFF.c.id == LOGINS.c.staff_id)
        .outerjoin(STAFF_LANGUAGES, STAFF_LANGUAGES.c.staff_id == STAFF.c.id)
        .where(STAFF.c.active, LOGINS.c.expires > bindparam("now"), LOGINS.c.digest.in_(digests))
    )
)


def find_actors(conn: Connection, digests: Sequence[bytes], now: str) -> list[Actor]:
    """The actor of each login, in order. Refused if any of the logins has ended."""
    found = {}
    for digest, login, tablet, id, badge, name, role, issuer, language in _ACTORS.all(conn, digests, now=now):
        found[digest] = Actor(digest, login, tablet, id, badge, name, role, issuer, language)
    if not found.keys() >= set(digests):
        raise Refusal(
            "sign-in-needed", say("Sign in to go on. A login ends when it expires or the next dealer signs in.")
        )
    return [found[digest] for digest in digests]


def find_actor(conn: Connection, digest: bytes, now: str) -> Actor:
    return find_actors(conn, [digest], now)[0]
