"""Bonus bets as a request gives them, and as the boxes of templates/setup/bet_boxes.html do."""

from collections.abc import Iterable
from typing import Any

from marshmallow import fields

from dealerassist.common.fields import Several
from dealerassist.common.json_forms import write_json
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.room.typed_bets import read_odds
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.banked.bets.offered import MAX_OFFERED, PayTableSchema, offered_from_json
from dealerassist.web.actions.base import Form
from dealerassist.web.forms import number


class OfferedBetSchema(PayTableSchema):
    """A pay table that needs only its bet."""

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = field_name == "bet"


def offered_field(**kwargs: Any) -> Several:
    doc = (
        "Every bonus bet that is offered, in order of settlement. One with no `pays` takes whatever it leaves out "
        "from its common pay table in `GET /bets`."
    )
    return Several(fields.Nested(OfferedBetSchema), 0, MAX_OFFERED, metadata={"description": doc}, **kwargs)


def as_pay_tables(offers: Iterable[dict[str, Any]]) -> tuple[PayTable, ...]:
    """They are checked with the rest of a table's rules."""
    return offered_from_json(offer if "pays" in offer else _common(offer["bet"]) | offer for offer in offers)


def _common(bet: str) -> dict[str, Any]:
    return write_json(BETS[bet].common) if bet in BETS else {"pays": {}}


def offered_in_form(form: Form) -> list[dict[str, Any]]:
    """Two bets with the same place change places, so that moving one needs no change to the other."""
    ticked = [bet for bet in form.getlist("offered") if bet]
    if unknown := set(ticked) - BETS.keys():
        raise Refusal("bad-request", f"There is no bonus bet {quoted(min(unknown))}.", field="offered")
    places = {bet: number(form.get(f"place.{bet}", str(n)), "Its place") for n, bet in enumerate(ticked, 1)}
    return [_pay_table(form, bet) for bet in sorted(ticked, key=lambda bet: (places[bet], -ticked.index(bet)))]


def _pay_table(form: Form, bet: str) -> dict[str, Any]:
    pays, envy = {}, {}
    for line in BETS[bet].lines:
        with about_field(f"pays.{bet}.{line}"):
            if odds := read_odds(form.get(f"pays.{bet}.{line}", "")):
                pays[line] = list(odds)
        if amount := _cents(form, f"envy.{bet}.{line}"):
            envy[line] = amount
    most, envy_from = _cents(form, f"max.{bet}"), _cents(form, f"envy_from.{bet}")
    if most == 0:
        raise Refusal("bad-request", "A maximum is more than $0. Leave it empty for none.", field=f"max.{bet}")
    return {"bet": bet, "pays": pays, "max": most, "envy": envy, "envy_from": envy_from or 0}


def _cents(form: Form, box: str) -> int | None:
    typed = form.get(box, "").strip()
    with about_field(box):
        return read_dollars(typed) if typed else None
