"""The `dealerassist` command."""

import gc
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

import click

from dealerassist.common.refusal import Refusal

# A command's module is imported only when it runs, so that `rule` starts without Flask or SQL.
_MODULES = {
    "demo": "demo",
    "simulate": "demo",
    "init": "init",
    "serve": "serve",
    "staff": "staff",
    "token": "staff",
    "tablet": "tablets",
    "table": "tables",
    "fee-schedule": "fee_schedules",
    "section": "sections",
    "patron": "patrons",
    "game": "games",
    "require-pass": "passes",
    "house-way": "house_way",
    "rule": "rule",
    "translations": "translations",
    "export": "export",
    "counts": "export",
    "verify": "verify",
    "rebuild": "verify",
    **dict.fromkeys(("backup", "backups", "restore"), "backups"),
    **dict.fromkeys(("move", "upgrade", "seal", "key", "refile"), "maintenance"),
}


def _imported(name: str) -> ModuleType:
    """What an import makes is never garbage, so the collector is kept from walking it, now and at exit."""
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
        finally:
            gc.freeze()
            gc.enable()
    return sys.modules[name]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(_imported(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.detail) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="dealerassist")
def main() -> None:
    """Guide dealers through cardroom table games, and keep a log that nobody can quietly change.

    \b
    DEALERASSIST_DATA          the room's folder (default: your user data folder)
    DEALERASSIST_DATABASE_URL  a PostgreSQL URL, in place of SQLite
    DEALERASSIST_CHECKPOINTS   a folder to copy every checkpoint to
    """
