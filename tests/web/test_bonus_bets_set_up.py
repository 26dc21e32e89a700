"""Setting up bonus bets, starting points and a house bank's settings."""

import pytest

from dealerassist.common.json_forms import write_json
from dealerassist.demo import sample
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.starting_points import STARTING_POINTS
from dealerassist.service import verifying
from dealerassist.table.event import read_event
from tests.support.admin import Admin

LIMITS = {"min": 1000, "max": 10_000, "chip": 100}
FORTUNE = BETS["fortune"].common
BETTER_FLUSH = write_json(FORTUNE) | {"pays": write_json(FORTUNE)["pays"] | {"flush": [5, 1]}}
FORM = {"id": "30", "game": "double-hand-poker", "min": "10", "max": "100", "chip": "1", "no_fee": "on"}


@pytest.fixture
def admin(lite_room):
    return Admin(lite_room)


@pytest.fixture
def casino(admin):
    admin.do("PATCH /room", jurisdiction="other")
    return admin


def add(admin, game="double-hand-poker", **given):
    admin.do("POST /tables", id="30", game=game, limits=LIMITS, **given)
    return admin.room.table("30").rules


@pytest.mark.parametrize("bet", BETS.values(), ids=BETS)
def test_a_bet_that_is_only_named_gets_its_common_pay_table_and_is_on_the_form_and_the_card(admin, bet):
    assert add(admin, bet.games[0]).offered == ()
    assert f"Offer {bet.name}" in admin.page("/setup/rules?table=30")
    admin.do("PATCH /tables/30/rules", offered=[{"bet": bet.id}])
    listed = next(each for each in admin.do("GET /bets")["items"] if each["id"] == bet.id)
    assert admin.do("GET /tables/30/rules")["offered"] == [listed["common"]] == [write_json(bet.common)]
    assert str(bet.rule) in admin.page("/tables/30/rule-card")


def test_twelve_tables_are_set_up_alike_and_changed_together(room):
    admin, ids = Admin(room), [str(number) for number in range(30, 42)]
    add(admin, through="41", offered=[{"bet": "fortune"}])
    admin.do("PATCH /tables/35/rules", offered=[BETTER_FLUSH])
    assert admin.do("PUT /pay-tables", tables=ids, offered=[BETTER_FLUSH])["tables"] == ids[:5] + ids[6:]
    assert {(room.table(n).rules.version, room.table(n).rules.offered[0].pays["flush"]) for n in ids} == {(2, (5, 1))}
    assert admin.refused("PUT /pay-tables", tables=ids, offered=[BETTER_FLUSH])["code"] == "no-change"
    verifying.verify(room.service)


@pytest.mark.parametrize(("other", "why"), [("1", "Pai Gow Tiles has no bonus bet"), ("11", "is a poker table")])
def test_if_one_table_cannot_take_the_bets_none_does(admin, other, why):
    add(admin)
    assert why in admin.refused("PUT /pay-tables", tables=["30", other], offered=[{"bet": "fortune"}])["detail"]


def test_a_change_of_one_line_reads_as_that_line_in_the_log_and_in_a_stale_edit(admin):
    add(admin, offered=[{"bet": "fortune"}])
    edits = {"PATCH /api/v1/tables/30/rules": {}, "PUT /api/v1/pay-tables": {"tables": ["30"]}}
    seen = {line: admin.client.get(line.split()[1]).headers["ETag"] for line in edits}
    admin.do("PATCH /tables/30/rules", offered=[BETTER_FLUSH])
    words = read_event("table.rules_changed", admin.room.entries("table.rules_changed")[-1].data).words(None)
    assert words == "From the next round to open, Fortune on “Flush” is 5 to 1 (was 4 to 1)."
    for line, body in edits.items():
        stale = admin.client.open(*line.split(), json=body | {"offered": []}, headers={"If-Match": seen[line]})
        assert "Fortune on “Flush” is now 5 to 1" in stale.json["detail"]


def test_a_change_of_game_drops_the_bets_that_the_new_game_lacks(admin):
    add(admin, "blackjack-21", offered=[{"bet": "insurance"}, {"bet": "buster", "max": 2500}])
    admin.do("PATCH /tables/30/rules", game="blackjack-22")
    assert [(each.bet, each.max) for each in admin.room.table("30").rules.offered] == [("buster", 2500)]


@pytest.mark.parametrize(
    ("offer", "why"),
    [
        ({"bet": "lucky"}, "has no bonus bet 'lucky'"),
        ({"bet": "fortune", "pays": {}}, "at least one line"),
        ({"bet": "fortune", "pays": {"pair": [1, 1]}}, "has no line 'pair'"),
        ({"bet": "fortune", "max": 150}, "The maximum on Fortune"),
        ({"bet": "fortune", "envy": {"flush": 50}}, "The Envy for Flush"),
    ],
)
def test_an_unsound_pay_table_is_refused(admin, offer, why):
    assert why in admin.refused("PATCH /tables/3/rules", limits=LIMITS, offered=[offer])["detail"]


def test_a_form_takes_odds_a_push_and_an_unpaid_line(admin):
    boxes = {"pays.fortune.flush": "9 to 2", "pays.fortune.five-aces": "1,000", "pays.fortune.three-pair": "Push"}
    admin.client.send_form("/do/add_table", **FORM | boxes | {"offered": "fortune", "pays.fortune.straight": ""})
    pays = {"five-aces": (1000, 1), "flush": (9, 2), "three-pair": (0, 1)}
    assert admin.room.table("30").rules.offered[0].pays == pays


@pytest.mark.parametrize(
    ("box", "typed"),
    [
        *(("pays.fortune.flush", odds) for odds in ("lots", "1.5", "4 to 0", "0", "2000000")),
        ("envy.fortune.flush", "x"),
        ("max.fortune", "0"),
    ],
)
def test_a_refusal_of_a_pay_table_names_its_box(admin, box, typed):
    assert admin.client.send_form("/do/add_table", **FORM | {"offered": "fortune", box: typed}).json["field"] == box


@pytest.mark.parametrize("point", STARTING_POINTS.values(), ids=STARTING_POINTS)
def test_a_starting_point_is_its_game_under_its_own_name(casino, point):
    assert f">{point.name}</option>" in casino.page("/setup/rules")
    rules = add(casino, point.id)
    assert (rules.game_id, rules.title) == (point.game, point.name)
    assert point.options.items() <= rules.options.items()


def test_california_is_offered_no_commission_and_no_house_bank(admin):
    form = admin.page("/setup/rules?game=double-hand-poker")
    assert not any(words in form for words in ("with commission", "Commission", "Who banks", "player_banking"))
    assert "commission-baccarat" not in {each["id"] for each in admin.do("GET /starting-points")["items"]}
    assert admin.refused("PATCH /tables/3/rules", options={"player_banking": "on"})["code"] == "not-lawful"


def test_a_player_banks_in_turn_only_at_a_house_table(casino):
    assert casino.refused("PATCH /tables/3/rules", options={"player_banking": "on"})["field"] == "player_banking"
    assert add(casino, house_bank=True, options={"player_banking": "on"}).options["player_banking"] == "on"


def test_a_face_up_table_takes_no_commission(casino):
    add(casino, house_bank=True, options={"commission_bp": 500})
    assert casino.refused("PATCH /tables/30/rules", options={"pushes_on": "A"})["field"] == "commission_bp"
    casino.do("PATCH /tables/30/rules", game="face-up-pai-gow")
    assert casino.room.table("30").rules.options["commission_bp"] == 0


def test_a_program_that_names_no_rounding_gets_commission_rounded_down_to_the_chip(casino):
    add(casino, house_bank=True, options={"commission_bp": 500})
    assert "5% is taken from each win, rounded down to the chip." in casino.page("/tables/30/rule-card")


def test_the_card_of_a_baccarat_table_says_that_only_banker_pays_commission(casino):
    add(casino, "commission-baccarat", house_bank=True)
    card = casino.page("/tables/30/rule-card")
    assert "each win on Banker, and no other, rounded up to a multiple of $0.25." in card
    assert "The house banks every hand and covers every wager." in card


def test_the_card_gives_each_line_and_the_order_of_settlement(admin):
    add(admin, offered=[{"bet": "ace-high"}, {"bet": "fortune"}], options={"settle_by": "seat"})
    card = admin.do("GET /tables/30/rule-card")["sections"]
    assert {"Five aces: 400 to 1. Envy $250.", "Flush: 4 to 1."} <= set(card["Fortune"])
    assert card["Bonus bets"][1] == (
        "The order of settlement is the wagers, then Ace-high, then Fortune. Each seat is finished before the next. "
        "Envy is paid last."
    )


def test_baccarats_seats_change_only_when_nobody_is_seated(admin):
    add(admin, "baccarat")
    admin.do("PATCH /tables/30/rules", options={"seats": 14})
    sample.open_table(admin.room.service, "30")
    admin.room.dealer(table="30").do("sit", seat=14, patron=1)
    assert admin.refused("PATCH /tables/30/rules", options={"seats": 8})["code"] == "out-of-order"


def test_an_open_round_keeps_the_bets_that_it_opened_with(admin):
    add(admin)
    sample.open_table(admin.room.service, "30")
    dealer = admin.room.dealer(table="30")
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=10 + seat)
    dealer.do("accept-bank", seat=1)
    said = admin.do("PUT /pay-tables", tables=["30"], offered=[{"bet": "fortune"}])["message"]
    assert said == "The bonus bets are saved at table 30. A round that is open keeps its own."
    table = admin.room.table("30")
    assert (table.rules.offered, table.next_rules.offered) == ((), (FORTUNE,))
