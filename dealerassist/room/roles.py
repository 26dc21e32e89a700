"""Who may do what."""

from typing import Literal, get_args

from dealerassist.table.event import Names

Role = Literal["dealer", "supervisor", "compliance", "admin", "read-only"]
Right = Literal["signed-in", "deal", "sign", "read", "count", "patrons", "bar", "exclusions", "set-up", "alarms"]
SecretKind = Literal["pin", "password"]
ROLES: tuple[Role, ...] = get_args(Role)

RIGHTS: dict[Role, tuple[Right, ...]] = {
    "dealer": ("signed-in", "deal"),
    "supervisor": ("signed-in", "deal", "sign", "read", "patrons", "bar", "alarms"),
    "compliance": ("signed-in", "read", "count", "bar", "exclusions", "alarms"),
    "admin": ("signed-in", "read", "patrons", "set-up", "alarms"),
    "read-only": ("signed-in", "read"),
}

SECRET_NAMES: dict[SecretKind, str] = {"pin": "PIN", "password": "password"}

IN_WORDS: dict[Right, str] = {
    "signed-in": "sign in",
    "deal": "act at a table",
    "sign": "sign for a change",
    "read": "read the log",
    "count": "enter counts and sign off reports",
    "patrons": "keep patrons' records",
    "set-up": "set the room up",
    "bar": "bar a patron",
    "exclusions": "manage self-exclusions and the state's bars",
    "alarms": "acknowledge alarms",
}

# A token that one staff member issues for another never carries these, whatever the role.
PERSONAL_RIGHTS: tuple[Right, ...] = ("sign", "count", "bar", "exclusions")
COMMAND_LINE = 0  # as the issuer of a token; no staff member has this id


def issuer_name(issuer: int, names: Names) -> str:
    return "the command line" if issuer == COMMAND_LINE else names.staff(issuer)


def has_pin(role: Role) -> bool:
    """A PIN is short, so it works only on an enrolled tablet or to sign at a table."""
    return "deal" in RIGHTS[role]


def has_password(role: Role) -> bool:
    return "read" in RIGHTS[role]
