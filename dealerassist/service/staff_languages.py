"""The language that each staff member has chosen."""

from dealerassist.languages.offered import checked_tag
from dealerassist.room.events import LanguageChosen
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service


def choose(service: Service, actor: Actor, tag: str | None) -> None:
    """With None, they are answered in their browser's language again."""
    actor.require_own_login("choose their language")
    if tag != actor.language:
        with service.transaction(actor, "signed-in") as tx:
            tx.record(LanguageChosen(actor.id, None if tag is None else checked_tag(tag)))
