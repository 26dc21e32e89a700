"""The acceptance cases, which a separate reference program computed."""

import json
from pathlib import Path

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.banked.request_schema import read_request

FILES = sorted((Path(__file__).parent / "cases").glob("*.jsonl"))


def halves(hand):
    return sorted(sorted(half.split()) for half in hand.split("/"))


def like(got, want):
    """As much of `got` as `want` speaks of."""
    if isinstance(want, dict) and "any_of" in want:
        return want if halves(got) in map(halves, want["any_of"]) else got
    if isinstance(want, dict) and isinstance(got, dict):
        return {name: like(got.get(name), value) for name, value in want.items()}
    if isinstance(want, list) and isinstance(got, list) and len(want) == len(got):
        return [*map(like, got, want)]
    return got


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_case_is_ruled_as_the_reference_rules_it(file):
    for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        try:
            answer, logged = registry.answer(case["request"]), read_request(case["request"]).to_json()
            assert registry.answer(logged) == answer, "a request as the log holds it rules the same"
        except Refusal as refusal:
            answer = {"error": {"code": refusal.code, "detail": refusal.detail}}
        assert like(answer, case["expect"]) == case["expect"], case["name"]
