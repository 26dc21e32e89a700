"""A supervisor's change to a table's limits and fees."""

from dataclasses import asdict
from typing import Any

from marshmallow import fields

from dealerassist.common.fields import whole, yes_or_no
from dealerassist.common.refusal import Refusal
from dealerassist.room.approved_limits import Spread, read_spread
from dealerassist.room.fee_schedules import fees_in_words
from dealerassist.service import fee_schedules, table_limits
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions.base import ActionCall, Form, action
from dealerassist.web.actions.schedules import GivenLimitsSchema
from dealerassist.web.forms import number


def _choice_form(form: Form) -> dict[str, Any]:
    """Each choice is a schedule's id, a space, and the limits."""
    if "choice" not in form:
        raise Refusal("bad-request", "Choose the new limits.")
    schedule, _, limits = form["choice"].partition(" ")
    return {
        "fee_schedule": number(schedule, "The schedule"),
        "limits": asdict(read_spread(limits)),
        "no_cards_are_out": "no_cards_are_out" in form,
    }


@action(
    "PUT /tables/<table>/limits",
    "sign",
    {
        "fee_schedule": whole(1, 2**31 - 1, "Its id.", required=True),
        "limits": fields.Nested(GivenLimitsSchema, required=True),
        "no_cards_are_out": yes_or_no(
            "In poker: start with this hand, unless something has been entered for it.", load_default=False
        ),
    },
    edits=True,
    from_form=_choice_form,
)
def change_limits(call: ActionCall, table: str, fee_schedule: int, limits: Spread, no_cards_are_out: bool) -> Reply:
    """Put a table on a fee schedule, at limits that the schedule is approved for, from its next round."""
    after = table_limits.change(call.service, call.actor, table, fee_schedule, limits, no_cards_are_out, call.seen)
    rules = after.next_rules or after.rules
    when = "From its next round" if after.next_rules else "From now"
    said = f"{when}, table {after.id} is {rules.stakes}, with {fees_in_words(rules.fees)}."
    if fee_schedules.needs_a_jackpot_box(after):
        said += " Put a jackpot box on: no new hand is dealt there without one."
    return {"message": said, "version": rules.version, "in_force": after.next_rules is None}
