"""Keeping a command from being suspended while it shares the database with a server."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click


@contextmanager
def never_suspended() -> Iterator[None]:
    """Ctrl-Z in the middle of a write would keep the write lock, and every table would wait.

    The signal is ignored, not handled, because worker processes inherit only that. No program can ignore SIGSTOP.
    """
    if sys.stderr.isatty():
        click.echo("Ctrl-Z is ignored, since tables would wait for a suspended write. Ctrl-C is safe.", err=True)
    before = signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, before)
