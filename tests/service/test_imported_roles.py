"""How a staff file may spell a role."""

import pytest

from dealerassist.room.roles import ROLES
from dealerassist.service.imports import people

SPELLINGS = {role.capitalize(): role for role in ROLES} | {
    **dict.fromkeys(("Read only", "read only", "READ_ONLY", "ReadOnly", "Read \u2013 only."), "read-only"),
    **dict.fromkeys(("Floor Supervisor", "floor-supervisor", "Floor"), "supervisor"),
    **dict.fromkeys(("Poker Dealer", "Pai Gow dealer."), "dealer"),
}


def preview(room, roles):
    with room.database.read() as conn:
        return people.preview_staff(conn, [(str(n), [f"70{n}", "Ana Ruiz", role]) for n, role in enumerate(roles)])


def test_a_role_is_read_whatever_its_case_spaces_and_dashes(lite_room):
    found = preview(lite_room, SPELLINGS)
    assert (found.faults, [person["role"] for person in found.new]) == ([], [*SPELLINGS.values()])


@pytest.mark.parametrize("role", ["", "Read", "Nondealer", "Non-dealer", "Dealer manager"])
def test_any_other_role_is_refused(lite_room, role):
    (fault,) = preview(lite_room, [role]).faults
    assert "is not one of dealer, supervisor" in fault
