"""The verifier that goes in a packet: a wheel of this program's own code, without its server, demo and fonts.

Reports change from one version to the next, so a packet is checked by the version that made it.
"""

import base64
import io
import zipfile
from collections.abc import Iterator
from hashlib import sha256
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_LEFT_OUT = {"web", "demo", "fonts", "_bundled", "__pycache__"}
_KINDS = {".py", ".toml", ".json"}


def version() -> str:
    return metadata.version("dealerassist")


def file_name() -> str:
    return f"verifier/dealerassist_verifier-{version()}-py3-none-any.whl"


def files() -> dict[str, bytes]:
    """All that the wheel holds, by name."""
    about = f"dealerassist_verifier-{version()}.dist-info"
    needs = [f"Requires-Dist: {each}" for each in metadata.requires("dealerassist") or () if "extra ==" not in each]
    described = [
        "Metadata-Version: 2.1",
        "Name: dealerassist-verifier",
        f"Version: {version()}",
        f"Requires-Python: {metadata.metadata('dealerassist')['Requires-Python']}",
        *sorted(needs),
    ]
    found = dict(_code()) | {
        f"{about}/METADATA": "\n".join([*described, ""]).encode(),
        f"{about}/WHEEL": b"Wheel-Version: 1.0\nGenerator: dealerassist\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": b"[console_scripts]\ndealerassist-verify = dealerassist.cli.verify:verify\n",
    }
    record = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in found.items()]
    return found | {f"{about}/RECORD": "".join([*record, f"{about}/RECORD,,\n"]).encode()}


def _code() -> Iterator[tuple[str, bytes]]:
    for path in sorted(_PACKAGE.rglob("*")):
        within = path.relative_to(_PACKAGE)
        if path.suffix in _KINDS and not _LEFT_OUT.intersection(within.parts):
            yield f"dealerassist/{within.as_posix()}", path.read_bytes()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()


def wheel() -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files().items():
            archive.writestr(name, content)
    return out.getvalue()


def is_the_running_one() -> bool:
    """Whether this program was itself installed from a packet."""
    return not (_PACKAGE / "web").is_dir()


def differences(given: bytes) -> list[str]:
    """The files in which a packet's wheel differs from the one that this program would make."""
    ours = files()
    with zipfile.ZipFile(io.BytesIO(given)) as archive:
        names = archive.namelist()

        def is_the_same(name: str) -> bool:
            if name not in ours or names.count(name) != 1:
                return False
            with archive.open(name) as file:
                return file.read(len(ours[name]) + 1) == ours[name]

        return [name for name in dict.fromkeys([*ours, *names]) if not is_the_same(name)]
