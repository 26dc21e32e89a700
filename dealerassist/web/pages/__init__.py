"""The pages."""

from datetime import datetime

from flask import Flask, g

from dealerassist.common.messages import say
from dealerassist.common.money import dollars, signed_dollars
from dealerassist.reports import import_columns
from dealerassist.reports.formats.headers import with_parts
from dealerassist.room.corrections.figures import RESOLUTIONS
from dealerassist.room.exams import game_name, minutes_and_seconds
from dealerassist.room.round_events import over_or_short, resolved_in_words
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.banked.bets import name_of
from dealerassist.rules.poker.showdown import why_returned
from dealerassist.screen import language
from dealerassist.screen.text_width import width
from dealerassist.service.command_schemas import SCHEMAS
from dealerassist.table.closing import round_name, why_forgone
from dealerassist.table.parties import THE_TABLE, bank_number, wager_at
from dealerassist.table.payouts import verdict
from dealerassist.web import forms
from dealerassist.web.actions import ACTIONS
from dealerassist.web.pages import (
    exams,
    floor,
    form_posts,
    home,
    incidents,
    languages,
    login,
    patrons,
    practice,
    reports,
    rounds,
    sections,
    setup,
    table_limits,
    tablet,
)
from dealerassist.web.pages.practice import first_round


def install(app: Flask) -> None:
    app.jinja_env.filters.update(
        with_parts=with_parts,
        dollars=dollars,
        signed=signed_dollars,
        typed=lambda cents: dollars(cents).replace("$", "").replace(",", ""),
        verdict=verdict,
        bet_name=name_of,
        why_returned=why_returned,
        why_forgone=why_forgone,
        over_or_short=over_or_short,
        room_time=_room_time,
        round_name=round_name,
        game_name=game_name,
        minutes_and_seconds=minutes_and_seconds,
        words=language.words,
        in_english=language.in_english,
        width=width,
    )
    schemas = SCHEMAS | {name: action.schema for name, action in ACTIONS.items()}
    app.jinja_env.globals.update(
        import_columns=import_columns,
        inputs_of=lambda name: forms.inputs(schemas[name]),
        RESOLUTIONS=RESOLUTIONS,
        resolved_in_words=resolved_in_words,
        wager_at=wager_at,
        bank_number=bank_number,
        THE_TABLE=THE_TABLE,
        say=say,
        tr=language.tr,
        tr_count=language.tr_count,
        tr_as=language.tr_as,
    )
    app.context_processor(lambda: {"actor": g.get("actor")})
    for module in (
        home,
        login,
        languages,
        tablet,
        practice,
        first_round,
        floor,
        exams,
        incidents,
        patrons,
        rounds,
        reports,
        setup,
        sections,
        table_limits,
        form_posts,
    ):
        app.register_blueprint(module.routes)


def _room_time(at: str, room: RoomSettings, form: str = "%b %-d, %H:%M:%S") -> str:
    return datetime.fromisoformat(at).astimezone(room.zone).strftime(form)
