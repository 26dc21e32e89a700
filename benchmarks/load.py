"""A room's requests, sent over HTTP: as fast as they are answered, or at a pace."""

import asyncio
import re
import ssl
import time
from collections import Counter, defaultdict
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass, field
from math import ceil
from random import Random
from uuid import uuid4

from benchmarks.scripts import scripts, taps_a_round
from benchmarks.seating import Place, Room
from benchmarks.servers import HOST, Server
from dealerassist.web.auth import LOGIN_COOKIE

ROUNDS_AN_HOUR, SENDERS = 40, 16
FLOOR_POLL, TABLET_POLL, WITNESS_EVERY, PATIENCE = 1, 2, 60, 10  # seconds
HELD_CHECKPOINT = 1001  # the size of the one that each tablet holds
_LENGTH, _TAG = re.compile(rb"(?i)\ncontent-length: (\d+)"), re.compile(rb"(?i)\netag: (\S+)")


@dataclass
class Run:
    taps: list[float] = field(default_factory=list)  # the seconds that each took
    errors: Counter[str] = field(default_factory=Counter)
    seconds: float = 0

    @property
    def rate(self) -> float:
        return len(self.taps) / self.seconds

    def milliseconds(self, percentile: int) -> float:
        return 1000 * sorted(self.taps)[ceil(len(self.taps) * percentile / 100) - 1]


class _Line:
    """One kept-alive connection."""

    def __init__(self, port: int, tls: ssl.SSLContext | None, errors: Counter[str]) -> None:
        self._port, self._tls, self._errors = port, tls, errors
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._turn = asyncio.Lock()
        self.tag = ""
        self.ended_at = 0.0  # its last request

    async def ask(self, request: str, headers: str, body: bytes = b"") -> bytes:
        sent = f"{request} HTTP/1.1\r\nHost: {HOST}\r\n{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body
        try:
            async with self._turn, asyncio.timeout(PATIENCE):
                reader, writer = await self.open()
                writer.write(sent)
                head = await reader.readuntil(b"\r\n\r\n")
                length, tag = _LENGTH.search(head), _TAG.search(head)
                answer = await reader.readexactly(int(length[1])) if length else b""
        except (OSError, EOFError) as error:
            self._errors[type(error).__name__] += 1
            self.close()
            return b""
        finally:
            self.ended_at = time.perf_counter()
        if head[9:12] not in (b"200", b"304"):
            self._errors[f"status {head[9:12].decode()}"] += 1
        self.tag = tag[1].decode() if tag else self.tag
        return head + answer

    async def open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if not self._streams or self._streams[0].at_eof():
            self.close()
            self._streams = await asyncio.open_connection(HOST, self._port, ssl=self._tls)
        return self._streams

    def close(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
        self._streams = None


class Load:
    """Remembers how far each table has played, so that one run follows another."""

    def __init__(self, server: Server, room: Room) -> None:
        self.server, self._room, self._luck = server, room, Random(1)
        self._played = {place: place.played for place in room.places}
        self._csrf = ("", "")
        self._last_keys: dict[Place, str] = {}
        self._tls = ssl.create_default_context(cafile=server.certificate) if server.certificate else None

    def flat_out(self, seconds: float, senders: int = SENDERS) -> Run:
        """Each sender goes round its share of the tables, and sends a command as soon as the last is answered."""

        async def sender(number: int) -> None:
            places = self._room.places[number::senders]
            while time.perf_counter() < self._end:
                await self._tap(self._lines[number], min(places, key=lambda place: self._played[place] - place.played))

        return self._run(seconds, map(sender, range(senders)))

    def paced(self, seconds: float, pace: int = 1, screens: bool = True, tablets: bool = False) -> Run:
        """Each table taps at random moments. With `tablets`, a tap also draws its screen, and every tablet polls."""
        each = pace * ROUNDS_AN_HOUR * taps_a_round() / 3600
        if tablets and not self._csrf[0]:
            self._run(0, [self._get_csrf()])

        async def table(place: Place, luck: Random) -> None:
            due = self._start
            while (due := due + luck.expovariate(each)) < self._end:
                late = max(0.0, time.perf_counter() - due)  # behind the table's last tap, which counts against it
                await asyncio.sleep(due - time.perf_counter())
                await self._tap(self._lines[place], place, tablets, late)

        jobs = [table(place, Random(self._luck.random())) for place in self._room.places]
        if screens:
            jobs += [self._watch_the_floor(token) for token in self._room.screens]
        if tablets:
            jobs += [job(place) for place in self._room.places for job in (self._poll, self._witness)]
        first = {place: f"/tables/{place.table}/screen" if tablets else "/healthz" for place in self._room.places}
        ahead = [(place, place.token, path) for place, path in first.items()]
        return self._run(seconds, jobs, [*ahead, *((token, token, "/healthz") for token in self._room.screens)])

    def looks(self, path: str, times: int) -> Run:
        """A supervisor's page, again and again."""

        async def look() -> None:
            for _ in range(times):
                start = time.perf_counter()
                await self._lines[0].ask(f"GET {path}", self._cookies(self._room.screens[0]))
                self._now.taps.append(time.perf_counter() - start)

        return self._run(0, [look()])

    def _run(
        self, seconds: float, jobs: Iterable[Coroutine[None, None, None]], ahead: Iterable[tuple[object, str, str]] = ()
    ) -> Run:
        async def together() -> None:
            for name, token, path in ahead:  # as in a room, where each device has long shown its page
                await self._lines[name].ask(f"GET {path}", self._cookies(token))
            run.errors.clear()
            self._start = time.perf_counter()
            self._end = self._start + seconds
            await asyncio.gather(*jobs)
            run.seconds = time.perf_counter() - self._start
            for line in self._lines.values():
                line.close()

        run = self._now = Run()
        self._lines = defaultdict[object, _Line](lambda: _Line(self.server.port, self._tls, run.errors))
        with self.server.turn():
            asyncio.run(together())
        return run

    async def _tap(self, line: _Line, place: Place, on_a_tablet: bool = False, late: float = 0) -> None:
        tap, start = scripts()[place.script][self._played[place]], time.perf_counter()
        self._played[place] += 1
        key = str(uuid4())
        path, headers = f"/tables/{place.table}/commands/{tap.name}", f"Idempotency-Key: {key}\r\n"
        if on_a_tablet:
            headers += f"{self._as_a_tablet(place, tap.after.version - 1)}X-CSRFToken: {self._csrf[1]}\r\n"
            if place in self._last_keys:
                headers += f"Previous-Idempotency-Key: {self._last_keys[place]}\r\n"
        else:
            path, headers = f"/api/v1{path}", f"{headers}Authorization: Bearer {place.token}\r\n"
        await line.ask(f"POST {path}", f"{headers}Content-Type: application/json\r\n", tap.body)
        self._now.taps.append(time.perf_counter() - start + late)
        self._last_keys[place] = key

    async def _watch_the_floor(self, token: str) -> None:
        line, due = self._lines[token], self._start + self._luck.random() * FLOOR_POLL
        while due < self._end:
            await asyncio.sleep(due - time.perf_counter())
            await line.ask("GET /floor/live", f"{self._cookies(token)}If-None-Match: {line.tag}\r\n")
            due = max(due + FLOOR_POLL, time.perf_counter())

    async def _poll(self, place: Place) -> None:
        """As web/static/tablet.js does: once the screen has gone that long without an answer, to a tap or a poll."""
        line, due = self._lines[place], self._start + self._luck.random() * TABLET_POLL
        seen = scripts()[place.script][self._played[place] - 1].after.version
        while due < self._end:
            ended_at = line.ended_at
            await asyncio.sleep(due - time.perf_counter())
            if line.ended_at == ended_at:
                headers = f"{self._as_a_tablet(place, seen)}If-None-Match: {line.tag}\r\n"
                await line.ask(f"GET /tables/{place.table}/screen", headers)
            due = line.ended_at + TABLET_POLL

    async def _witness(self, place: Place) -> None:
        """As web/static/witness.js does, beside the tablet's taps and polls."""
        due = self._start + self._luck.random() * WITNESS_EVERY
        while due < self._end:
            await asyncio.sleep(due - time.perf_counter())
            await self._lines["witness"].ask(f"GET /witness?size={HELD_CHECKPOINT}", self._cookies(place.token))
            due += WITNESS_EVERY

    def _as_a_tablet(self, place: Place, version: int) -> str:
        origin = f"{'https' if self._tls else 'http'}://{HOST}/"
        return f"{self._cookies(place.token)}Referer: {origin}\r\nX-Seen-Version: {version}\r\nX-Seen-Round: 1\r\n"

    def _cookies(self, token: str) -> str:
        return f"Cookie: {LOGIN_COOKIE}={token}; {self._csrf[0]}\r\nX-Requested-With: fetch\r\n"

    async def _get_csrf(self) -> None:
        page = (await self._lines[0].ask("GET /login", "")).decode()
        self._csrf = re.findall(r"dealerassist_csrf=[^;]+", page)[0], re.findall(r'csrf_token" value="([^"]+)', page)[0]
