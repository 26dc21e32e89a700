"""Running the app under gunicorn."""

import logging
import socket
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address
from pathlib import Path
from typing import Any, NoReturn

from flask import Flask
from gunicorn import systemd
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from dealerassist.common.refusal import Refusal
from dealerassist.reports import export_process
from dealerassist.service import rooms, upkeep
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.store.database import Database
from dealerassist.web import server_log
from dealerassist.web.app import create_app
from dealerassist.web.metrics import Meter
from dealerassist.web.tuning import KEEPALIVE_SECONDS, THREADS, WORKER_CLASS, keep_memory_flat, keep_pauses_short


@dataclass(frozen=True, slots=True)
class Listener:
    host: str
    port: int
    tls: tuple[str, str] | None = None  # the certificate's file, and the key's
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()

    def bind(self, loopback_only: bool = False) -> socket.socket:
        """Bound before gunicorn starts, so that a busy port is one clear sentence.

        A socket from systemd is used as it is. It stays open over a restart, so taps wait in its queue.
        """
        try:
            given = socket.socket(fileno=systemd.SD_LISTEN_FDS_START) if systemd.listen_fds() else None
            if given and given.family == socket.AF_UNIX:
                raise Refusal("bad-request", "The socket from systemd must be TCP, so that its clients have addresses.")
            family, *_, address = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)[0]
            if not ip_address((given.getsockname() if given else address)[0]).is_loopback:
                self._check_exposure(loopback_only)
            if self.tls:
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(*self.tls)
            return given or socket.create_server(address, family=family, backlog=2048)
        except ssl.SSLError as error:
            raise Refusal("bad-request", f"The certificate and key cannot be used: {error}") from None
        except OSError as error:
            raise Refusal("unavailable", f"Cannot listen on {self.host}:{self.port}. {error.strerror}.") from None

    def _check_exposure(self, loopback_only: bool) -> None:
        if loopback_only:
            raise Refusal("bad-request", "The sample room's secrets are public, so it listens only on loopback.")
        if not self.tls and not self.proxies:
            raise Refusal(
                "bad-request",
                "Beyond loopback, PINs would cross the network in the clear. Give --cert and --key, or --proxy.",
            )


def run(
    folder: Path,
    url: str | None,
    listener: Listener,
    listening: socket.socket,
    workers: int,
    ready: Callable[[str], None],
    log_level: str = "info",
    make_service: Callable[[Database], Service] = Service,
    tuning: Mapping[str, Any] | None = None,
) -> None:
    host, port = listening.getsockname()[:2]
    address = f"{'https' if listener.tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
    cookie_key = rooms.cookie_key(folder)
    meter = Meter()
    settings = {
        "workers": workers,
        "threads": THREADS,
        "keepalive": KEEPALIVE_SECONDS,
        "graceful_timeout": 10,
        "loglevel": log_level,
        **(tuning or {}),
        "bind": f"fd://{listening.detach()}",
        "worker_class": WORKER_CLASS,
        "preload_app": False,  # each worker needs its own connections and upkeep
        "logger_class": _JsonLogger,
        "post_fork": lambda server, worker: meter.use_slot(worker.age),
        "control_socket_disable": True,
        "forwarded_allow_ips": "",  # the app reads forwarded headers itself, and only from a declared proxy
        "when_ready": lambda server: ready(address),
        **({"certfile": listener.tls[0], "keyfile": listener.tls[1]} if listener.tls else {}),
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in settings.items():
                if name in self.cfg.settings:
                    self.cfg.set(name, value)

        def load(self) -> Flask:
            service = make_service(Database(folder, url))
            service.clock_watch.start()
            threading.Thread(target=_keep_up, args=(service,), daemon=True).start()
            app = create_app(service, cookie_key, secure=bool(listener.tls), proxies=listener.proxies, meter=meter)
            _keep_taps_quick(app)
            _soon(export_process.get_ready)
            return app

    keep_memory_flat()
    Server().run()


def _soon(job: Callable[[], None]) -> None:
    """Once the first taps have been answered."""
    timer = threading.Timer(upkeep.EVERY_SECONDS, job)
    timer.daemon = True
    timer.start()


def _keep_taps_quick(app: Flask) -> None:
    table_state.warm_up()
    for name in app.jinja_env.list_templates(filter_func=lambda name: name.startswith(("table/", "pieces/"))):
        app.jinja_env.get_template(name)
    keep_pauses_short()


class _JsonLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        server_log.start(cfg.loglevel, self.error_log)


def _keep_up(service: Service) -> NoReturn:
    while True:
        time.sleep(upkeep.EVERY_SECONDS)
        try:
            upkeep.tick(service)
        except Exception:
            logging.getLogger(__name__).exception("Upkeep failed, and will be tried again.")
