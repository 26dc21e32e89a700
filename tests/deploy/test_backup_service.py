"""The backup's unit. `tests/cli/test_backups.py` runs its command."""

from configparser import ConfigParser

from dealerassist.service.incremental_backup import SECONDS_BETWEEN_STEPS
from tests.deploy.parts import DEPLOY, command_of


def test_it_is_back_within_the_minute_however_it_ends():
    unit = ConfigParser()
    unit.read(DEPLOY / "dealerassist-backup.service")
    assert (unit["Service"]["Restart"], unit["Unit"]["StartLimitIntervalSec"]) == ("always", "0")
    assert 2 * SECONDS_BETWEEN_STEPS + unit["Service"].getint("RestartSec") < 60
    assert unit["Service"]["ReadWritePaths"] == command_of("dealerassist-backup", {})[-1]


def test_compose_runs_the_same_command_on_a_volume():
    command, compose = command_of("dealerassist-backup", {}), (DEPLOY / "compose.yaml").read_text()
    assert f"command: [{', '.join(command)}]" in compose
    assert f"backups:{command[-1]}]" in compose
