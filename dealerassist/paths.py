"""Where the project's folders and the room's files are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent
# A wheel carries the checkout's top-level folders inside the package.
_TOP = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

TEMPLATES = _TOP / "templates"
MIGRATIONS = _TOP / "migrations"
LOCALE = _PACKAGE / "locale"
STATIC = _PACKAGE / "web" / "static"


def data_folder() -> Path:
    return Path(os.environ.get("DEALERASSIST_DATA") or user_data_path("dealerassist")).expanduser().absolute()


def demo_folder(house_banked: bool = False) -> Path:
    return user_data_path("dealerassist-demo-house" if house_banked else "dealerassist-demo")


def database_url() -> str | None:
    return os.environ.get("DEALERASSIST_DATABASE_URL") or None


def checkpoint_folder() -> Path | None:
    return Path(folder).expanduser() if (folder := os.environ.get("DEALERASSIST_CHECKPOINTS")) else None
