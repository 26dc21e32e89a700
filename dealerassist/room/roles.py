"""Who may do what."""

from typing import Literal, get_args

Role = Literal["dealer", "supervisor", "compliance", "admin"]
Right = Literal["signed-in", "deal", "sign", "read", "count", "patrons", "set-up"]
ROLES: tuple[Role, ...] = get_args(Role)

RIGHTS: dict[Role, tuple[Right, ...]] = {
    "dealer": ("signed-in", "deal"),
    "supervisor": ("signed-in", "deal", "sign", "read", "patrons"),
    "compliance": ("signed-in", "read", "count"),
    "admin": ("signed-in", "read", "patrons", "set-up"),
}

IN_WORDS: dict[Right, str] = {
    "signed-in": "sign in",
    "deal": "act at a table",
    "sign": "sign for a change",
    "read": "read the log",
    "count": "enter counts and sign off reports",
    "patrons": "keep patrons' records",
    "set-up": "set the room up",
}


def has_pin(role: Role) -> bool:
    """A PIN is short, so it works only on an enrolled tablet or to sign at a table."""
    return "deal" in RIGHTS[role]


def has_password(role: Role) -> bool:
    return "read" in RIGHTS[role]
