"""Sending a command until it is answered, as a tablet does, over a network that loses replies."""

import http.client
import threading
import time
from collections import Counter
from contextlib import closing
from random import Random
from uuid import uuid4

import orjson

from tests.faults.processes import PATIENCE

LOST = 0.05  # the share of requests whose reply is thrown away


class Wire:
    def __init__(self, instances):
        self.instances, self.counts, self._lock = instances, Counter(), threading.Lock()
        self.abandoned = threading.Event()
        self.clock_may_be_ahead = False  # a worker that starts then takes every login to have expired

    def count(self, what):
        with self._lock:
            self.counts[what] += 1

    def send(self, token, path, body=None, key=""):
        """The first answer that settles it. Each try goes to any instance."""
        luck, deadline = Random(key), time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not self.abandoned.is_set():
            may_expire = self.clock_may_be_ahead
            try:
                answer = self._try(luck, token, path, body, key)
            except ConnectionRefusedError:
                answer = None
            except (OSError, http.client.HTTPException):
                self.count("requests cut off")
                answer = None
            if answer and answer[0] == 503:
                problem = orjson.loads(answer[1])
                assert problem["code"] == "unavailable" and problem["detail"].startswith("Not confirmed"), problem
                self.count("answered 'not confirmed'")
            elif answer and answer[0] == 401 and (may_expire or self.clock_may_be_ahead):
                self.count("logins refused while the clock was ahead")
            elif answer:
                assert answer[0] < 500, (path, answer)
                return answer
            time.sleep(0.1)
        raise AssertionError(f"{path} was never answered.")

    def once(self, instance, method, path, token="", body=None):
        """The status of one try, which must come within the 15 seconds that the docs promise."""
        with closing(http.client.HTTPConnection(instance.address, timeout=15)) as conn:
            conn.request(method, path, body, {"Authorization": f"Bearer {token}", "Idempotency-Key": uuid4().hex})
            return conn.getresponse().status

    def _try(self, luck, token, path, body, key):
        with closing(http.client.HTTPConnection(luck.choice(self.instances).address, timeout=30)) as conn:
            headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": key}
            sent = None if body is None else orjson.dumps(body)
            conn.request("POST" if sent else "GET", f"/api/v1{path}", sent, headers)
            if sent and luck.random() < LOST:
                if luck.random() < 0.5:  # after the commit; otherwise the repeat may overtake it
                    conn.getresponse().close()
                self.count("replies dropped")
                return None
            response = conn.getresponse()
            return response.status, response.read()
