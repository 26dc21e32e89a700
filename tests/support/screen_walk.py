"""Going through the screens that a dealer or a learner can meet, with no server."""

import html
import re
from functools import partial
from random import Random
from urllib.parse import parse_qs

from dealerassist.demo import california, house_room
from dealerassist.demo.player import Player
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.demo.simulation import Sender
from dealerassist.practice import drills
from dealerassist.practice.table.levels import LEVELS
from dealerassist.service import decision_context
from dealerassist.store.database import Database
from dealerassist.table.banked.state import BankedTable
from tests.support import learner
from tests.support.client import Client, app_for
from tests.support.room import Room, quick_service

MOST_NEW_PANELS = 40  # that are opened from one screen
_LINK = re.compile(r'data-focus="([^"]+)"(?! data-command)')


def both_sample_rooms(tmp_path_factory):
    """For a fixture: each room, with its app."""
    made = {}
    for kind in (california, house_room):
        made[kind] = Room(quick_service(Database(tmp_path_factory.mktemp("room") / "data")))
        kind.create(made[kind].service)
    yield {kind: (room, app_for(room)) for kind, room in made.items()}
    for room in made.values():
        room.database.close()


def walk_a_table(room, app, table_id, rounds, look):
    """Plays, and after each tap opens each kind of panel that is new at that step. `look` gets each page."""
    issued = room.token("101")
    client, sender, seen = Client(app, issued.token), Sender(room.service, issued.actor, table_id), set()

    def look_around():
        waiting = [""]
        for _ in range(MOST_NEW_PANELS):
            if not waiting:
                return
            page = look(client, f"/tables/{table_id}/screen?{waiting.pop(0)}")
            step = re.search('data-step="(.*?)"', page)[1]
            for link in (html.unescape(link).replace("$entry", "1001") for link in _LINK.findall(page)):
                query = parse_qs(link)
                kind = step, *query.get("panel", ()), *sorted(query)
                if kind not in seen and "language" not in query:
                    seen.add(kind)
                    waiting.append(link)

    def send(command, **more):
        after = sender.send(command, **more)
        look_around()
        return after

    table = sender.take()
    look_around()
    with room.database.read() as conn:
        context = partial(decision_context.context, room.service, conn, issued.actor)
        plays = Player if isinstance(table, BankedTable) else PokerPlayer
        player = plays(table, context, send, list(range(1, 21)), Random(table_id))
        for _ in range(rounds):
            player.settle_a_round()
    assert len(seen) > 5
    return client


def practice_screens(rules, table_id):
    """The address of each kind of step at the practice table, before and after a mistake."""
    for level in LEVELS if rules.kind == "banked" else ():
        seen = set()
        for number, step in enumerate(learner.steps_of(rules, level, 1)):
            if step.line.wording not in seen:
                seen.add(step.line.wording)
                screen = f"/practice/{table_id}/table/{level}/1/screen?step={number}"
                yield from (screen, f"{screen}&command=say&body=%7B%22answer%22:-1%7D")


def practice_pages(rules, table_id):
    yield from ("/practice", f"/practice/{table_id}")
    if rules.kind == "banked":
        yield f"/practice/{table_id}/lesson"
    for drill in drills.drills_for(rules):
        yield from (f"/practice/{table_id}/drills/{drill.id}{page}" for page in ("", "/progress"))
