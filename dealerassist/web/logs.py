"""The server's own log: one line of JSON for each request and each message."""

import logging
import re
import secrets
from datetime import UTC, datetime

import orjson
from flask import Response, g, has_request_context, request

from dealerassist.audit.entry import stamp

_REQUESTS = logging.getLogger("dealerassist.requests")
_ID = re.compile(r"[\w-]{8,64}", re.ASCII)


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": stamp(datetime.fromtimestamp(record.created, UTC)),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": record.getMessage().encode(errors="replace").decode(),
            **({"request_id": request_id()} if has_request_context() else {}),
            **({"trace": self.formatException(record.exc_info)} if record.exc_info else {}),
            **getattr(record, "fields", {}),
        }
        return orjson.dumps(line).decode()


def start(level: str, *others: logging.Logger) -> None:
    logging.basicConfig(level=logging.WARNING)
    _REQUESTS.setLevel(level.upper())
    for logger in (logging.getLogger(), *others):
        for handler in logger.handlers:
            handler.setFormatter(Json())


def request_id() -> str:
    """The proxy's or the client's, so that their logs and ours can be laid side by side."""
    if "request_id" not in g:
        given = request.headers.get("X-Request-ID", "")
        g.request_id = given if _ID.fullmatch(given) else secrets.token_hex(16)
    return str(g.request_id)


def answered(response: Response, seconds: float) -> None:
    """Never the query or the body, which may hold a card number or a PIN; nor a poll that found nothing new."""
    response.headers["X-Request-ID"] = request_id()
    if response.status_code != 304:
        fields = {"method": request.method, "path": request.path[:200], "status": response.status_code}
        who = {"client": request.remote_addr, "staff": g.actor.id if "actor" in g else None}
        _REQUESTS.info("request", extra={"fields": fields | who | {"ms": round(seconds * 1000, 1)}})
