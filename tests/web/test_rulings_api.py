import json

import pytest

from dealerassist.web.api.schemas import RulingSchema
from tests.rules.banked.test_cases import FILES, like
from tests.support.client import Client, app_for


@pytest.fixture
def client(lite_room):
    return Client(app_for(lite_room), lite_room.token("301").token)


def test_the_api_rules_on_each_kind_of_banked_case_and_answers_as_its_document_says(client):
    for file in FILES:
        for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()[:10]):
            if "error" not in case["expect"]:
                answer = client.post("/api/v1/rulings", case["request"]).json
                assert like(answer, case["expect"]) == case["expect"], case["name"]
                assert RulingSchema().validate(answer) == {}, case["name"]


def test_the_document_describes_the_fields_of_bonus_bets_and_the_house(client):
    schemas = client.get("/api/v1/openapi.json").json["components"]["schemas"]
    fields = {
        "RulingRequest": ["offered", "coup", "house"],
        "Seat": ["makes"],
        "Settlement": ["bet", "line"],
        "HouseResult": ["net", "outcome"],
    }
    for schema, names in fields.items():
        assert [name for name in names if not schemas[schema]["properties"][name].get("description")] == []
