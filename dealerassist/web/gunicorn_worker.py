"""gunicorn's threaded worker, which by itself would let a client that has gone quiet hold it up.

gunicorn does not document the methods that this overrides. So pyproject.toml bounds its version, and
tests/deploy/test_libraries.py checks each thing that is assumed of them.
"""

import socket
import time
from contextlib import suppress
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

READ_SECONDS = 10


class Worker(ThreadWorker):  # type: ignore[misc]
    """A tablet that loses its network in the middle of a request gives its thread back."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._deadlines: dict[Any, float] = {}

    def handle(self, conn: Any) -> Any:
        self._deadlines[conn] = time.monotonic() + READ_SECONDS
        try:
            keep_open = super().handle(conn)
        finally:
            self._deadlines.pop(conn, None)
        if not keep_open:  # this waits up to two seconds for the client, which gunicorn would do in the worker's loop
            with suppress(OSError):  # it is closed already
                conn.close(graceful=True)
        return keep_open

    def finish_request(self, conn: Any, job: Any) -> None:
        if conn.sock.fileno() < 0:
            self.nr_conns -= 1
        else:
            super().finish_request(conn, job)

    def notify(self) -> None:
        """Called at each turn of the worker's loop, which is at least once a second."""
        super().notify()
        now = time.monotonic()
        for conn, deadline in self._deadlines.copy().items():
            if deadline < now:
                self._deadlines.pop(conn, None)
                # Only the reading half, and beneath any TLS, so that a long answer can still be written.
                with suppress(OSError):
                    socket.socket.shutdown(conn.sock, socket.SHUT_RD)
