import pytest

from tests.faults.failures import ON_EITHER, ON_POSTGRESQL
from tests.faults.harness import KILLS, run

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_what_was_acknowledged_is_logged_once_through_every_fault(tmp_path, database):
    """On PostgreSQL this is two instances, each signing checkpoints of the one log."""
    counts = run(tmp_path, database, kills=len(KILLS), seed=1, tables=4)
    failures = [*ON_EITHER, *(ON_POSTGRESQL if database == "postgresql" else ())]
    happened = [*KILLS, *failures, "replies dropped", "races", "answered 'not confirmed'"]
    assert [what for what in [*happened, "rounds settled", "checkpoints held"] if not counts[what]] == []
