import pytest

from dealerassist.store import backup_files

NOT_SHOWN = "What you gave is not shown, in case it is the key itself."
OR_PASTED = "It takes the name of a file that this user can read, or - to paste the key."


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (["restore", ".", "--backup-key"], OR_PASTED),
        (["restore", ".", "--signing-key"], OR_PASTED),
        (["serve", "--key"], "It takes the name of a file that this user can read."),
    ],
)
def test_a_key_typed_in_place_of_its_file_is_not_shown(run, lite_room, command, says):
    for key in (
        backup_files.new_key()[1].split()[-1],
        (lite_room.database.folder / "signing.key").read_text(),
        "k" * 5000,
    ):
        assert run([*command, key], exits=2).splitlines()[-1] == (
            f"Error: Invalid value for '{command[-1]}': {says} {NOT_SHOWN}"
        )
