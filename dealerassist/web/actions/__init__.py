"""Changes away from the felt. Each is defined once, and is both a REST route and a form on a page."""

from dealerassist.web.actions import (
    compliance,
    exams,
    incidents,
    patrons,
    people,
    rounds,
    schedules,
    sections,
    setup,
    table_limits,
)
from dealerassist.web.actions.base import ACTIONS

__all__ = [
    "ACTIONS",
    "compliance",
    "exams",
    "incidents",
    "patrons",
    "people",
    "rounds",
    "schedules",
    "sections",
    "setup",
    "table_limits",
]
