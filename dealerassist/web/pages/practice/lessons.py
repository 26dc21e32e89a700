"""How to play a banked game, by one table's rules."""

import re
from functools import partial

from flask import Blueprint, render_template, request, url_for

from dealerassist.practice import lesson
from dealerassist.practice.table import own_table
from dealerassist.screen import language
from dealerassist.service import house_way_charts
from dealerassist.table.any_table import rule_card
from dealerassist.web.auth import requires, service
from dealerassist.web.pages.practice.table import banked_table

routes = Blueprint("lessons", __name__)


@routes.get("/<table>/lesson")
@requires("signed-in")
def page(table: str) -> str:
    """`round` is the address of the practice round that the learner came from."""
    with service().database.read() as conn:
        found = banked_table(conn, table)
        examples = lesson.worked_examples(found.rules, own_table.context_of(partial(house_way_charts.find, conn)))
    came_from = request.args.get("round", "")
    came_from = came_from if re.fullmatch(r"/practice/[\w/?&=%.-]*", came_from, re.ASCII) else ""
    return render_template(
        "practice/lesson.html",
        table=found,
        job=lesson.the_dealers_job(found.rules),
        table_words=lesson.the_tables_words(found.rules),
        examples=examples,
        sections=rule_card(found.rules, language=language.current()),
        back=came_from or url_for("practice.games.game", table=found.id),
        onward=came_from or url_for("practice.table.deal", table=found.id, level="guided"),
    )
