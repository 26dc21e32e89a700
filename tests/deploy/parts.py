"""Starting the parts that deploy/ configures, on loopback."""

import os
import re
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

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
    """Our nginx.conf, inside a main file that logs as Debian's does. Every log is a .log file in the folder."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (program and shutil.which("openssl") and shutil.which("curl")):
        machine.missing("nginx, openssl or curl is not installed")
    port, site = machine.free_port(), (DEPLOY / "nginx.conf").read_text()
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=room -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*certify.split(), "-keyout", "key.pem", "-out", "chain.pem"], cwd=folder, check=True)
    here = {"listen 443": f"listen 127.0.0.1:{port}", ":8000": f":{upstream}", **(changes or {})}
    for old, new in (here | dict.fromkeys(("/etc/dealerassist/tls", "/var/log/nginx"), str(folder))).items():
        assert old in site
        site = site.replace(old, new)
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    top = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log info; events {{}}"
    http = f"access_log {folder}/access.log; {temporary}\n{site}\n{other_sites}"
    (folder / "nginx.conf").write_text(f"{top} http {{ {http} }}")
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():
                assert process.poll() is None
                time.sleep(0.02)
            yield port
        finally:
            process.terminate()
