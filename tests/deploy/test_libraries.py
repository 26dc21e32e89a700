"""What we assume of libraries, beyond what they document. A failure here says which of our files to read again."""

import io
import socket
import tomllib
from concurrent.futures import Future
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from unittest.mock import Mock

import pytest
from flask import Request
from flask_smorest import Api
from gunicorn import systemd
from gunicorn.config import Config
from gunicorn.workers import gthread
from openpyxl import Workbook
from packaging.requirements import Requirement

from dealerassist.reports.formats import pdf_fonts, workbooks
from dealerassist.web.gunicorn_worker import Worker
from tests.support.client import app_for

ROOT = Path(__file__).parents[2]
BOUNDED = ("flask-smorest", "flask-swagger-ui", "gunicorn", "openpyxl", "reportlab", "sqlalchemy", "werkzeug")


@pytest.mark.parametrize("name", BOUNDED)
def test_a_library_whose_internals_we_use_has_an_upper_bound(name):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    [allowed] = [each.specifier for each in map(Requirement, listed) if each.name == name]
    assert "<" in {bound.operator for bound in allowed}
    assert version(name) in allowed


class TestGunicorn:
    """web/worker.py overrides these methods of the threaded worker."""

    @pytest.fixture
    def make(self):
        made = []

        def make(kind=gthread.ThreadWorker):
            made.append(worker := kind(1, 1, [], None, 30, Config(), Mock()))
            worker.nr_conns, worker.poller = 1, Mock()
            return worker

        yield make
        for worker in made:
            worker.tmp.close()

    @pytest.fixture
    def ends(self):
        """gunicorn's connection, and the client's socket."""
        ours, client = socket.socketpair()
        with closing(ours), closing(client):
            yield gthread.TConn(Config(), ours, ("127.0.0.1", 1), ("127.0.0.1", 2)), client

    @staticmethod
    def finished(result):
        job = Future()
        job.set_result(result)
        return job

    def test_a_connection_goes_to_handle_on_a_thread_and_then_to_finish_request(self, make):
        worker, conn, job = make(), object(), self.finished(False)
        worker.tpool, worker.method_queue = Mock(**{"submit.return_value": job}), Mock()
        worker.enqueue_req(conn)
        worker.tpool.submit.assert_called_once_with(worker.handle, conn)
        worker.method_queue.defer.assert_called_once_with(worker.finish_request, conn, job)

    def test_handle_is_false_for_a_connection_to_close_and_true_for_one_to_keep(self, make, ends, monkeypatch):
        monkeypatch.setattr(gthread, "DEFAULT_WORKER_DATA_TIMEOUT", 0)
        (conn, client), worker = ends, make()
        assert worker.handle(conn), "web/worker.py would close a connection that has yet to send its request."
        client.close()
        assert not worker.handle(conn), "web/worker.py would leave the closing to the worker's loop."

    @pytest.mark.parametrize("kind", [gthread.ThreadWorker, Worker])
    def test_a_connection_that_is_over_is_closed_and_counted_off_once(self, make, ends, kind):
        (conn, client), worker = ends, make(kind)
        client.close()
        worker.finish_request(conn, self.finished(worker.handle(conn)))
        assert (worker.nr_conns, conn.sock.fileno()) == (0, -1), "web/worker.py must count as gunicorn does."

    def test_finish_request_does_no_more_for_a_closed_connection_than_ours_does(self, make):
        worker, conn = make(), Mock()
        before = dict(vars(worker))
        worker.finish_request(conn, self.finished(False))
        conn.close.assert_called_once_with(graceful=True)
        assert (vars(worker), worker.poller.mock_calls) == (before | {"nr_conns": 0}, []), "web/worker.py skips it."

    def test_notify_is_called_at_each_turn_of_the_loop_and_a_turn_waits_a_second_at_most(self, make):
        worker, waits = make(), []
        worker.notify, worker.is_parent_alive, worker.tpool, worker.nr_conns = Mock(), Mock(), Mock(), 0

        def wait(timeout):
            waits.append(timeout)
            worker.alive = len(waits) < 3
            return []

        worker.poller.select = wait
        worker.method_queue.init()
        worker.run()
        assert worker.notify.call_count >= 3, "web/worker.py checks its deadlines in notify."
        assert max(waits) <= 1, "web/worker.py would check its deadlines late."

    def test_it_finds_the_socket_that_systemd_passes(self, monkeypatch):
        monkeypatch.delenv("LISTEN_FDS", raising=False)
        assert (systemd.listen_fds(), systemd.SD_LISTEN_FDS_START) == (0, 3), "web/server.py uses both."


def test_werkzeug_keeps_a_body_that_has_been_read_where_we_look_for_it():
    request = Request.from_values(method="POST", data=b"a body")
    assert getattr(request, "_cached_data", None) is None
    request.get_data()
    assert getattr(request, "_cached_data", None) == b"a body", "web/api/bodies.py looks there."


def test_flask_smorest_adds_no_error_handler_over_ours(lite_room):
    assert hasattr(Api, "_register_error_handlers"), "web/api/__init__.py overrides it."
    handlers = app_for(lite_room).error_handler_spec[None][None].values()
    assert not [each for each in handlers if each.__module__.startswith("flask_smorest")]


def test_openpyxl_reads_a_workbook_only_through_the_archive_that_measures_it(monkeypatch):
    Workbook().save(file := io.BytesIO())
    monkeypatch.setattr(workbooks, "MAX_DEPTH", 0)
    with pytest.raises(Exception, match="more than can be read"):
        workbooks.WorkbookFile(file.getvalue()).open(formulas=False)


@pytest.mark.parametrize(
    ("font", "character"), [("NotoSans", "ễ"), ("NotoSansDevanagari", "र"), ("NotoSansCJK", "陈")], ids=pdf_fonts.FONTS
)
def test_reportlab_lists_the_characters_of_each_font(font, character):
    listed = pdf_fonts.load_font(font)
    assert ord(character) in listed, "reports/formats/pdf_fonts.py uses this."
    assert ord("ก") not in listed, "reports/formats/pdf_fonts.py uses this."


def test_reportlab_still_needs_our_fix_for_characters_above_ffff():
    unfixed = pdf_fonts._reportlab_unicode_map("font", [0x20BB7])
    assert "<20BB7>" in unfixed, "reports/formats/pdf_fonts.py may no longer need _unicode_map."
