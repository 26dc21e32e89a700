"""Signing in and out, and enrolling a tablet."""

from typing import Annotated, Any, TypedDict

from flask_smorest import Blueprint
from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from dealerassist.common.fields import load, text
from dealerassist.languages.offered import LANGUAGES
from dealerassist.room.roles import Role, issuer_name
from dealerassist.service import queries, staff_languages, tablets
from dealerassist.service.auth import logins, sign_in
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.credentials import Secrets
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import body, route
from dealerassist.web.auth import actor, address, service

routes = Blueprint("sessions", __name__, description="Tokens for people and tablets.")


class SignInSchema(Schema):
    badge = text(200, required=True)
    password = text(200, "For a supervisor, compliance or an admin.")
    pin = text(200, "For a dealer or a supervisor, with `tablet`.")
    tablet = text(200, "The enrolled tablet's own token.", load_default="")
    new_password = text(200, "Replaces `password`. Needed if someone else set that.")
    new_pin = text(200, "Replaces `pin`, or a one-time PIN that came with a one-time `password`.")
    current_pin = text(200, "With a one-time `password`, from someone who has chosen their PIN.", load_default="")

    @validates_schema
    def one_secret(self, data: dict[str, str], **_: Any) -> None:
        if ("password" in data) == ("pin" in data):
            raise ValidationError("Give a password, or a PIN with the tablet's token.")


class PersonAnswer(TypedDict):
    id: int
    badge: str
    name: str
    role: Role
    tablet: int | None
    issuer: Annotated[int | None, "Who issued this token, unless they did themselves; 0 is the command line."]
    issuer_name: str | None
    language: Annotated[str | None, "The one that they have chosen."]


class LanguageSchema(Schema):
    language = fields.String(required=True, allow_none=True, validate=validate.OneOf(list(LANGUAGES)))


class SessionAnswer(TypedDict):
    token: Annotated[str, "Shown once."]
    expires: str
    staff: PersonAnswer


class EnrolmentSchema(Schema):
    code = text(200, "The one-time code.", required=True)


class TabletTokenAnswer(TypedDict):
    tablet: Annotated[str, "Send this with each PIN. Shown once."]


def _person(who: Actor) -> PersonAnswer:
    with service().database.read() as conn:
        name = None if who.issuer is None else issuer_name(who.issuer, queries.names(conn))
    return PersonAnswer(
        id=who.id,
        badge=who.badge,
        name=who.name,
        role=who.role,
        tablet=who.tablet,
        issuer=who.issuer,
        issuer_name=name,
        language=who.language,
    )


@route(routes, "POST /sessions", "nothing", schema_of(SessionAnswer), takes=SignInSchema(), status=201)
def start_session() -> SessionAnswer:
    """Sign in for twelve hours.

    On a tablet this ends the last sign-in, and a dealer takes over the tablet's table.
    A secret that someone else set is refused with `choose-secret`, until it comes with a new one.
    """
    given = load(SignInSchema(), body())
    new = Secrets(given.get("new_pin"), given.get("new_password"))
    if "pin" in given:
        issued = sign_in.with_pin(service(), given["badge"], given["pin"], given["tablet"], new)
    else:
        issued = sign_in.with_password(
            service(), given["badge"], given["password"], address(), new=new, current_pin=given["current_pin"]
        )
    return SessionAnswer(token=issued.token, expires=issued.expires, staff=_person(issued.actor))


@route(routes, "GET /sessions/current", "signed-in", schema_of(PersonAnswer))
def who_am_i() -> PersonAnswer:
    """Whose token this is."""
    return _person(actor())


@route(routes, "PUT /sessions/current/language", "signed-in", None, takes=LanguageSchema(), status=204)
def choose_language() -> None:
    """Choose your own language, for every token and tablet of yours. With null, `Accept-Language` decides."""
    staff_languages.choose(service(), actor(), load(LanguageSchema(), body())["language"])


@route(routes, "DELETE /sessions/current", "signed-in", None, status=204)
def end_session() -> None:
    """Sign out, and leave any table."""
    logins.sign_out(service(), actor())


@route(routes, "POST /enrolments", "nothing", schema_of(TabletTokenAnswer), takes=EnrolmentSchema(), status=201)
def enrol_tablet() -> TabletTokenAnswer:
    """Enrol a tablet by its one-time code."""
    code = load(EnrolmentSchema(), body())["code"]
    return TabletTokenAnswer(tablet=tablets.enrol(service(), code, address()))
