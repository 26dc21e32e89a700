"""A live screen in each language, and each kind of practice page, against a live screen in English.

The app runs in this process, on the California sample room.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count

from flask import Flask

from benchmarks import servers
from benchmarks.measure import Figure, seconds
from dealerassist.demo import california, sample
from dealerassist.demo.simulation import Sender
from dealerassist.languages.offered import TRANSLATED
from dealerassist.practice import drills
from dealerassist.service import staff
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.store.database import Database
from dealerassist.table import commands as c
from dealerassist.table.wagers import Part
from dealerassist.web.app import create_app
from dealerassist.web.auth import LOGIN_COOKIE

RUNS = 41
PRACTISED = ("1", "3", "5", "6", "7", "22", "23", "24")  # every banked game of that room


def run() -> Iterator[Figure]:
    with servers.scratch() as folder, closing(Database(folder / "room")) as database:
        service = Service(database)
        california.create(service)
        with database.read() as conn:
            people = [staff.by_badge(conn, person.badge).id for person in sample.STAFF[:2]]
            rules = {table: table_state.load(conn, table).rules for table in PRACTISED}
        dealer, learner = (sample.own_token(service, person, "benchmark", 1) for person in people)
        _deal_to_a_full_table(Sender(service, dealer.actor, sample.EMPTY_TABLE))
        app = create_app(service, b"the benchmark's own cookie key")
        live = partial(_get, app, dealer.token, f"/tables/{sample.EMPTY_TABLE}/screen")
        practise = partial(_get, app, learner.token)
        seeds = count(1)

        def answer_at(table: str) -> None:
            practise(f"/practice/{table}/table/settling/{next(seeds)}/screen?command=show")

        drill_pages = [f"/practice/{at}/drills/{drill.id}" for at in rules for drill in drills.drills_for(rules[at])]
        jobs: dict[str, list[Callable[[], None]]] = {
            "A live screen, in the slowest language": [partial(live, language.tag) for language in TRANSLATED],
            "An answer at the practice table, in the slowest game": [partial(answer_at, table) for table in rules],
            "The slowest drill's question": [partial(practise, page) for page in drill_pages],
            "The slowest lesson": [partial(practise, f"/practice/{table}/lesson") for table in rules],
        }
        for measure, each in jobs.items():
            first = max(seconds(*each, runs=1))
            english, *others = seconds(live, *each, runs=RUNS)
            note = f"{max(others) * 1000:.1f} ms against {english * 1000:.1f}, and up to {first * 1000:.0f} at first"
            yield Figure(f"{measure}, to a live screen in English", round(max(others) / english, 3), None, True, note)


def _deal_to_a_full_table(sender: Sender) -> None:
    seats = range(1, sender.take().seat_count + 1)
    for command in (
        *(c.Sit(seat, seat) for seat in seats),
        c.Accept(1),
        c.Stake(1, (Part(1, 10_000),)),
        *(c.Bet(seat, 1, (Part(seat, 2500),)) for seat in seats[1:]),
        c.CloseBets(),
        c.Dice(8),
        *(c.Read(seat, "win" if seat % 2 else "lose") for seat in seats[1:]),
    ):
        sender.send(command)


def _get(app: Flask, token: str, address: str, language: str = "en") -> None:
    client = app.test_client()
    client.set_cookie(LOGIN_COOKIE, token)
    answer = client.get(address, headers={"Accept-Language": language})
    if answer.status_code != 200:
        raise RuntimeError(f"{address} was answered with {answer.status}: {answer.text[:500]}")
