"""`dealerassist game spread`."""


def test_the_rooms_games_are_chosen_and_changed(run):
    assert "razz" in run("game list")
    assert run("game spread Holdem guts") == "The room spreads guts, holdem.\n"
    assert "razz" not in run("game list")
    assert "razz" in run("game list --all")
    assert run("game spread --add razz --drop guts") == "The room spreads holdem, razz.\n"
    assert "There is no game" in run("game spread --drop snap", exits=1)
    assert "Baseball" in run("table add 30 --game baseball --min 2 --max 4 --collection 1")
