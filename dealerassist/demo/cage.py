"""Fills and credits, which keep a simulated house table's tray near what it opened with."""

from dealerassist.demo import sample
from dealerassist.service.transaction import Service
from dealerassist.store import table_state, trays
from dealerassist.table.floor_commands import MoveChips

TRAY = 1_000_000  # what a house table opens with
STACK = 100_000  # chips go to and from the cage in whole stacks


def in_the_tray(service: Service, table_id: str) -> int:
    with service.database.read() as conn:
        tray = trays.of_table(conn, table_id)
    assert tray
    return tray.on_record


def level(service: Service, table_id: str) -> None:
    held = in_the_tray(service, table_id)
    if stacks := abs(held - TRAY) // STACK:
        move(service, table_id, "fill" if held < TRAY else "credit", stacks * STACK)


def move(service: Service, table_id: str, kind: str, amount: int) -> None:
    after = in_the_tray(service, table_id) + (amount if kind == "fill" else -amount)
    with service.database.read() as conn:
        slip = f"S-{table_id}-{table_state.load(conn, table_id).version}"
    sample.sign_for(service, table_id, MoveChips(kind, amount, after, slip))
