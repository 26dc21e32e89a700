import pytest

from dealerassist.room.lock_outs import MAX_WRONG_TRIES
from dealerassist.service import staff, tablets
from dealerassist.service.auth import logins, sign_in
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.transaction import FAILURES_A_DEVICE, LOGGED_FAILURES_OF_STRANGERS
from tests.support.room import TABLE, Dealer, code, is_live


def test_a_pin_works_only_on_an_enrolled_tablet_and_a_dealer_has_no_password(room):
    assert code(sign_in.with_pin, room.service, "101", "1111", "no such tablet") == "not-enrolled"
    assert code(sign_in.with_password, room.service, "101", "1111", "10.0.0.1") == "wrong-secret"
    assert code(sign_in.with_pin, room.service, "301", "", room.tablet()) == "wrong-secret"


def test_a_code_enrols_once_however_it_is_typed_and_not_after_a_day(room):
    (_, typed), (_, late) = (tablets.add(room.service, None, name) for name in "AB")
    token = tablets.enrol(room.service, f" {typed.upper().replace('-', ' ')} ", "here")
    assert code(sign_in.with_pin, room.service, "101", "1111", late.replace("-", "")) == "not-enrolled"
    assert room.sign_in("101", token).actor.tablet == 1
    assert code(tablets.enrol, room.service, typed, "here") == "wrong-secret"
    room.clock.advance(hours=25)
    assert code(tablets.enrol, room.service, late, "here") == "wrong-secret"


def test_the_next_sign_in_ends_the_last_and_takes_the_round_as_it_stands(room):
    tablet = room.tablet()
    first = room.sign_in("101", tablet)
    before = room.dealer(actor=first.actor).to_the_dice().table
    second = room.sign_in("102", tablet)
    assert (is_live(room, first), room.table().dealer, room.table().play) == (False, second.actor.dealer, before.play)
    assert code(Dealer(room, first.actor, TABLE).send, "close") == "sign-in-needed"


def test_a_tablet_that_was_replaced_by_a_spare_does_not_take_its_table_back(room):
    old, spare = room.tablet(), room.tablet()
    first, second = room.sign_in("101", old), room.sign_in("101", spare)
    room.dealer(actor=first.actor)
    room.dealer(actor=second.actor)
    assert not is_live(room, first)
    room.sign_in("102", old)
    assert room.table().dealer == second.actor.dealer


def test_a_dealer_who_moves_on_leaves_no_login_behind(room):
    one, two = room.tablet(), room.tablet()
    room.dealer(table="2", actor=room.sign_in("102", two).actor)
    left = room.sign_in("101", one)
    room.dealer(table="1", actor=left.actor)
    room.sign_in("101", two)
    assert (is_live(room, left), room.table("1").dealer, room.table("2").dealer.staff) == (False, None, left.actor.id)


def test_lock_out_is_brief_for_one_account_on_one_device_and_ends_no_session(room):
    tablet, other = room.tablet(), room.tablet()
    session = room.sign_in("101", tablet)
    for _ in range(MAX_WRONG_TRIES):
        assert code(sign_in.with_pin, room.service, "101", "0000", tablet) == "wrong-secret"
    assert code(room.sign_in, "101", tablet) == "locked-out"
    assert is_live(room, session)
    assert [entry.data["locked_out"] for entry in room.entries("login.failed")] == [False] * 4 + [True]
    assert is_live(room, room.sign_in("101", other))
    assert is_live(room, room.sign_in("102", tablet))
    room.clock.advance(minutes=5, seconds=1)
    assert is_live(room, room.sign_in("101", tablet))


def test_a_stranger_cannot_grow_the_log_and_an_unknown_name_is_never_in_it(room):
    size = len(room.entries())
    codes = [
        code(sign_in.with_password, room.service, "my secret", "x", "10.0.0.1") for _ in range(FAILURES_A_DEVICE + 1)
    ]
    assert codes == ["wrong-secret"] * 5 + ["locked-out"] * 15 + ["too-many-requests"]
    assert len(room.entries()) == size
    for host in range(40):
        code(sign_in.with_password, room.service, "901", "x", f"10.0.1.{host}")
    grown = [entry.type for entry in room.entries()[size:]]
    assert sorted(grown) == ["alarm.raised", *["login.failed"] * LOGGED_FAILURES_OF_STRANGERS]


def test_a_session_expires(room):
    session = sign_in.with_password(room.service, "301", "sample-compliance", "here")
    room.clock.advance(hours=11, minutes=59)
    assert is_live(room, session)
    room.clock.advance(minutes=2)
    assert not is_live(room, session)


@pytest.mark.parametrize(
    "revoke",
    [
        lambda room, actor: logins.sign_out(room.service, actor),
        lambda room, actor: logins.revoke(room.service, None, actor.login),
        lambda room, actor: tablets.revoke(room.service, None, actor.tablet),
        lambda room, actor: staff.reset(room.service, None, room.record("101"), Secrets()),
        lambda room, actor: staff.change(room.service, None, room.record("101").id, active=False),
        lambda room, actor: staff.change(room.service, None, room.record("101").id, role="compliance"),
    ],
    ids=["sign out", "login", "tablet", "secrets", "switched off", "role"],
)
def test_a_revocation_ends_the_session_and_frees_the_table(room, revoke):
    session = room.sign_in("101", room.tablet())
    room.dealer(actor=session.actor)
    revoke(room, session.actor)
    assert (is_live(room, session), room.table().dealer) == (False, None)


def test_the_room_keeps_an_admin_and_no_badge_is_shared(room):
    assert code(staff.change, room.service, None, room.record("901").id, active=False) == "last-admin"
    assert code(staff.add, room.service, None, "101", "Twin", "dealer", Secrets()) == "already-exists"


def test_no_secret_is_stored_as_it_is_typed(lite_room):
    tablet = lite_room.tablet()
    secrets = staff.add(lite_room.service, None, "555", "Test Supervisor", "supervisor", Secrets("97531864"))
    token = sign_in.with_pin(lite_room.service, "555", secrets.pin, tablet, Secrets("58203917")).token
    stored = b"".join(file.read_bytes() for file in lite_room.database.folder.iterdir())
    assert b"Test Supervisor" in stored
    assert not [
        secret for secret in (tablet, token, secrets.pin, secrets.password, "58203917") if secret.encode() in stored
    ]


def test_people_trying_passwords_cannot_keep_a_dealer_from_signing_in(lite_room):
    while lite_room.service.passwords_waiting.acquire(blocking=False):
        pass
    assert code(sign_in.with_password, lite_room.service, "301", "sample-compliance", "here") == "too-many-requests"
    assert is_live(lite_room, lite_room.sign_in("101", lite_room.tablet()))
