"""Sign-in slips: one-time codes for many staff at once, to print and cut apart.

A slip gives someone only what they cannot yet sign in with. It never replaces a secret that they use.
"""

from collections.abc import Collection
from dataclasses import dataclass

from argon2 import PasswordHasher
from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal
from dealerassist.room.events import SecretsReset
from dealerassist.room.roles import SECRET_NAMES, SecretKind
from dealerassist.room.settings import RoomSettings
from dealerassist.room.staff_record import StaffRecord
from dealerassist.service import roster
from dealerassist.service.auth import attempts
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.credentials import Columns, Secrets
from dealerassist.service.auth.secrets import CREDENTIALS
from dealerassist.service.roster import Origins
from dealerassist.service.transaction import Service
from dealerassist.store.projections import room_settings

MAX_SLIPS = 500

# The usual hash is slow on purpose, and a full sheet would take over a minute. This one is 48 times less work. To make
# up for that, a slip's PIN has two digits more than other one-time PINs, so there are 100 times as many to try.
_HASHER = PasswordHasher(time_cost=1, memory_cost=4096, parallelism=1)
_PIN_DIGITS = 8


@dataclass(frozen=True, slots=True)
class Slip:
    person: StaffRecord
    codes: Secrets
    has_own_pin: bool

    @property
    def how_to_use(self) -> str:
        if self.codes.pin and self.codes.password:
            return "Sign in with your badge number and this password, or this PIN on a tablet. Then choose your own."
        if self.codes.pin:
            return "On a table's tablet, key in your badge number and this PIN. You then choose your own."
        with_pin = ", and give the PIN that you already use" if self.has_own_pin else ""
        return f"Sign in with your badge number and this password. You then choose your own{with_pin}."


@dataclass(frozen=True, slots=True)
class SlipSheet:
    slips: list[Slip]
    left_out: list[StaffRecord]  # who were asked for, and need none

    def __str__(self) -> str:
        made = "1 slip is" if len(self.slips) == 1 else f"{len(self.slips)} slips are"
        said = f"{made} made. The codes are not shown again."
        if self.left_out:
            said += f" Left out, as needing no code: {', '.join(person.name for person in self.left_out)}."
        return said


def codes_for(person: StaffRecord, origins: Origins, again: bool) -> list[SecretKind]:
    """What a slip would give them: what their role lacks and, if it is made `again`, any code that is still unused."""
    if not person.active:
        return []
    lacking = origins.lacking(person.role)
    return [secret for secret in SECRET_NAMES if secret in lacking or (again and origins.of(secret) == "one-time")]


def waiting(conn: Connection, again: bool) -> list[StaffRecord]:
    """Everyone who would get a slip, by name."""
    origins = roster.origins(conn)
    found = [person for person in roster.everyone(conn) if codes_for(person, origins[person.id], again)]
    return sorted(found, key=lambda person: person.name.casefold())


def make(service: Service, actor: Actor | None, ids: Collection[int], again: bool) -> SlipSheet:
    """Making slips `again` voids the codes that these people were given before, and have not used."""
    if actor:
        actor.require_own_login("give out secrets")
    if len(ids) > MAX_SLIPS:
        raise Refusal("too-large", f"One sheet has up to {MAX_SLIPS} slips, and this would have {len(ids):,}.")
    with service.database.snapshot() as conn:
        room, before = room_settings(conn), _accounts(conn, ids)
    slips = [slip for account in before.values() if (slip := _slip(account, room, again))]
    hashed = {slip.person.id: slip.codes.hashed_by(_HASHER, "one-time") for slip in slips}  # before any lock is taken

    with service.transaction(actor, "set-up", whole_room=True) as tx:
        if changed := [now.person.name for id, now in _accounts(tx.conn, ids).items() if now != before[id]]:
            raise Refusal("stale-edit", f"No slip is made: the record of {changed[0]} changed just now. Try again.")
        if not slips:
            unused = "" if again else " To replace codes that are lost, make their slips again."
            raise Refusal("no-change", f"Nobody that you named needs a code.{unused}")
        for slip in slips:
            tx.conn.execute(CREDENTIALS.update().filter_by(staff_id=slip.person.id), hashed[slip.person.id])
            if not before[slip.person.id].origins.can_sign_in:  # so any wrong tries were at the codes that are gone
                attempts.forget(tx, slip.person.id)
            tx.record(SecretsReset(slip.person.id))
    return SlipSheet(slips, [account.person for id, account in before.items() if id not in hashed])


@dataclass(frozen=True, slots=True)
class _Account:
    person: StaffRecord
    origins: Origins
    stored: Columns  # so that a change to any hash shows


def _accounts(conn: Connection, ids: Collection[int]) -> dict[int, _Account]:
    """By staff id, in the order asked for."""
    people = {person.id: person for person in roster.everyone(conn)}
    if unknown := [id for id in ids if id not in people]:
        raise Refusal("not-found", f"There is no staff member {unknown[0]}.")
    origins = roster.origins(conn)
    stored = {row.staff_id: row._asdict() for row in conn.execute(select(CREDENTIALS))}
    return {id: _Account(people[id], origins[id], stored[id]) for id in ids}


def _slip(account: _Account, room: RoomSettings, again: bool) -> Slip | None:
    wanted = codes_for(account.person, account.origins, again)
    if not wanted:
        return None
    made_up = Secrets().for_person(account.person, room, _PIN_DIGITS).given()
    return Slip(account.person, Secrets(**{secret: made_up[secret] for secret in wanted}), account.origins.pin == "own")
