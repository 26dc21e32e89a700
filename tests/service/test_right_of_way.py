import time
from concurrent.futures import ThreadPoolExecutor, wait

from dealerassist.service.right_of_way import RightOfWay


def test_a_job_waits_until_the_last_tap_is_answered():
    way = RightOfWay()
    with ThreadPoolExecutor(1) as pool:
        with way.for_a_tap():
            with way.for_a_tap():
                job = pool.submit(way.giving_way(60))
            assert not wait([job], timeout=0.1).done
        assert wait([job], timeout=20).done


def test_a_tap_that_never_ends_holds_a_job_up_only_once():
    way = RightOfWay()
    with ThreadPoolExecutor(1) as pool, way.for_a_tap():
        started, give_way = time.monotonic(), way.giving_way(0.05)
        assert wait([pool.submit(lambda: [give_way() for _ in range(1000)])], timeout=20).done
        assert time.monotonic() - started >= 0.05
