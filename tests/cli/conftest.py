import pytest
from click.testing import CliRunner

from dealerassist.cli import main


@pytest.fixture
def run(lite_room):
    def run(line, exits=0):
        env = {"DEALERASSIST_DATA": str(lite_room.database.folder), "DEALERASSIST_DATABASE_URL": None}
        done = CliRunner().invoke(main, line, env=env, catch_exceptions=False)
        assert done.exit_code == exits, done.output
        return done.output

    return run
