"""What each worker does by itself, every few seconds."""

from collections import Counter
from datetime import timedelta

import orjson
from sqlalchemy import bindparam, func, select

from dealerassist.room.events import RefusalsSummarised
from dealerassist.service import checkpoints, logins
from dealerassist.service.actors import LOGINS
from dealerassist.service.core import Service
from dealerassist.service.once import KEY_LASTS, REPLIES
from dealerassist.service.secrets import ATTEMPTS, LOCK_OUT
from dealerassist.service.tablets import SECRETS
from dealerassist.store import search
from dealerassist.store.models import Tally, core
from dealerassist.store.prepared import Prepared

TALLY = core(Tally)
EVERY_SECONDS = 5
_SEEN = Prepared(
    SECRETS.update()
    .where(SECRETS.c.tablet_id == bindparam("tablet"), func.coalesce(SECRETS.c.seen, "") < bindparam("now"))
    .values(seen=bindparam("now"))
)


def tick(service: Service) -> None:
    noise, seen, service.tablets_seen = service.noise.drain(), service.tablets_seen, {}
    try:
        with service.transaction(None, "signed-in") as tx:
            waiting, summarised = tx.conn.execute(select(TALLY.c.counts, TALLY.c.summarised).with_for_update()).one()
            counts = noise + Counter(orjson.loads(waiting))
            if counts and not service.now(-timedelta(minutes=1)) < summarised <= service.now():
                tx.record(RefusalsSummarised(dict(counts)))
                tx.conn.execute(TALLY.update().values(counts=b"{}", summarised=service.now()))
            elif noise:
                tx.conn.execute(TALLY.update().values(counts=orjson.dumps(counts)))
            _SEEN.run_each(tx.conn, [{"tablet": tablet, "now": at} for tablet, at in seen.copy().items()])
            logins.end(tx, LOGINS.c.expires <= service.now(), "it expired")
            tx.conn.execute(ATTEMPTS.delete().where(ATTEMPTS.c.last <= service.now(-LOCK_OUT)))
            tx.conn.execute(REPLIES.delete().where(REPLIES.c.at < service.now(-KEY_LASTS)))
    except Exception:
        for code, count in noise.items():
            service.noise.add(code, count)
        raise
    checkpoints.sign_if_due(service)
    search.keep_up(service.database, service.traffic.courtesy())
    service.database.tidy()
