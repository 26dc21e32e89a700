"""The dealer's screen as HTML, tapped at random."""

import json
from html.parser import HTMLParser
from random import Random

import pytest

from dealerassist.demo import sample
from dealerassist.service import patrons
from tests.support.client import Client, app_for
from tests.support.room import SIGNATURE, TABLE


class Buttons(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag == "button" and "data-focus" in dict(attributes):
            self.found.append(dict(attributes))


def weight(button):
    """Toward the buttons that move a round on, so that every step is reached."""
    if button.get("data-command") in ("release", "leave", "move", "misdeal", "undo", "withdraw-bank"):
        return 0 if button["data-command"] == "release" else 0.3
    return 12 if button.get("id") == "main" else 3 if "data-command" in button or "piece:" in button["data-key"] else 1


@pytest.mark.slow
@pytest.mark.parametrize("table", sample.TABLES)
def test_every_button_that_is_offered_is_taken(lite_room, table):
    issued, luck = lite_room.token("101"), Random(table)
    client, dealer = Client(app_for(lite_room), issued.token), lite_room.dealer(table=table, actor=issued.actor)
    response = client.get(f"/tables/{table}/screen")
    for _ in range(700):
        buttons = Buttons(response.text).found
        (button,) = luck.choices(buttons, [*map(weight, buttons)])
        focus = button["data-focus"].replace("$entry", luck.choice(["1001", "1002", "7"]))
        if "data-command" in button:
            keyed = '"a note"' if button["data-command"] == "misdeal" else str(luck.randint(1001, 9999) * 500)
            body = json.loads(button["data-body"].replace('"$entry"', keyed)) | {"version": dealer.table.version}
            body |= {"supervisor": SIGNATURE} if "data-signed" in button else {}
            response = client.post(f"/tables/{table}/commands/{button['data-command']}?{focus}", body)
        else:
            response = client.get(f"/tables/{table}/screen?{focus}")
        assert response.status_code == 200, (button, response.text)
    assert lite_room.entries("round.settled")


@pytest.mark.parametrize("table", ["1", "3", "5", "6"])
def test_an_old_or_odd_address_still_draws_the_table(lite_room, table):
    issued, luck = lite_room.token("101"), Random(1)
    client, dealer = Client(app_for(lite_room), issued.token), lite_room.dealer(table=table, actor=issued.actor)
    values = {
        "panel": ["money", "who", "pick", "about", "misdeal", "more", "rounds", "odd"],
        "pieces": [
            "6-6.0",
            "6-6.0 6-6.0 6-6.0",
            "1-1.0 1-1.1 6-6.0 6-6.1 1-3.0",
            "odd",
            "8? 8? | | > + +",
            "Ks Ks",
            "win +x",
            "K? K? K? K? 2? 2?",
        ],
        "rank": ["K", "KQ", "?"],
        "card": ["1001", "odd"],
        "reason": ["other", "odd"],
    } | {name: [1, 2, 3, 9] for name in ("seat", "spot", "bank", "part", "patron", "hands", "then", "house", "keys")}
    for step in (dealer.to_the_dice, lambda: dealer.send("dice", total=9), lambda: dealer.do("misdeal", reason="dice")):
        step()
        for _ in range(150):
            query = {name: luck.choice(some) for name, some in values.items() if luck.random() < 0.4}
            query["panel"] = luck.choice(values["panel"])
            assert client.get(f"/tables/{table}/screen", query_string=query).status_code == 200, query


def test_a_new_guest_who_is_chosen_for_a_bank_stays_new_until_the_stake_is_set(lite_room):
    issued = lite_room.token("101")
    client = Client(app_for(lite_room), issued.token)
    dealer = lite_room.dealer(actor=issued.actor)
    dealer.do("sit", seat=1, patron=1)
    dealer.do("accept-bank", seat=1)
    dealer.do("stake", amount=50_000)
    choices = Buttons(client.get(f"/tables/{TABLE}/screen?panel=who&bank=2").text).found
    (new_guest,) = [button["data-focus"] for button in choices if "patron=new" in button["data-focus"]]
    pad = client.get(f"/tables/{TABLE}/screen?{new_guest}").text
    assert "New guest" in pad
    stakes = [json.loads(button["data-body"]) for button in Buttons(pad).found if button.get("data-command") == "stake"]
    assert {stake["patron"] for stake in stakes} == {"new"}
    for odd in ("0", "old", str(2**31)):
        assert client.get(f"/tables/{TABLE}/screen?panel=money&bank=2&patron={odd}").status_code == 400


def test_a_name_stays_text_and_an_unchanged_screen_costs_nothing(lite_room):
    issued = lite_room.token("201")
    client, dealer = Client(app_for(lite_room), issued.token), lite_room.dealer(actor=issued.actor)
    dealer.do("sit", seat=1, patron=patrons.add(lite_room.service, None, name='"><script>x</script>').id)
    for path in (f"/tables/{TABLE}?seat=1", f"/floor/tables/{TABLE}/rounds/1", "/floor/search"):
        page = client.get(path).text
        assert "&lt;script&gt;x" in page
        assert "<script>x" not in page
    assert (
        client.get(f"/tables/{TABLE}/screen", headers={"If-None-Match": f'"{dealer.table.version}"'}).status_code == 304
    )
