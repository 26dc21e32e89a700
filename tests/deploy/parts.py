"""Starting the parts that deploy/ configures, on loopback."""

import re
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks import proxy
from tests.support import machine

DEPLOY = Path(__file__).parents[2] / "deploy"


def serve_as_the_unit_does():
    line = re.search(r"^ExecStart=\S+ (.+)", (DEPLOY / "dealerassist.service").read_text(), re.MULTILINE)[1]
    return line.replace("/etc/dealerassist", str(DEPLOY)).split()


def ask(conn, path, body=None, **headers):
    with closing(conn):
        conn.request("POST" if body else "GET", path, body, {name.replace("_", "-"): v for name, v in headers.items()})
        response = conn.getresponse()
        return response, response.read().decode()


@contextmanager
def nginx(folder, upstream, changes=None, other_sites=""):
    if not (proxy.program() and shutil.which("curl")):
        machine.missing("nginx, openssl or curl is not installed")
    port = machine.free_port()
    with proxy.nginx(folder, port, upstream, changes, other_sites):
        yield port
