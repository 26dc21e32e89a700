"""Every type of entry, and the JSON Schema of its `data` in each format.

A type or a message is known once its module has been imported, so this imports them all.
"""

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

import orjson
from pydantic import TypeAdapter

from dealerassist.common.json_forms import adapter
from dealerassist.table import event

for _module in (
    "room.events",
    "room.exams",
    "room.fee_schedule_events",
    "room.proof_events",
    "room.round_events",
    "room.sections",
    "room.alarm_messages",
    "room.lost_play_messages",
    "room.corrections.wording",
    "table.any_table",
):
    import_module(f"dealerassist.{_module}")

EVENT_TYPES = event.EVENT_TYPES
FORMAT = 2


@cache
def schemas() -> dict[str, Any]:
    """As OpenAPI components: `v2.wager.set` is that type's data in format 2, and `v2.Part` is something that it holds.

    Today's come from the events' classes. Those of an earlier format were saved when it was replaced.
    """
    earlier = orjson.loads((files(__package__) / "format_1_schemas.json").read_bytes())
    by_type, shared = TypeAdapter.json_schemas(
        [(name, "validation", adapter(kind)) for name, kind in sorted(EVENT_TYPES.items())],
        ref_template=f"#/components/schemas/v{FORMAT}.{{model}}",
    )
    found = shared["$defs"]
    for (name, _), reference in by_type.items():
        found[name] = found.pop(reference["$ref"].rpartition(".")[2]) | {"title": name}
    return {**earlier, **{f"v{FORMAT}.{name}": schema for name, schema in found.items()}}
