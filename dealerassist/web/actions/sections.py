"""Changing the room's sections."""

from typing import Any

from dealerassist.common.fields import Several, text
from dealerassist.service import sections
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions.base import ActionCall, Form, action

MAX_TABLES = 500


def _tables() -> Several:
    return Several(text(40), 0, MAX_TABLES, metadata={"description": "All of them. Each leaves any other section."})


def _section_form(form: Form) -> dict[str, Any]:
    return {"name": form.get("name", "").strip(), "tables": form.getlist("tables")}


@action(
    "POST /sections",
    "set-up",
    {"name": text(200, required=True), "tables": _tables()},
    status=201,
    edits=True,
    from_form=_section_form,
)
def add_section(call: ActionCall, name: str, tables: list[str] | None = None) -> Reply:
    """Add a section."""
    added = sections.add(call.service, call.actor, name, tables or (), call.seen)
    return {"message": str(added), "id": added.id}


@action(
    "PATCH /sections/<int:section>",
    "set-up",
    {"name": text(200), "tables": _tables()},
    edits=True,
    from_form=_section_form,
)
def change_section(call: ActionCall, section: int, name: str | None = None, tables: list[str] | None = None) -> Reply:
    """Rename a section, or say which tables it has."""
    return {"message": str(sections.change(call.service, call.actor, section, name, tables, call.seen))}


@action("DELETE /sections/<int:section>", "set-up", {}, edits=True)
def remove_section(call: ActionCall, section: int) -> Reply:
    """Remove a section. Its tables are then in none."""
    removed = sections.remove(call.service, call.actor, section, call.seen)
    return {"message": f"The section “{removed.name}” is removed."}
