import fcntl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from dealerassist.store import turnstile
from dealerassist.store.database import Database


def someone_is_next(folder):
    with (folder / turnstile.FILE).open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_a_worker_who_waits_goes_before_the_last_one_writes_again(tmp_path, monkeypatch):
    monkeypatch.setattr(turnstile, "MAX_WAIT_SECONDS", 20)
    order = []

    def write(database):
        with turnstile.next_in_line(database) as move_on, database.write():
            move_on()
            order.append(database)

    with closing(Database(tmp_path)) as busy, closing(Database(tmp_path)) as other, ThreadPoolExecutor(1) as pool:
        with busy.write():
            waiting = pool.submit(write, other)
            while not someone_is_next(tmp_path) and not waiting.done():
                time.sleep(0.005)
        write(busy)
    assert order == [other, busy]


def test_a_worker_that_is_frozen_at_the_turnstile_keeps_no_tap_out(lite_room):
    dealer = lite_room.dealer()
    with turnstile.next_in_line(lite_room.database):
        dealer.do("sit", seat=1, patron=1)
    assert dealer.table.seats == {1: 1}
