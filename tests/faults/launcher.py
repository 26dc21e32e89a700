"""The real server, with a clock that the harness sets and a checkpoint several times a second."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from dealerassist import paths
from dealerassist.service import checkpoints, upkeep
from dealerassist.service.transaction import Service
from dealerassist.web.server import Listener, run


class Clock:
    """Behind the machine's by as many seconds as a file says, so that every process steps together."""

    def __init__(self, file):
        self.file = Path(file)

    def __call__(self):
        return datetime.now(UTC) - timedelta(seconds=self.behind())

    def behind(self):
        return int(self.file.read_text()) if self.file.exists() else 0

    def step_back(self, seconds):
        """Or ahead, by a negative number."""
        draft = self.file.with_suffix(".new")
        draft.write_text(str(self.behind() + seconds))
        draft.replace(self.file)


@click.command()
@click.argument("clock")
@click.option("--port", help="Ignored: any free port is taken, and named once it is bound.")
def serve(clock, port):
    upkeep.EVERY_SECONDS, checkpoints.EVERY = 0.5, timedelta(seconds=0.2)
    listener = Listener("127.0.0.1", 0)
    run(
        paths.data_folder(),
        paths.database_url(),
        listener,
        listener.bind(),
        workers=2,
        ready=lambda address: os.write(1, f"The room is at {address}\n".encode()),
        make_service=lambda database: Service(database, Clock(clock)),
    )


if __name__ == "__main__":
    serve()
