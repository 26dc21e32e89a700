"""A table that is out of service. It takes no play and no new rules, and its past can still be put right."""

from dataclasses import dataclass

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table.base import BaseTable
from dealerassist.table.event import Event, Names


@dataclass(frozen=True)
class TableRetired(Event, logged_as="table.retired"):
    def words(self, names: Names) -> str:
        return "The table is retired."


@dataclass(frozen=True)
class TableReinstated(Event, logged_as="table.reinstated"):
    def words(self, names: Names) -> str:
        return "The table is brought back into service."


def require_in_service(table: BaseTable) -> None:
    if table.retired:
        raise Refusal("retired", say("Table {table} is retired. An admin can bring it back.", table=table.id))
