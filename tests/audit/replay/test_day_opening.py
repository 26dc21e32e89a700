"""Each table has an entry of its own as a gaming day opens."""

import pytest

from dealerassist.audit.hash_checks import Fault
from tests.support.evidence import said


def test_a_day_cannot_open_without_one_of_its_tables(forger, tmp_path):
    last = forger.find("day.table_opened")[-1]
    heartbeat = last | {"type": "log.heartbeat", "table": None, "round": None, "data": {}}
    with pytest.raises(Fault, match="For the tables as gaming day"):
        said(forger.rewrite({last["seq"]: heartbeat}).whole(), tmp_path)


def test_a_tables_opening_cannot_be_filed_under_another_table(forger, tmp_path):
    *_, other, last = forger.find("day.table_opened")
    misfiled = last | {"table": other["table"], "data": last["data"] | {"entry_counts": {}}}
    with pytest.raises(Fault, match="its day, table and round"):
        said(forger.rewrite({last["seq"]: misfiled}).whole(), tmp_path)
