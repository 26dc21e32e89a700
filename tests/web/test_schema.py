"""schemathesis sends what the OpenAPI document allows and what it forbids, and holds each answer to the document."""

from uuid import uuid4

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from dealerassist.service import checkpoints
from tests.support.client import app_for
from tests.support.room import BADGES, TABLE

pytestmark = pytest.mark.slow

LONG = not settings().derandomize
EXAMPLES = 25 if LONG else 3  # of each operation, valid and invalid
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]
IN_PATH = {"table": TABLE, "round": 1, "patron": 2, "person": 3, "name": "rounds"}
METHODS = ("get", "post", "put", "patch", "delete")  # what takes something away goes last


# PostgreSQL is the stricter of the two about text and numbers.
@pytest.mark.parametrize("url", ["postgresql", *(["sqlite"] if LONG else [])], indirect=True)
def test_no_request_breaks_the_server_or_departs_from_the_document(room):
    room.dealer("201").short_bank_round()
    checkpoints.sign(room.service)
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app_for(room))
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda o: METHODS.index(o.method))
    faults, statuses = [], set()
    for operation in operations:
        for mode in GenerationMode:
            try:
                _try(room, operation, mode, statuses)
            except (Exception, BaseExceptionGroup) as fault:
                faults.append(f"{operation.label}, {mode.value}: {fault!r}"[:1000])
    assert faults == []
    assert statuses >= {200, 201, 204, 400, 403, 404, 409, 422}


def _try(room, operation, mode, statuses):
    roles = operation.definition.raw.get("x-roles", ["supervisor"])
    login = room.token(BADGES["supervisor" if "supervisor" in roles else roles[0]])
    if "/commands/" in operation.path and room.table().dealer != login.actor.dealer:
        room.dealer(actor=login.actor)

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(operation.as_strategy(generation_mode=mode), st.booleans())
    def send(case, made_up):
        if mode is GenerationMode.POSITIVE and not made_up:
            _aim_at_the_room(case, room)
        response = case.call(headers={"Authorization": f"Bearer {login.token}"})
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    send()


def _aim_at_the_room(case, room):
    """Made-up names, versions and PINs would all be refused at the door."""
    in_body = {"version": room.table().version, "supervisor": {"badge": "202", "pin": "4444"}}
    in_headers = {"Idempotency-Key": uuid4().hex}
    for sent, real in ((case.path_parameters, IN_PATH), (case.headers, in_headers), (case.body, in_body)):
        if hasattr(sent, "keys"):
            sent.update({name: value for name, value in real.items() if name in sent})
