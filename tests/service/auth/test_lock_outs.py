from datetime import timedelta

import pytest

from dealerassist.room.lock_outs import MAX_SLIPS_A_DAY, MAX_WRONG_TRIES
from dealerassist.service import alarms, staff, upkeep
from dealerassist.service.auth import attempts, credentials, logins, sign_in, signatures
from dealerassist.service.auth.secrets import forget_old_attempts
from tests.support.client import Client, app_for
from tests.support.room import SIGNATURE, code, is_live

GUESS = {"badge": "201", "pin": "0001"}


def guess(room, tablet, times=1):
    """Wrong tries at supervisor 201's PIN, slowly enough to stay under the rate for one device."""
    codes = []
    for _ in range(times):
        room.clock.advance(seconds=4)
        codes.append(code(sign_in.with_pin, room.service, "201", GUESS["pin"], tablet))
    return codes


def is_locked(room, tablet):
    with room.database.read() as conn:
        found = attempts.lock_outs_of(room.service, conn, room.record("201").id)
    return bool(found) and code(room.sign_in, "201", tablet) == "locked-out"


def waiting_alarms(room):
    with room.database.read() as conn:
        return [alarm.why for alarm in alarms.waiting(conn) if alarm.kind == "lock-out"]


def test_each_lock_out_is_longer_than_the_last_up_to_a_day(room):
    tablet = room.tablet()
    for minutes in (5, 30, 240, 1440, 1440):
        assert guess(room, tablet, MAX_WRONG_TRIES) == ["wrong-secret"] * MAX_WRONG_TRIES
        room.clock.advance(minutes=minutes - 1)
        upkeep.tick(room.service)
        assert is_locked(room, tablet)
        room.clock.advance(minutes=1)
    assert is_live(room, room.sign_in("201", tablet))


def test_the_second_lock_out_reaches_the_floor_page_once_and_names_the_guesser(lite_room):
    room, dealer = lite_room, lite_room.sign_in("101", lite_room.tablet()).actor
    for alarms_after in (0, 1, 1):
        for _ in range(MAX_WRONG_TRIES):
            assert code(signatures.check, room.service, dealer, GUESS, "undo") == "wrong-secret"
        assert len(waiting_alarms(room)) == alarms_after
        room.clock.advance(minutes=31)
    page = Client(app_for(room), room.token("202").token).get("/floor").text
    assert "guessing the PIN of Sample Supervisor A" in page
    assert "the tablet Test tablet, under a login of Sample Dealer A" in page


def test_waiting_between_guesses_does_not_start_the_count_again(lite_room):
    tablet = lite_room.tablet()
    for _ in range(MAX_WRONG_TRIES):
        lite_room.clock.advance(hours=20)
        upkeep.tick(lite_room.service)
        guess(lite_room, tablet)
    assert is_locked(lite_room, tablet)


def test_guesses_on_several_tablets_count_together_and_a_fresh_one_gives_one_more(lite_room):
    *used, fresh, innocent = (lite_room.tablet() for _ in range(MAX_WRONG_TRIES + 2))
    for tablet in used:
        guess(lite_room, tablet)
    assert all(is_locked(lite_room, tablet) for tablet in used)
    assert guess(lite_room, fresh, 2) == ["wrong-secret", "locked-out"]
    assert is_live(lite_room, lite_room.sign_in("201", innocent))


def test_a_lock_out_follows_the_guesser_to_other_tablets_and_tokens(lite_room):
    room, tablet = lite_room, lite_room.tablet()
    guesser = room.sign_in("101", tablet).actor
    for _ in range(MAX_WRONG_TRIES):
        code(signatures.check, room.service, guesser, GUESS, "undo")
    for login in (room.sign_in("101", room.tablet()), room.token("101"), room.sign_in("102", tablet)):
        assert code(signatures.check, room.service, login.actor, SIGNATURE, "undo") == "locked-out"
    assert signatures.check(room.service, room.token("102").actor, SIGNATURE, "undo").supervises


def test_an_admin_gains_no_guesses_by_issuing_tokens_and_locks_no_dealer_out(lite_room):
    room, admin = lite_room, lite_room.token("901").actor
    first, second = (logins.issue_token(room.service, admin, room.record(b).id, "x", 1).actor for b in ("101", "102"))
    for _ in range(MAX_WRONG_TRIES):
        code(signatures.check, room.service, first, GUESS, "undo")
    assert code(signatures.check, room.service, second, GUESS, "undo") == "locked-out"
    assert signatures.check(room.service, room.token("101").actor, SIGNATURE, "undo").supervises


def test_wrong_passwords_from_afar_lock_nobody_out_of_a_tablet_or_their_own_desk(lite_room):
    for host in range(30):
        for badge in ("101", "201"):
            code(sign_in.with_password, lite_room.service, badge, "a guess", f"192.0.2.{host}")
    assert all(is_live(lite_room, lite_room.sign_in(badge, lite_room.tablet())) for badge in ("101", "201"))
    assert is_live(lite_room, sign_in.with_password(lite_room.service, "201", "sample-supervisor", "10.0.0.1"))
    assert ["Supervisor A" in why for why in waiting_alarms(lite_room)] == [True]  # a dealer has no password to guess


def test_a_slip_just_before_the_right_pin_is_excused_but_only_a_few_times_a_day(lite_room):
    tablet = lite_room.tablet()
    for _ in range(MAX_SLIPS_A_DAY + MAX_WRONG_TRIES - 1):
        guess(lite_room, tablet)
        assert is_live(lite_room, lite_room.sign_in("201", tablet))
    guess(lite_room, tablet)
    assert is_locked(lite_room, tablet)


def test_a_slip_a_day_never_adds_up_to_a_lock_out(lite_room):
    tablet = lite_room.tablet()
    for _ in range(3 * MAX_WRONG_TRIES):
        guess(lite_room, tablet)
        assert is_live(lite_room, lite_room.sign_in("201", tablet))
        lite_room.clock.advance(hours=12)


def test_changing_a_secret_is_no_way_round_a_lock_out(lite_room):
    service, actor = lite_room.service, lite_room.token("201").actor
    codes = [code(credentials.change_own, service, actor, "pin", "0001", "582039") for _ in range(MAX_WRONG_TRIES)]
    assert codes == ["wrong-secret"] * MAX_WRONG_TRIES
    assert code(credentials.change_own, service, actor, "pin", "3333", "582039") == "locked-out"


@pytest.mark.parametrize("days", [365, -365], ids=["fast", "slow"])
@pytest.mark.parametrize("when", ["before the jump", "during the jump"])
def test_a_jump_of_the_clock_neither_wipes_a_lock_out_nor_makes_it_last_a_year(room, days, when):
    tablet = room.tablet()
    if when == "before the jump":
        guess(room, tablet, MAX_WRONG_TRIES)
    room.clock.advance(days=days)
    if when == "during the jump":
        guess(room, tablet, MAX_WRONG_TRIES)
    upkeep.tick(room.service)
    room.clock.advance(days=-days)
    upkeep.tick(room.service)
    assert is_locked(room, tablet)
    room.clock.advance(minutes=5, seconds=1)
    assert is_live(room, room.sign_in("201", tablet))
    guess(room, tablet, MAX_WRONG_TRIES)
    room.clock.advance(minutes=29)
    assert is_locked(room, tablet)
    room.clock.advance(minutes=2)
    assert is_live(room, room.sign_in("201", tablet))


def test_in_a_server_a_lock_out_holds_even_while_the_clock_is_fast(lite_room):
    tablet = lite_room.tablet()
    guess(lite_room, tablet, MAX_WRONG_TRIES)
    lite_room.service.clock_watch.start(steady=lambda: 0)
    lite_room.clock.advance(days=365)
    assert is_locked(lite_room, tablet)


@pytest.mark.parametrize("days_fast", [0, 365])
def test_old_tries_are_forgotten_even_if_a_fast_clock_stamped_them(room, days_fast):
    def kept_after_forgetting():
        with room.service.transaction(None, "signed-in") as tx:
            forget_old_attempts(tx, room.service.now(-timedelta(days=7)))
            return len(tx.conn.execute(attempts.ATTEMPTS.select()).all())

    tablet = room.tablet()
    room.clock.advance(days=days_fast)
    guess(room, tablet, 3)
    room.clock.advance(days=-days_fast)
    assert kept_after_forgetting() == 3
    room.clock.advance(days=8)
    assert kept_after_forgetting() == 0


def test_an_admin_lifts_a_lock_out_and_the_next_is_short_again(lite_room):
    tablet = lite_room.tablet()
    for _ in range(2):
        guess(lite_room, tablet, MAX_WRONG_TRIES)
        staff.unlock(lite_room.service, None, lite_room.record("201").id)
        assert is_live(lite_room, lite_room.sign_in("201", tablet))
    assert waiting_alarms(lite_room) == []
