"""Links and bars on the command line."""

import re


def test_a_guest_is_linked_barred_and_unlinked(run, lite_room):
    guest = lite_room.dealer().do("sit", seat=1, patron="new")["events"][0]["data"]["patron"]
    assert "Sample 1007" in run(f"patron identify {guest} --card 10-07")
    assert "self-exclusion, through 2090-01-01" in run(
        f"patron bar {guest} --kind self-exclusion --until 2090-01-01 --reason Asked"
    )
    assert "yes" in run("patron list --find 1007").splitlines()[1]
    assert "no longer linked to Sample 1007" in run(f"patron unlink {guest}")
    assert "yes" not in run("patron list --find 1007")
    assert "not a guest who is linked" in run("patron unlink 7", exits=1)
    assert "What stands is self-exclusion" in run(f"patron lift-bar {guest} --reason Mistake", exits=1)
    assert "lifted" in run(f"patron lift-bar {guest} --kind self-exclusion --reason Mistake")


def test_the_command_line_warns_of_a_barred_namesake_and_finds_a_bar(run):
    run("patron bar 7 --kind state --reason Listed")
    assert "Sample 1007 (card 1007) is barred" in run("patron add 555 --name 'Sample 1007'")
    assert "card 1007 no longer is" in run("patron identify 7 --card 9007")
    assert "9007" in run("patron bars --find 9007") and "9007" not in run("patron bars --find 555")


def test_a_list_of_bars_is_previewed_and_imported(run, tmp_path):
    (tmp_path / "bars.csv").write_text("Card;Term ends\n1007;12/31/2090\n1008;\n")
    line = f"patron import-bars {tmp_path / 'bars.csv'} --kind state --column Until 'Term ends'"
    assert "2 would be added" in run(f"{line} --preview")
    assert "1007" not in run("patron bars")
    assert "2 are added" in run(line)
    assert re.search(r"1007 +state +2090-12-31\n.*1008 +state +no end", run("patron bars"))
