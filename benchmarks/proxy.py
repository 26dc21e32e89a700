"""nginx on loopback, set up by deploy/nginx.conf. The tests of that file start it this way too."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

SITE = Path(__file__).parents[1] / "deploy/nginx.conf"
CERTIFICATE = "chain.pem"


def program() -> str | None:
    """None unless openssl is there too, to make its certificate."""
    return shutil.which("openssl") and shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def nginx(
    folder: Path, port: int, upstream: int, changes: Mapping[str, str] | None = None, other_sites: str = ""
) -> Iterator[None]:
    """Our site, inside a main file that logs as Debian's does. Every log is a .log file in the folder."""
    if not (found := program()):
        raise SystemExit("This benchmark needs nginx and openssl.")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=room -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", "key.pem", "-out", CERTIFICATE]
    subprocess.run([*certify.split(), *files], cwd=folder, check=True, capture_output=True)
    site = SITE.read_text()
    here = {"listen 443": f"listen 127.0.0.1:{port}", ":8000": f":{upstream}", **(changes or {})}
    for old, new in (here | dict.fromkeys(("/etc/dealerassist/tls", "/var/log/nginx"), str(folder))).items():
        assert old in site
        site = site.replace(old, new)
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    top = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log info;"
    http = f"access_log {folder}/access.log; {temporary}\n{site}\n{other_sites}"
    (folder / "nginx.conf").write_text(f"{top} events {{ worker_connections 768; }} http {{ {http} }}")
    with subprocess.Popen([found, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():
                if process.poll() is not None:
                    raise RuntimeError("nginx did not start.")
                time.sleep(0.02)
            yield
        finally:
            process.terminate()
