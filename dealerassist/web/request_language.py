"""Which language a request is answered in: the one that its staff member chose, or else its browser's."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from gettext import NullTranslations
from typing import Any, TypeVar

from flask import Flask, Response, current_app, g, request
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header
from werkzeug.wrappers import Request

from dealerassist.languages import catalogs
from dealerassist.languages.offered import ENGLISH_TAG, LANGUAGES, best_tag
from dealerassist.screen import language
from dealerassist.service.idempotency import Reply

View = TypeVar("View", bound=Callable[..., Any])

# The dealer's pages and routes. Any other blueprint is the floor's or the office's, and is always in English.
_TRANSLATED_BLUEPRINTS = frozenset(
    {"home", "login", "first_round", "languages", "tablet", "practice", "sessions", "tables", "rulings"}
)
_LONGEST_HEADER = 200


def always_english(view: View) -> View:
    """For a route of the floor's or the office's that is in a blueprint of the dealer's."""
    vars(view)["always_english"] = True
    return view


def browsers_tag(request: Request) -> str:
    return _accepted(request.environ.get("HTTP_ACCEPT_LANGUAGE", "")[:_LONGEST_HEADER])


@lru_cache(maxsize=256)
def _accepted(header: str) -> str:
    return best_tag(tag for tag, quality in parse_accept_header(header, LanguageAccept) if quality > 0)


def tag_in_address() -> str | None:
    """A page may name a language as `?language=vi`. One that is not on offer is ignored."""
    tag = request.args.get("language")
    return tag if tag in LANGUAGES else None


def translations(tag: str) -> NullTranslations:
    return catalogs.catalog(tag, current_app.extensions["service"].database.folder)


def begin(chosen: str | None) -> None:
    """Speak the request's language from now until it ends. Calling this again changes the language."""
    is_translated = not _TRANSLATED_BLUEPRINTS.isdisjoint(request.blueprints)
    if not is_translated or "always_english" in vars(current_app.view_functions[request.endpoint or ""]):
        return
    _end()
    g.language_tag = chosen or browsers_tag(request)
    if g.language_tag != ENGLISH_TAG:
        g.speaking = ExitStack()
        g.speaking.enter_context(language.speaking(translations(g.language_tag)))


def without_its_language(reply: Reply) -> Reply:
    """A repeated command gets its first reply, which may be in another language than the request is now."""
    if "language_tag" in g:
        g.language_tag = reply.get("language", ENGLISH_TAG)
    return {name: value for name, value in reply.items() if name != "language"}


def _end(_error: BaseException | None = None) -> None:
    if speaking := g.pop("speaking", None):
        speaking.close()


def _name_the_language(response: Response) -> Response:
    if tag := g.get("language_tag"):
        response.headers["Content-Language"] = tag
        response.headers.add("Vary", "Accept-Language")
    return response


def install(app: Flask) -> None:
    app.after_request(_name_the_language)
    app.teardown_request(_end)
