"""Choosing one's own language, and what templates need to speak one."""

import re
from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from dealerassist.common.messages import ENGLISH
from dealerassist.languages.offered import LANGUAGES
from dealerassist.languages.script_texts import script_texts
from dealerassist.screen import language
from dealerassist.service import staff_languages
from dealerassist.web import request_language
from dealerassist.web.auth import actor, requires, service

routes = Blueprint("languages", __name__)
routes.add_app_template_global(language.current_tag, "language_tag")
routes.add_app_template_global(LANGUAGES.values, "languages")


@routes.get("/language")
@requires("signed-in")
def form() -> str:
    return render_template("language.html")


@routes.post("/language")
@requires("signed-in")
def choose() -> Response:
    staff_languages.choose(service(), actor(), request.form.get("language", ""))
    came_from = request.form.get("next", "")
    is_ours = re.fullmatch(r"/\w[\w/?&=%.,:+-]*", came_from, re.ASCII)
    return redirect(came_from if is_ours else url_for("home.start", back=1), 303)


@routes.app_template_global()
def texts_for_scripts() -> dict[str, str]:
    """Each text of the pages' scripts, by its English. An English page needs none."""
    spoken = language.current()
    return {} if spoken is ENGLISH else {text: spoken.gettext(text) for text in script_texts()}


@routes.app_template_global()
def spoken_in(tag: str, caller: Callable[[], str]) -> str:
    """`{% call spoken_in("vi") %}` draws one part of a page in a player's language."""
    with language.speaking(request_language.translations(tag)):
        return caller()
