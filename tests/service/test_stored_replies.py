import orjson
from sqlalchemy import select

from dealerassist.service.idempotency import REPLIES


def test_a_long_reply_is_stored_packed_and_a_repeat_gets_it_whether_or_not_it_was(room):
    dealer = room.dealer()
    dealer.to_the_dice()
    body = {"version": dealer.table.version, "reason": "exposed"}
    first = dealer.send("misdeal", "once", **body)
    with room.database.read() as conn:
        stored = conn.scalar(select(REPLIES.c.reply).filter_by(key="once"))
    assert "error" not in first and len(stored) < len(orjson.dumps(first))
    assert dealer.send("misdeal", "once", **body) == first
    with room.database.write() as conn:  # as an older backup holds it
        conn.execute(REPLIES.update().filter_by(key="once").values(reply=orjson.dumps(first)))
    assert dealer.send("misdeal", "once", **body) == first
