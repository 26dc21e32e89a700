"""Making PINs and passwords, and staff choosing their own."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from argon2 import PasswordHasher
from sqlalchemy import select

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.room.events import SecretChosen
from dealerassist.room.lock_outs import Source
from dealerassist.room.roles import SECRET_NAMES, SecretKind, has_password, has_pin
from dealerassist.room.settings import RoomSettings
from dealerassist.room.staff_record import StaffRecord
from dealerassist.room.weak_secrets import password_weakness, pin_weakness
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import LOGINS, STAFF, Actor
from dealerassist.service.auth.secrets import (
    CREDENTIALS,
    Proof,
    check_secret,
    new_code,
    new_pin,
    source_of,
    wrong_secret,
)
from dealerassist.service.roster import Origin, Origins, origins
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store.projections import room_settings

MIN_PASSWORD = 12
MAX_PASSWORD = 200
Columns = dict[str, str | None]  # of a row of `CREDENTIALS`


@dataclass(frozen=True, slots=True)
class Secrets:
    pin: str | None = None
    password: str | None = None

    def given(self) -> dict[SecretKind, str]:
        both: dict[SecretKind, str | None] = {"pin": self.pin, "password": self.password}
        return {secret: typed for secret, typed in both.items() if typed is not None}

    def check(self, person: StaffRecord, room: RoomSettings) -> None:
        if self.pin is not None and not re.fullmatch(r"[0-9]{4,8}", self.pin):
            raise Refusal("bad-request", say("A PIN is 4 to 8 digits."))
        if self.password is not None and not MIN_PASSWORD <= len(self.password) <= MAX_PASSWORD:
            raise Refusal(
                "bad-request", say("A password is {least} to {most} characters.", least=MIN_PASSWORD, most=MAX_PASSWORD)
            )
        for secret, typed in self.given().items():
            if not room.sample and (why := _weakness(secret, typed, person, room)):
                if secret == "pin":
                    raise Refusal("weak-secret", say("That PIN is too easy to guess: {why}.", why=why))
                raise Refusal("weak-secret", say("That password is too easy to guess: {why}.", why=why))

    def for_person(self, person: StaffRecord, room: RoomSettings, pin_digits: int = 6) -> "Secrets":
        """Those that their role signs in with: as typed, or else made up."""

        def made_up(secret: SecretKind, make: Callable[[], str]) -> str:
            while _weakness(secret, candidate := make(), person, room):
                pass
            return candidate

        self.check(person, room)
        return Secrets(
            (self.pin or made_up("pin", lambda: new_pin(pin_digits))) if has_pin(person.role) else None,
            (self.password or made_up("password", lambda: new_code(4))) if has_password(person.role) else None,
        )

    def hashed(self, service: Service, origin: Origin) -> Columns:
        """Slow, so it comes before the transaction."""
        return self.hashed_by(service.hasher, origin)

    def hashed_by(self, hasher: PasswordHasher, origin: Origin) -> Columns:
        columns: Columns = {}
        for secret, typed in self.given().items():
            columns |= {secret: hasher.hash(typed), f"{secret}_origin": origin}
        return columns


NO_SECRETS: Columns = {"pin": None, "password": None, "pin_origin": "one-time", "password_origin": "one-time"}


def _weakness(secret: SecretKind, typed: str, person: StaffRecord, room: RoomSettings) -> Message | None:
    if secret == "pin":
        return pin_weakness(typed, person.badge)
    return password_weakness(typed, (person.name, person.badge, room.name))


@dataclass(frozen=True, slots=True)
class Choice:
    """New secrets, checked and hashed, from someone who has proved the one that they replace."""

    proof: Proof
    secrets: tuple[SecretKind, ...]
    columns: Columns


def prepare(service: Service, proof: Proof, typed: str, new: Secrets) -> Choice:
    """`typed` is the secret that was proved. A one-time PIN comes with a one-time password, and may go with it."""
    with service.database.read() as conn:
        person = StaffRecord(**conn.execute(select(STAFF).filter_by(id=proof.staff)).mappings().one())
        new.check(person, room_settings(conn))
    given = new.given()
    name = SECRET_NAMES[proof.secret]
    if proof.secret not in given:
        raise Refusal("bad-request", f"A new {name} is needed too.")
    if given[proof.secret] == typed:
        if proof.secret == "pin":
            raise Refusal("weak-secret", say("The new PIN must differ from the old one."))
        raise Refusal("weak-secret", say("The new password must differ from the old one."))
    if proof.secret == "pin" and new.password is not None:
        raise Refusal("bad-request", "A password is changed by giving the current password, and not a PIN.")
    return Choice(proof, tuple(given), new.hashed(service, "own"))


def adopt(tx: Transaction, choice: Choice, keep: int | None = None) -> None:
    """Sessions that the old secret opened end, but for the login `keep` and any on the transaction's own tablet."""
    staff = choice.proof.staff
    if not choice.proof.still_holds(tx.conn):
        raise wrong_secret(choice.proof.secret)
    both_one_time = origins(tx.conn, staff)[staff] == Origins("one-time", "one-time")
    if len(choice.secrets) > 1 and not both_one_time:
        raise Refusal("bad-request", "A PIN is changed by giving the current PIN, unless it came with this password.")
    if both_one_time and choice.secrets == ("password",):  # or whoever handed both over could still choose the PIN
        raise Refusal("bad-request", say("Choose a new PIN with the new password, since someone else set that too."))
    tx.conn.execute(CREDENTIALS.update().filter_by(staff_id=staff).values(choice.columns))
    for secret in choice.secrets:
        tx.record(SecretChosen(staff, secret))
    others = (LOGINS.c.staff_id == staff) & LOGINS.c.how.in_(choice.secrets) & LOGINS.c.id.is_distinct_from(keep)
    if tx.device:
        others &= LOGINS.c.tablet_id.is_distinct_from(tx.device)
    logins.end_and_vacate(tx, others, "secret-changed")


def change_own(service: Service, actor: Actor, secret: SecretKind, current: str, new: str) -> None:
    actor.require_own_login("change their secrets")
    proof = check_secret(service, actor.badge, current, secret, source_of(actor))
    choice = prepare(service, proof, current, Secrets(**{secret: new}))
    with service.transaction(actor, "signed-in", whole_room=True) as tx:
        adopt(tx, choice, keep=actor.login)


def change_pin_on_tablet(service: Service, tablet: int, badge: str, current: str, new: str) -> None:
    """With no sign-in, so that a supervisor can do it on a dealer's tablet and leave the table as it is."""
    proof = check_secret(service, badge, current, "pin", Source(tablet=tablet))
    choice = prepare(service, proof, current, Secrets(pin=new))
    with service.transaction(None, "signed-in", whole_room=True) as tx:
        tx.by = proof.staff
        tx.device = tablet
        adopt(tx, choice)
