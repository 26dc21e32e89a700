"""One sheet of one-time codes for many staff, and what a new role lacks."""

import re

import pytest
from argon2 import PasswordHasher, extract_parameters
from sqlalchemy import select

from dealerassist.service import roster, verifying
from dealerassist.service.auth import logins, sign_in, slips
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.auth.secrets import CREDENTIALS
from dealerassist.service.imports import people
from tests.support.admin import Admin
from tests.support.room import PEOPLE, code, is_live

OWN_PIN, OWN_PASSWORD = "582039", "tundra-violin-osprey-49"


def imported(room, *roles):
    """Their badges are 5000, 5001 and so on. Returns their ids."""
    rows = [(str(n), (str(5000 + n), f"Newcomer {n}", role)) for n, role in enumerate(roles)]
    people.add_staff(room.service, None, rows)
    with room.database.read() as conn:
        return [person.id for person in roster.everyone(conn)[-len(roles) :]]


def first_sign_in(room, slip, pin_in_use=""):
    if "password" not in slip:
        return sign_in.with_pin(room.service, slip["badge"], slip["pin"], room.tablet(), Secrets(pin=OWN_PIN))
    own = Secrets(OWN_PIN if "pin" in slip else None, OWN_PASSWORD)
    return sign_in.with_password(room.service, slip["badge"], slip["password"], "127.0.0.1", "", own, pin_in_use)


def stored(room):
    with room.database.read() as conn:
        return {row.staff_id: row for row in conn.execute(select(CREDENTIALS))}


def test_sixty_imported_staff_each_sign_in_from_one_sheet(room):
    room.make_real()
    ids = imported(room, *["dealer"] * 54, *["supervisor", "compliance", "admin"] * 2)
    made = Admin(room).do("POST /staff/slips", staff=ids)["slips"]
    assert [first_sign_in(room, slip).actor.id for slip in made] == ids
    assert [entry.data["staff"] for entry in room.entries("staff.secrets_reset")] == ids
    assert code(first_sign_in, room, made[0]) == "wrong-secret"  # it is good only once
    verifying.verify(room.service)


def test_a_code_is_good_only_for_choosing_ones_own(lite_room):
    (slip,) = Admin(lite_room).do("POST /staff/slips", staff=imported(lite_room, "dealer"))["slips"]
    assert code(sign_in.with_pin, lite_room.service, "5000", slip["pin"], lite_room.tablet()) == "choose-secret"


def test_no_code_is_stored_logged_or_cached(lite_room, caplog):
    admin, ids = Admin(lite_room), imported(lite_room, "supervisor", "supervisor")
    over_rest = admin.client.post("/api/v1/staff/slips", {"staff": ids[:1]})
    on_a_page = admin.client.post("/setup/staff/slips", data={"staff": ids[1]})
    codes = re.findall(r"\b\d{8}\b|\b(?:\w{4}-){3}\w{4}\b", over_rest.text + on_a_page.text)
    assert len(codes) == 4
    assert over_rest.headers["Cache-Control"] == on_a_page.headers["Cache-Control"] == "no-store"
    files = b"".join(file.read_bytes() for file in lite_room.database.folder.rglob("*") if file.is_file())
    kept = files.decode("latin-1") + caplog.text + admin.page("/setup/staff/slips") + str(on_a_page.headers)
    assert [each for each in codes if each in kept] == []


def test_a_slips_pin_takes_no_less_work_to_crack_than_six_digits_under_the_usual_hash(lite_room):
    (person,) = imported(lite_room, "dealer")
    (slip,) = slips.make(lite_room.service, None, [person], again=False).slips
    quick, usual = extract_parameters(stored(lite_room)[person].pin), PasswordHasher()
    work = 10 ** len(slip.codes.pin) * quick.time_cost * quick.memory_cost
    assert work >= 10**6 * usual.time_cost * usual.memory_cost


def test_a_lost_sheet_is_made_again_and_its_codes_stop_working(lite_room):
    admin, ids = Admin(lite_room), imported(lite_room, "dealer", "dealer", "supervisor")
    used, *lost = admin.do("POST /staff/slips", staff=ids)["slips"]
    session = first_sign_in(lite_room, used)
    assert "make their slips again" in admin.refused("POST /staff/slips", staff=ids)["detail"]

    again = admin.do("POST /staff/slips", staff=ids, again=True)
    assert (again["left_out"], is_live(lite_room, session)) == (ids[:1], True)
    assert [code(first_sign_in, lite_room, slip) for slip in lost] == ["wrong-secret"] * 2
    assert [first_sign_in(lite_room, slip).actor.id for slip in again["slips"]] == ids[1:]


def test_a_new_slip_lifts_the_lock_out_that_the_old_code_earned(lite_room):
    admin, ids, tablet = Admin(lite_room), imported(lite_room, "dealer"), lite_room.tablet()
    admin.do("POST /staff/slips", staff=ids)
    tries = [code(sign_in.with_pin, lite_room.service, "5000", "0", tablet) for _ in range(6)]
    assert tries[-1] == "locked-out"
    (slip,) = admin.do("POST /staff/slips", staff=ids, again=True)["slips"]
    assert sign_in.with_pin(lite_room.service, "5000", slip["pin"], tablet, Secrets(pin=OWN_PIN)).actor.id == ids[0]


def test_nobodys_own_secret_is_replaced_and_nobody_switched_off_gets_a_code(lite_room):
    admin, (new, gone) = Admin(lite_room), imported(lite_room, "dealer", "dealer")
    admin.do(f"PATCH /staff/{gone}", active=False)
    with lite_room.database.write() as conn:
        conn.execute(CREDENTIALS.update().filter_by(staff_id=lite_room.record("101").id).values(pin_origin="inherited"))
    before = stored(lite_room)
    admin.do("POST /staff/slips", staff=[*before, new], again=True)
    assert [person for person, row in stored(lite_room).items() if row != before[person]] == [new]


def test_a_secret_chosen_while_the_sheet_is_being_hashed_is_kept(lite_room, monkeypatch):
    admin, ids = Admin(lite_room), imported(lite_room, "dealer")
    (old,) = admin.do("POST /staff/slips", staff=ids)["slips"]
    hashed_by = Secrets.hashed_by

    def sign_in_meanwhile(codes, hasher, origin):
        if origin == "one-time":
            first_sign_in(lite_room, old)  # which also shows that no lock is held
        return hashed_by(codes, hasher, origin)

    monkeypatch.setattr(Secrets, "hashed_by", sign_in_meanwhile)
    assert admin.send("POST /staff/slips", staff=ids, again=True)["code"] == "stale-edit"
    assert sign_in.with_pin(lite_room.service, "5000", OWN_PIN, lite_room.tablet()).actor.id == ids[0]


def test_a_sheet_has_a_limit_known_people_and_an_admin_who_is_signed_in_as_themself(lite_room):
    admin, ids = Admin(lite_room), imported(lite_room, "dealer")
    assert "1 to 500" in admin.refused("POST /staff/slips", staff=[*range(1, 502)])["detail"]
    assert admin.refused("POST /staff/slips", staff=[*ids, 9999])["code"] == "not-found"
    assert "Tick at least one" in admin.client.post("/setup/staff/slips", data={}).text
    (other,) = [person for person in imported(lite_room, "dealer", "admin") if person not in ids]
    borrowed = logins.issue_token(lite_room.service, lite_room.token("901").actor, other, "test", 1).actor
    assert code(slips.make, lite_room.service, borrowed, ids, again=False) == "forbidden"


@pytest.mark.parametrize(("badge", "lacks", "name"), [("101", "password", "password"), ("301", "pin", "PIN")])
def test_a_new_role_says_what_is_lacking_and_a_slip_gives_only_that(lite_room, badge, lacks, name):
    admin, person = Admin(lite_room), lite_room.record(badge)
    reply = admin.do(f"PATCH /staff/{person.id}", role="supervisor")
    assert reply["lacks"] == [lacks]
    for text in (reply["message"], admin.page(f"/setup/staff/{person.id}")):
        assert f"{person.name} has no {name} yet" in text
    assert f"No {name} yet" in admin.page("/setup/staff")

    before, kept = stored(lite_room)[person.id], "pin" if lacks == "password" else "password"
    (slip,) = admin.do("POST /staff/slips", staff=[person.id])["slips"]
    assert first_sign_in(lite_room, slip, PEOPLE[badge].secrets.pin).actor.role == "supervisor"
    assert getattr(stored(lite_room)[person.id], kept) == getattr(before, kept)
    assert "Make their slip" not in admin.page(f"/setup/staff/{person.id}")


def test_a_new_role_that_needs_nothing_more_lacks_nothing(lite_room):
    assert Admin(lite_room).do(f"PATCH /staff/{lite_room.record('201').id}", role="dealer")["lacks"] == []
