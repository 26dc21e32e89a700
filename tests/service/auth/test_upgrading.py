"""What an upgrade makes of the tokens and secrets of a room that did not record who issued or set them."""

from dealerassist.service import queries, rooms, roster, staff
from dealerassist.service.auth import credentials, logins, sign_in, signatures
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.roster import Origins
from tests.support.room import SIGNATURE, code, is_live


def upgrade_from_the_earlier_schema(room):
    with room.database.write(whole_room=True) as conn:
        for table, column in (
            ("login", "issuer"),
            ("credential", "pin_origin"),
            ("credential", "password_origin"),
            ("closed_round", "kind"),
            *(("closed_round", column) for column in ("even", "jackpot", "has_third_party")),
            *(("drop_box", column) for column in ("fund", "seq", "removed_by")),
            ("box_count", "staff_id"),
            ("log_head", "entry_counts"),
        ):
            conn.exec_driver_sql(f"ALTER TABLE {table} DROP COLUMN {column}")
        conn.exec_driver_sql("ALTER TABLE round_difference RENAME COLUMN party TO who")
        for index in (
            "ix_round_difference_round",
            "ix_drop_box_label",
            "ix_closed_round_table_day",
            "ix_drop_box_table_day",
            "ix_round_difference_resolution",
            "ix_patron_company",
        ):
            conn.exec_driver_sql(f"DROP INDEX {index}")
        for table in ("note", "round_drop", "chips_lapse", "fee_schedule", "tray", "transfer", "record_before_link"):
            conn.exec_driver_sql(f"DROP TABLE {table}")
        for table in (
            "section",
            "section_table",
            "dealer_turn",
            "defective_deck",
            "staff_language",
            "box_books",
            "buy_in",
            "buy_in_figure",
            "drill_progress",
            "log_block",
            "backup_mark",
            "restore_mark",
            "standing_entry",
            *("exam", "exam_result", "qualification", "open_attempt", "exam_answers"),
        ):
            conn.exec_driver_sql(f"DROP TABLE {table}")
        if room.database.is_sqlite:
            for trigger in ("log_entry_no_delete", "log_entry_in_order"):  # they name `log_block`
                conn.exec_driver_sql(f"DROP TRIGGER {trigger}")
        else:
            conn.exec_driver_sql("DROP TRIGGER log_entry_no_delete ON log_entry")
        conn.exec_driver_sql("UPDATE alembic_version SET version_num = '0002_alarms_and_days'")
    assert rooms.upgrade(room.database)


def test_each_token_gets_its_issuer_from_the_log_and_those_of_a_dismissed_admin_end(room):
    service, compliance = room.service, room.record("301").id
    staff.add(service, None, "902", "Second Admin", "admin", Secrets())
    admin, dismissed = room.token("901").actor, room.token("902").actor
    tokens = {
        label: logins.issue_token(service, issuer, whose, label, 730)
        for label, issuer, whose in [
            ("for another", admin, compliance),
            ("own", admin, admin.id),
            ("a program's", None, compliance),
            ("orphan", dismissed, compliance),
        ]
    }
    with service.transaction(None, "set-up") as tx:  # the earlier version left it running
        tx.conn.execute(logins.LOGINS.update().values(issuer=None))
    staff.change(service, None, dismissed.id, active=False)
    upgrade_from_the_earlier_schema(room)
    with room.database.read() as conn:
        listed = {each.label: each.issuer for each in logins.in_force(service, conn, queries.names(conn))}
    assert listed == {"test": 0, "for another": admin.id, "own": None, "a program's": 0}
    assert code(logins.authenticate, service, tokens["orphan"].token) == "sign-in-needed"
    counts = [
        logins.authenticate(service, tokens[label].token).may("count") for label in ("for another", "a program's")
    ]
    assert counts == [False, True]


def test_secrets_keep_working_and_are_marked_until_their_owners_change_them(room):
    upgrade_from_the_earlier_schema(room)
    dealer = room.sign_in("101", room.tablet())
    assert signatures.check(room.service, dealer.actor, SIGNATURE, "undo").supervises
    assert is_live(room, sign_in.with_password(room.service, "301", "sample-compliance", "here"))
    credentials.change_own(room.service, dealer.actor, "pin", "1111", "582039")
    with room.database.read() as conn:
        origins = roster.origins(conn)
    assert [origins[room.record(badge).id] for badge in ("901", "101")] == [Origins(None, "own"), Origins("own", None)]
    assert origins[room.record("201").id].in_words() == "PIN (still in use), password (still in use)"


def test_tokens_that_may_have_been_made_with_a_borrowed_one_end_too(room):
    service, admin = room.service, room.record("901").id
    staff.add(service, None, "902", "Second Admin", "admin", Secrets())
    dismissed = room.token("902").actor
    before = logins.issue_token(service, room.token("901").actor, admin, "their own, from before", 730)
    borrowed = logins.issue_token(service, dismissed, admin, "in another admin's name", 730)
    laundered = [logins.issue_token(service, before.actor, whose, "x", 730) for whose in (admin, room.record("301").id)]
    staff.change(service, None, dismissed.id, active=False)
    upgrade_from_the_earlier_schema(room)
    assert [is_live(room, token) for token in (before, borrowed, *laundered)] == [True, False, False, False]
