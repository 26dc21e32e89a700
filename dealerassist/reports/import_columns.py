"""The columns of each file that can be imported, in the order that its reader takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from dealerassist.reports.formats.headers import Column, with_parts

_PARTS_OF_A_NAME = (
    Column("First name", ("First", "Given name", "Forename", "FName")),
    Column("Middle name", ("Middle", "Middle initial", "MI"), optional=True),
    Column("Last name", ("Last", "Surname", "Family name", "LName")),
    Column("Suffix", optional=True),
)


def _numbered(*nouns: str) -> tuple[str, ...]:
    return tuple(f"{noun} {word}" for noun in nouns for word in ("number", "ID"))


STAFF = (
    Column("Badge", ("Badge number", "Employee number"), _numbered("Badge", "Employee", "Emp", "Staff")),
    Column("Name", ("Full name",), ("Employee name", "Staff name"), parts=_PARTS_OF_A_NAME),
    Column("Role", ("Position",), ("Job title", "Job", "Title")),
)
_CARD = Column(
    "Card",
    ("Card number",),
    ("Player card", "Players card", "Club card", *_numbered("Card", "Player card", "Patron", "Player", "Member")),
)
_PATRONS_NAME = Column(
    "Name", ("Full name", "Patron"), ("Patron name", "Player name", "Member name"), parts=_PARTS_OF_A_NAME
)
PATRONS = (
    _CARD,
    _PATRONS_NAME,
    Column("Company", (), ("Company name",), optional=True),
    Column("Badge", ("Badge number",), optional=True),
    Column("Staff", ("Is staff",), optional=True),
)
BARS = (
    replace(_CARD, optional=True),
    replace(_PATRONS_NAME, unless="Card"),
    Column("Kind", ("Type",), ("Kind of bar", "Bar type", "Exclusion type", "Category"), optional=True),
    Column(
        "Until",
        ("Last day", "Through"),
        ("End", "Ends", "End date", "Expires", "Expiry", "Expiry date", "Expiration", "Expiration date"),
        optional=True,
    ),
    Column("Reason", (), ("Note", "Notes", "Comment", "Comments"), optional=True),
    Column("Born", ("Date of birth", "Birth date", "DOB"), ("Birthday", "Year of birth", "Birth year"), optional=True),
)
COUNTS = (
    Column("Box", ("Box number", "Drop box"), _numbered("Box", "Drop box")),
    Column("Count", ("Counted", "Amount"), ("Amount counted", "Count amount"), is_money=True),
    Column("Counters", ("Counter", "Counted by"), ("Count team",)),
    Column("Day", ("Date", "Gaming day"), ("Gaming date",), optional=True),
    Column("Table", (), _numbered("Table"), optional=True),
    Column("Shift", optional=True),
    Column("Placed", optional=True),
)
CHART = (Column("Hand", ("Tiles",)), Column("High", ("High hand",)), Column("Low", ("Low hand",)))


def chosen_headings(columns: Sequence[Column], query: Mapping[str, str]) -> dict[str, str]:
    """The headings that a request gives, by the name of each one's column."""
    given = {column.name: query.get(column.parameter, "").strip() for column in with_parts(columns)}
    return {name: heading for name, heading in given.items() if heading}
