"""Staff choose their own PINs and passwords, and nobody else's choice will sign for them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealerassist.room.settings import RoomSettings
from dealerassist.room.staff_record import StaffRecord
from dealerassist.room.weak_secrets import password_weakness, pin_weakness
from dealerassist.service import staff
from dealerassist.service.auth import credentials, secrets, sign_in, signatures
from dealerassist.service.auth.credentials import Secrets
from dealerassist.web.auth import LOGIN_COOKIE, TABLET_COOKIE
from tests.reports.office import Office
from tests.support.client import Client, app_for
from tests.support.room import code, is_live

API, PIN, PASSWORD = "/api/v1", "582039", "quartz lantern river"


def newcomer(room, chosen=None, role="supervisor"):
    return staff.add(room.service, room.token("901").actor, "555", "Test Newcomer", role, chosen or Secrets())


def test_a_one_time_pin_does_not_outlive_the_password_that_came_with_it(lite_room):
    sent = {"badge": "555", "password": newcomer(lite_room).password, "new_password": PASSWORD}
    client = Client(app_for(lite_room))
    assert "Choose a new PIN" in client.post(f"{API}/sessions", sent).json["detail"]
    assert client.post(f"{API}/sessions", sent | {"new_pin": PIN}).status_code == 201


def set_by_someone_else(room):
    return {name: said for name, said in Office(room).rows("access", "Name", "Secret set by someone else") if said}


@pytest.mark.parametrize("chosen", [Secrets(), Secrets("730518", "typed by an admin")], ids=["generated", "typed"])
def test_a_secret_that_someone_else_set_is_good_only_for_choosing_ones_own(room, chosen):
    first, tablet, client = newcomer(room, chosen), room.tablet(), Client(app_for(room))
    dealer = room.token("101").actor
    by_pin, by_password = (
        {"badge": "555", "pin": first.pin, "tablet": tablet},
        {"badge": "555", "password": first.password},
    )
    assert [client.post(f"{API}/sessions", body).json["code"] for body in (by_pin, by_password)] == [
        "choose-secret"
    ] * 2
    assert code(signatures.check, room.service, dealer, {"badge": "555", "pin": first.pin}, "undo") == "cannot-sign"
    assert set_by_someone_else(room) == {"Test Newcomer": "PIN (one-time), password (one-time)"}
    assert client.post(f"{API}/sessions", by_pin | {"new_pin": first.pin}).json["code"] == "weak-secret"

    assert client.post(f"{API}/sessions", by_pin | {"new_pin": PIN}).status_code == 201
    assert signatures.check(room.service, dealer, {"badge": "555", "pin": PIN}, "undo").supervises
    assert client.post(f"{API}/sessions", by_pin | {"new_pin": "927461"}).json["code"] == "wrong-secret"
    assert set_by_someone_else(room) == {"Test Newcomer": "password (one-time)"}

    # Whoever saw the one-time password cannot use it to replace the PIN that its owner has chosen.
    both = {"new_password": PASSWORD, "new_pin": "927461", "current_pin": PIN}
    assert client.post(f"{API}/sessions", by_password | both).status_code == 400
    assert client.post(f"{API}/sessions", by_password | {"new_password": PASSWORD}).json["code"] == "bad-request"
    chosen = by_password | {"new_password": PASSWORD}
    assert client.post(f"{API}/sessions", chosen | {"current_pin": first.pin}).json["code"] == "wrong-secret"
    assert client.post(f"{API}/sessions", chosen | {"current_pin": PIN}).status_code == 201
    assert set_by_someone_else(room) == {}
    assert [entry.data["secret"] for entry in room.entries("staff.secret_chosen")] == ["pin", "password"]


def test_a_first_sign_in_at_a_desk_chooses_both_secrets_and_goes_on_to_the_page_that_was_wanted(lite_room):
    first, client = newcomer(lite_room), Client(app_for(lite_room))
    sent = {"badge": "555", "password": first.password}
    assert "Choose your own password and PIN" in client.post("/login", data=sent).text
    assert client.http.get_cookie(LOGIN_COOKIE) is None
    sent |= {"new_password": PASSWORD, "new_password_again": PASSWORD, "new_pin": PIN, "new_pin_again": "1"}
    assert "The two new PINs do not match" in client.post("/login", data=sent).text
    assert client.post("/login?next=/floor/search", data=sent | {"new_pin_again": PIN}).location == "/floor/search"
    assert is_live(lite_room, sign_in.with_pin(lite_room.service, "555", PIN, lite_room.tablet()))


def test_a_reset_is_one_time_unless_it_is_ones_own(lite_room):
    service, admin = lite_room.service, lite_room.token("901").actor
    theirs = staff.reset(service, admin, lite_room.record("301"), Secrets())
    assert code(sign_in.with_password, service, "301", theirs.password, "here") == "choose-secret"
    assert "password (one-time)" in Client(app_for(lite_room), lite_room.token("901").token).get("/setup/staff").text
    own = staff.reset(service, admin, lite_room.record("901"), Secrets())
    assert is_live(lite_room, sign_in.with_password(service, "901", own.password, "here"))


@pytest.mark.parametrize(("secret", "old", "new"), [("pin", "3333", PIN), ("password", "sample-supervisor", PASSWORD)])
def test_changing_a_secret_takes_the_current_one_and_ends_the_other_sessions_that_it_opened(room, secret, old, new):
    def sign_in_with(typed):
        if secret == "pin":
            return sign_in.with_pin(room.service, "201", typed, room.tablet())
        return sign_in.with_password(room.service, "201", typed, "here")

    here, elsewhere, token = sign_in_with(old), sign_in_with(old), room.token("201")
    room.dealer(actor=elsewhere.actor)
    client, path = Client(app_for(room), here.token), f"{API}/sessions/current/{secret}"
    assert client.open("PUT", path, json={secret: "9999", f"new_{secret}": new}).json["code"] == "wrong-secret"
    assert client.open("PUT", path, json={secret: old, f"new_{secret}": new}).status_code == 200
    assert [is_live(room, each) for each in (here, elsewhere, token)] == [True, False, True]
    assert (code(sign_in_with, old), is_live(room, sign_in_with(new))) == ("wrong-secret", True)


def test_a_supervisor_changes_their_pin_on_a_dealers_tablet_and_the_dealer_stays(lite_room):
    tablet, client = lite_room.tablet(), Client(app_for(lite_room))
    session = lite_room.sign_in("101", tablet)
    lite_room.dealer(actor=session.actor)
    sent = {"badge": "201", "pin": "3333", "new_pin": PIN, "new_pin_again": PIN}
    assert client.post("/pin", data=sent).status_code == 403
    client.http.set_cookie(TABLET_COOKIE, tablet)
    assert "Your PIN is changed" in client.post("/pin", data=sent).text
    assert "Your PIN is changed" in client.post("/pin", data=sent | {"badge": "101", "pin": "1111"}).text
    assert (is_live(lite_room, session), lite_room.table().dealer) == (True, session.actor.dealer)


def test_a_password_is_kept_as_it_was_typed_and_must_be_typed_twice(lite_room):
    client, spaced = Client(app_for(lite_room), lite_room.token("301").token), f" {PASSWORD} "
    sent = {"password": "sample-compliance", "new_password": spaced}
    assert "do not match" in client.send_form("/do/change_password", **sent, new_password_again="x").json["detail"]
    assert client.send_form("/do/change_password", **sent, new_password_again=spaced).status_code == 200
    assert is_live(lite_room, sign_in.with_password(lite_room.service, "301", spaced, "here"))


def test_a_secret_that_is_reset_while_it_is_being_checked_opens_nothing(lite_room, monkeypatch):
    def reset_just_after(*arguments):
        proof = secrets.check_secret(*arguments)
        staff.reset(lite_room.service, None, lite_room.record("301"), Secrets())
        return proof

    monkeypatch.setattr(sign_in, "check_secret", reset_just_after)
    assert code(sign_in.with_password, lite_room.service, "301", "sample-compliance", "here") == "wrong-secret"


@pytest.mark.parametrize(
    "pin",
    [
        "0000",
        "1111",
        "1234",
        "4321",
        "7890",
        "2468",
        "1212",
        "123123",
        "112233",
        "0007",
        "123321",
        "2580",
        "1987",
        "4827",
        "004827",
        "7284",
        "148275",
    ],
)
def test_a_guessable_pin_is_weak(pin):
    assert pin_weakness(pin, badge="4827")


@pytest.mark.parametrize(
    "password",
    [
        "password1234",
        "P@ssw0rd2026!",
        "aaaaaaaaaaaa",
        "123456789012",
        "qwertyuiop12",
        "xk7fxk7fxk7f",
        "LuckyStar4827",
        "annlee-annlee1",
        "1q2w3e4r5t6y",
        " " * 12,
    ],
)
def test_a_guessable_password_is_weak(password):
    assert password_weakness(password, ["Ann Lee", "4827", "Lucky Star Cardroom"])


def test_ordinary_secrets_are_not_weak():
    assert not any(pin_weakness(pin, "4827") for pin in (PIN, "7305", "90417263"))
    fine = (PASSWORD, "correct horse battery staple", "mưa rơi trên phố vắng", "春眠不觉晓处处闻啼鸟夜来")
    assert not any(password_weakness(password, ["Ann Lee", "4827"]) for password in fine)
    assert sum(bool(pin_weakness(f"{n:04}", "4827")) for n in range(10_000)) < 1200


def test_a_real_room_refuses_a_weak_secret_by_every_way_in_and_the_sample_room_does_not(lite_room):
    service, tablet = lite_room.service, lite_room.tablet()
    first = newcomer(lite_room, Secrets("0000"))
    lite_room.make_real()
    for weak in (Secrets(pin="1234"), Secrets(password="password1234")):
        assert code(staff.add, service, None, "556", "Test Other", "supervisor", weak) == "weak-secret"
        assert code(staff.reset, service, None, lite_room.record("201"), weak) == "weak-secret"
    assert code(sign_in.with_pin, service, "555", first.pin, tablet, Secrets(pin="1234")) == "weak-secret"
    assert code(credentials.change_pin_on_tablet, service, 1, "101", "1111", "0101") == "weak-secret"
    compliance = lite_room.token("301").actor
    assert code(credentials.change_own, service, compliance, "password", "sample-compliance", "a" * 12) == "weak-secret"


def test_a_weak_pin_that_comes_up_by_chance_is_drawn_again(monkeypatch):
    drawn = iter(["000000", "123456", "004827", PIN])
    monkeypatch.setattr(credentials, "new_pin", lambda digits: next(drawn))
    room = RoomSettings("Test", "UTC", "other", sample=True)
    assert Secrets().for_person(StaffRecord(1, "4827", "Ann Lee", "dealer"), room) == Secrets(PIN)


@given(st.text("0123456789", min_size=1, max_size=12), st.text(min_size=1, max_size=80))
def test_what_is_generated_would_be_accepted_if_it_were_typed(badge, name):
    person, room = StaffRecord(1, badge, name, "supervisor"), RoomSettings(name, "UTC", "other")
    made = Secrets().for_person(person, room)
    assert made.for_person(person, room) == made
