"""Every connection keeps the statements that it has run, so long lists of values must come in few lengths."""

from contextlib import contextmanager

from sqlalchemy import event

from dealerassist.store import log, log_lines, terms


@contextmanager
def statements_sent(conn):
    sent = set()

    def note(conn, cursor, statement, *rest):
        sent.add(statement)

    event.listen(conn, "before_cursor_execute", note)
    yield sent
    event.remove(conn, "before_cursor_execute", note)


def test_indexing_any_number_of_terms_takes_few_statements_and_keeps_what_each_had(room):
    span = 7
    with room.database.write() as conn, statements_sent(conn) as sent:
        for count in range(1, 65):
            additions = terms.Additions(span)
            additions.add(span * terms.SPAN + count, [f"p{n}" for n in range(count)])
            terms.save(conn, rows := additions.rows(conn))
    assert len(sent) == 7
    bitmaps = dict(zip((row["term"] for row in rows), terms.unpack(row["bitmap"] for row in rows), strict=True))
    assert bitmaps == {f"p{n}": sum(1 << count for count in range(n + 1, 65)) for n in range(64)}


def test_reading_any_number_of_entries_takes_few_statements_and_gives_each_once(room):
    with room.database.read() as conn:
        lines = list(log_lines.between(conn, 0, log.head(conn).size))
        with statements_sent(conn) as sent:
            for count in range(1, 33):
                assert list(log_lines.at(conn, range(count)).items()) == lines[:count]
    assert len(sent) == 6
