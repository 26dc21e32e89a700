"""Starting the parts that deploy/ configures, on loopback."""

import re
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks import proxy
from tests.support import machine

DEPLOY = Path(__file__).parents[2] / "deploy"


def command_of(unit, paths):
    """The arguments that a unit gives the program, with these paths in place of its own."""
    line = re.search(r"^ExecStart=\S+ (.+)", (DEPLOY / f"{unit}.service").read_text(), re.MULTILINE)[1]
    for its_own, ours in paths.items():
        line = line.replace(its_own, str(ours))
    return line.split()


def serve_as_the_unit_does():
    return command_of("dealerassist", {"/etc/dealerassist": DEPLOY})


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
