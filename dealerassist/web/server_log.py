"""The server's own log: one line of JSON for each request and each message."""

import logging
import os
import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from wsgiref.types import WSGIEnvironment

import orjson
from flask import has_request_context, request

from dealerassist.audit.entry import stamp

# Keys of a request's environ.
REQUEST_ID = "dealerassist.request_id"
STAFF = "dealerassist.staff"
_REQUESTS = logging.getLogger("dealerassist.requests")
_ID = re.compile(r"[\w-]{8,64}", re.ASCII)


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": stamp(datetime.fromtimestamp(record.created, UTC)),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": record.getMessage().encode(errors="replace").decode(),
            **({"request_id": request.environ.get(REQUEST_ID)} if has_request_context() else {}),
            **({"trace": self.formatException(record.exc_info)} if record.exc_info else {}),
        }
        return orjson.dumps(line).decode()


def start(level: str, *others: logging.Logger) -> None:
    logging.basicConfig(level=logging.WARNING)
    _REQUESTS.setLevel(level.upper())
    for logger in (logging.getLogger(), *others):
        for handler in logger.handlers:
            handler.setFormatter(Json())


def request_id(environ: WSGIEnvironment) -> str:
    """The proxy's or the client's, so that their logs and ours can be laid side by side."""
    given: str = environ.get("HTTP_X_REQUEST_ID", "")
    return given if _ID.fullmatch(given) else secrets.token_hex(16)


def answered(environ: WSGIEnvironment, status: int, seconds: float) -> None:
    """Never the query or the body, which may hold a card number or a PIN; nor a poll that found nothing new."""
    if status != 304 and _REQUESTS.isEnabledFor(logging.INFO):
        line = {
            "at": stamp(datetime.now(UTC)),
            "level": "info",
            "pid": os.getpid(),
            "message": "request",
            "request_id": environ[REQUEST_ID],
            "method": environ["REQUEST_METHOD"],
            "path": environ["PATH_INFO"][:200],
            "status": status,
            "client": environ.get("REMOTE_ADDR"),
            "staff": environ.get(STAFF),
            "ms": round(seconds * 1000, 1),
        }
        with suppress(OSError):  # straight out, since a handler's lock would make taps queue
            os.write(2, orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
