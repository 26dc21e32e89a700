"""A staff member's language is in the log, so whatever is made from the log has it."""

from contextlib import closing

from dealerassist.service import staff_languages, verifying
from dealerassist.service.auth import logins
from tests.support.backups import Backups
from tests.support.room import code


def test_a_language_survives_a_rebuild_and_a_restore(room, tmp_path):
    issued = room.token("101")
    with closing(Backups(room, tmp_path)) as backups:
        backups.take()
        staff_languages.choose(room.service, issued.actor, "zh-TW")
        backups.take()
        verifying.rebuild(room.service)
        for each in (room, backups.restored()):
            assert each.token("101").actor.language == "zh-TW"
            assert each.token("102").actor.language is None
            verifying.verify(each.service)


def test_a_token_that_someone_else_issued_cannot_choose(lite_room):
    admin, dealer = lite_room.token("901").actor, lite_room.record("101").id
    borrowed = logins.issue_token(lite_room.service, admin, dealer, "borrowed", 1).actor
    assert code(staff_languages.choose, lite_room.service, borrowed, "es") == "forbidden"
