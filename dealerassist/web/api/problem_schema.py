"""The schema of a refusal, which `web/problems.py` builds."""

from marshmallow import Schema

from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.schemas import number, one, words
from dealerassist.web.api.table_answers import TableAnswer


class ProblemSchema(Schema):
    type = words()
    title = words()
    status = number()
    code = words("Stable; see docs/api.md.")
    detail = words("A sentence that a dealer can read.")
    field = words("The input at fault, where it is one input.", always=False)
    table = one(schema_of(TableAnswer), "With `stale`: the table as it is now.", always=False)
