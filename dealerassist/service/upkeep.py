"""What each worker does by itself, every few seconds."""

from collections import Counter
from datetime import datetime, timedelta

import orjson
from sqlalchemy import bindparam, select, tuple_

from dealerassist.audit.entry import stamp
from dealerassist.room.days import CLOCK_TOLERANCE
from dealerassist.room.events import RefusalsSummarised
from dealerassist.service import backup_watch, checkpoints, exam_attempts, gaming_days, lost_records, old_days
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import LOGINS
from dealerassist.service.auth.secrets import forget_old_attempts
from dealerassist.service.idempotency import KEY_LASTS, REPLIES
from dealerassist.service.tablets import SECRETS
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import search
from dealerassist.store.models import Tally, core

TALLY = core(Tally)
EVERY_SECONDS = 5
_SECONDS_GIVING_WAY = 2  # to taps, in one tick
MAX_REPLIES_FORGOTTEN = 2000  # at a time: more than come between two ticks, and few enough to hold up no tap


def tick(service: Service) -> None:
    refusals = service.unlogged_refusals.drain()
    seen = service.tablets_seen
    service.tablets_seen = {}
    try:
        with service.transaction(None, "signed-in") as tx:
            _summarise(tx, refusals)  # first, since its lock lets one worker through at a time
            _save_tablets_seen(tx, seen.copy())  # a copy, since a request may still be adding to it
            _forget_what_is_old(tx)
            exam_attempts.end_those_out_of_time(tx)
            backup_watch.check(tx)
    except Exception:
        for code, count in refusals.items():
            service.unlogged_refusals.add(code, count)
        raise
    lost_records.check_own_commits(service)
    checkpoints.sign_if_due(service)
    give_way = service.right_of_way.giving_way(_SECONDS_GIVING_WAY)
    search.keep_up(service.database, give_way)
    old_days.seal_a_little(service, give_way)
    service.database.checkpoint_wal()


def _summarise(tx: Transaction, refusals: Counter[str]) -> None:
    waiting, summarised = tx.conn.execute(select(TALLY.c.counts, TALLY.c.summarised).with_for_update()).one()
    counts = refusals + Counter(orjson.loads(waiting))
    now = tx.service.now()
    summarised_this_minute = tx.service.now(-timedelta(minutes=1)) < summarised <= now
    if counts and not summarised_this_minute:
        tx.record(RefusalsSummarised(dict(counts)))
        tx.conn.execute(TALLY.update().values(counts=b"{}", summarised=now))
    elif refusals:
        tx.conn.execute(TALLY.update().values(counts=orjson.dumps(counts)))


def _save_tablets_seen(tx: Transaction, seen: dict[int, str]) -> None:
    if seen:
        update = SECRETS.update().where(SECRETS.c.tablet_id == bindparam("tablet")).values(seen=bindparam("at"))
        tx.conn.execute(update, [{"tablet": tablet, "at": at} for tablet, at in seen.items()])


def _forget_what_is_old(tx: Transaction) -> None:
    """Nothing is deleted on the clock's word alone, since a clock that is a year fast makes everything look old.

    A login is refused from the moment that it expires. Its row goes when the clock is seen to pass that moment, or
    else when a week of gaming days has been played since.
    """
    long_ago = min(tx.service.now(-KEY_LASTS), gaming_days.ended_long_ago(tx.conn, KEY_LASTS.days))
    now = tx.service.login_time()
    just_now = LOGINS.c.expires.between(stamp(datetime.fromisoformat(now) - CLOCK_TOLERANCE), now)
    logins.end(tx, just_now | (LOGINS.c.expires < long_ago), "expired")
    forget_old_attempts(tx, long_ago)
    old = select(REPLIES.c.staff_id, REPLIES.c.key).where(REPLIES.c.at < long_ago).order_by(REPLIES.c.at)
    tx.conn.execute(
        REPLIES.delete().where(tuple_(REPLIES.c.staff_id, REPLIES.c.key).in_(old.limit(MAX_REPLIES_FORGOTTEN)))
    )
