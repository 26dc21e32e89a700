from concurrent.futures import ThreadPoolExecutor, wait

from dealerassist.service import traffic


def test_a_job_goes_on_once_the_last_tap_has_left(monkeypatch):
    monkeypatch.setattr(traffic, "PATIENCE", 60)
    road = traffic.Traffic()
    with ThreadPoolExecutor(1) as pool:
        with road:
            with road:
                job = pool.submit(road.courtesy())
            assert not wait([job], 0.05).done
        assert wait([job], 30).done


def test_taps_that_never_stop_hold_a_job_up_only_once(monkeypatch):
    monkeypatch.setattr(traffic, "PATIENCE", 0.01)
    road = traffic.Traffic()
    with ThreadPoolExecutor(1) as pool, road:
        give_way = road.courtesy()
        assert wait([pool.submit(lambda: [give_way() for _ in range(100_000)])], 30).done
