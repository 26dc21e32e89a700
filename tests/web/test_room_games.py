"""A room chooses the games that it spreads."""

import re

import pytest

from dealerassist.rules.cardroom_games import CARDROOM_GAMES
from dealerassist.rules.starting_points import STARTING_POINTS
from dealerassist.service import games, verifying
from dealerassist.table.event import read_event
from tests.support.admin import Admin

LIMITS = {"min": 200, "max": 400, "chip": 100}
FEW = ["double-hand-poker", "guts", "holdem"]
DEUCES = b'name = "Deuces"\nfamily = "draw"\nstreets = [{name = "The deal", do = "down 5", first = "after-button"}]'


@pytest.fixture
def admin(lite_room):
    return Admin(lite_room)


def listed(admin, query=""):
    return {game["id"] for game in admin.do(f"GET /games{query}")["items"]}


def on_the_form(admin, query=""):
    select = re.search(r'<select name="game".*?</select>', admin.page(f"/setup/rules{query}"), re.DOTALL)[0]
    return set(re.findall(r'<option value="([^"]+)"', select)) - STARTING_POINTS.keys()


def ticks(admin, path):
    return {game: bool(on) for game, on in re.findall(r'name="games" value="([^"]+)"( checked)?', admin.page(path))}


def dealt(admin):
    return {table["rules"]["game"] for table in admin.do("GET /tables?limit=500")["items"]}


def choices(admin, table):
    return admin.do(f"GET /tables/{table}/rules")["options"]["games"]


def test_until_a_room_chooses_its_forms_leave_out_home_games_and_programs_get_every_game(admin):
    assert on_the_form(admin) == {*CARDROOM_GAMES, *dealt(admin)}
    assert "baseball" in listed(admin) - on_the_form(admin)
    admin.do("POST /tables", id="30", game="dealers-choice", limits=LIMITS)
    assert "baseball" in choices(admin, "30")


def test_only_the_chosen_games_and_those_that_tables_deal_are_offered(admin):
    every = listed(admin)
    admin.do("PATCH /room", games=FEW)
    assert listed(admin) == on_the_form(admin) == {*FEW, *dealt(admin)}
    assert listed(admin, "?all=true") == every
    assert "razz" not in ticks(admin, "/setup/fees/new?kind=poker")
    assert admin.do("GET /room")["games"] == FEW
    admin.do("PATCH /room", games=None)
    assert listed(admin) == every
    assert "games" not in admin.do("GET /room")


def test_a_game_that_is_not_spread_can_still_be_set_up_and_ruled_on(admin):
    admin.do("PATCH /room", games=FEW)
    seats = [
        {"seat": 1, "hand": "As 2d 3c 4h 5s Kd Kc", "put_in": 400},
        {"seat": 2, "hand": "Qs Qd Jc Th 9s 8d 8c", "put_in": 400},
    ]
    assert admin.do("POST /rulings", game="razz", limits={"chip": 100}, seats=seats)["awards"][0]["seat"] == 1
    admin.do("POST /tables", id="30", game="razz", limits=LIMITS)
    assert "razz" in on_the_form(admin, "?table=30")
    admin.do("DELETE /tables/30")
    assert "razz" in on_the_form(admin, "?copy=30") - on_the_form(admin)


def test_a_schedules_form_keeps_the_games_that_it_is_approved_for(admin):
    schedule = admin.do(
        "POST /fee-schedules",
        name="Razz",
        kind="poker",
        time_collection=500,
        games=["razz"],
        limits=[{"min": 200, "max": 400}],
    )
    admin.do("PATCH /room", games=FEW)
    assert ticks(admin, f"/setup/fees/{schedule['id']}")["razz"]


def test_a_dropped_game_leaves_dealers_choice_and_the_log_says_so(room):
    admin = Admin(room)
    admin.do("PATCH /room", games=FEW)
    assert choices(admin, "13") == ["guts", "holdem"]
    admin.do("PATCH /room", games=["holdem", "razz"])
    assert choices(admin, "13") == ["holdem"]
    assert read_event("room.changed", room.entries("room.changed")[-1].data).words(None) == (
        "The room's settings change: it now spreads razz; it no longer spreads double-hand-poker, guts"
    )
    verifying.verify(room.service)


def test_a_new_dealers_choice_table_gets_the_rooms_games_unless_it_names_others(admin):
    admin.do("PATCH /room", games=FEW)
    admin.do("POST /tables", id="30", game="dealers-choice", limits=LIMITS)
    assert {"guts", "holdem"} <= set(choices(admin, "30")) <= listed(admin)
    admin.do("PATCH /tables/30/rules", options={"games": ["razz"]})
    admin.do("PATCH /room", games=["holdem"])
    assert [game for game, on in ticks(admin, "/setup/rules?table=30").items() if on] == ["razz"]


def test_the_first_choice_starts_from_one_that_changes_no_table(admin):
    before = choices(admin, "13")
    admin.do("PATCH /room", games=[game for game, on in ticks(admin, "/setup/games").items() if on])
    assert choices(admin, "13") == before


@pytest.mark.parametrize(
    ("chosen", "why"),
    [
        ([], "A room spreads at least one game."),
        (["holdem", "snap"], "There is no game"),
        (["double-hand-poker"], "Table 13 would have no game to choose from."),
    ],
)
def test_a_choice_that_cannot_work_is_refused_whole(admin, chosen, why):
    assert admin.refused("PATCH /room", games=chosen)["detail"].startswith(why)


def test_a_rooms_own_game_joins_its_list_when_it_is_first_loaded(admin):
    admin.do("PATCH /room", games=FEW)
    games.load(admin.room.service, None, "deuces", DEUCES)
    assert "deuces" in listed(admin)
    admin.do("PATCH /room", games=FEW)
    games.load(admin.room.service, None, "deuces", DEUCES + b'\nwild = "2"')
    assert "deuces" not in listed(admin)
