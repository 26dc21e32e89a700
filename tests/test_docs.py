"""The docs are complete, and their examples run."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from dealerassist.cli import main
from dealerassist.rules import registry
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.games import GAMES
from dealerassist.table.event import EVENT_TYPES
from dealerassist.web.problems import STATUS
from tests.rules.banked.test_cases import like
from tests.support import machine

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("api", STATUS),
        ("log", EVENT_TYPES),
        ("games", [*GAMES, *(setting for game in GAMES.values() for setting in game.options({}))]),
        ("games", [*BETS, *(line for bet in BETS.values() for line in bet.lines)]),
        ("operating", main.list_commands(None)),
    ],
    ids=["error codes", "entries", "games and settings", "bonus bets and lines", "commands"],
)
def test_everything_is_documented(name, words):
    assert [word for word in words if f"`{word}`" not in page(name)] == []


def test_every_refusal_in_the_source_has_a_status():
    source = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "dealerassist").rglob("*.py"))
    assert set(re.findall(r'Refusal\(\s*"([\w-]+)"', source)) == set(STATUS)


def test_links_lead_somewhere():
    for file in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#]*)(?:#([^)]+))?\)", file.read_text(encoding="utf-8")):
            target = file.parent / path if path else file
            assert target.exists(), (file.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [heading.lower().replace("'", "").replace(" ", "-") for heading in headings], (
                    file.name,
                    anchor,
                )


def test_every_source_path_that_the_docs_name_exists():
    """A path is given from the top of the project, or from inside the package."""
    bases = ROOT, ROOT / "dealerassist"
    folders = {folder.name for base in bases for folder in base.iterdir() if folder.is_dir()} - {".venv", "build"}
    named = {
        path
        for file in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        for path in re.findall(r"`([\w.-]+/[\w./-]*)`", file.read_text(encoding="utf-8"))
        if path.split("/")[0] in folders or path.endswith(".py")
    }
    named -= {"deploy/.env", "deploy/tls"}  # the operator makes these
    assert "service/commands.py" in named
    assert sorted(path for path in named if not any((base / path).exists() for base in bases)) == []


def test_the_example_rulings_are_right():
    examples = [*map(json.loads, blocks("rulings", "json"))]
    for request, answer in zip(examples[::2], examples[1::2], strict=True):
        assert like(registry.answer(request), answer) == answer


def test_the_walk_through_plays_a_round_with_curl(lite_room):
    if not shutil.which("curl"):
        machine.missing("curl is not installed")
    script, env = "\n".join(blocks("api", "bash")), machine.environment(lite_room.database.folder)
    with machine.Server(env) as server:
        env |= {"URL": server.url, "TOKEN": lite_room.token("102").token}
        said = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, encoding="utf-8", check=False)
    assert said.stdout.splitlines() == re.findall(r" # (.+)", script), said.stderr
    assert lite_room.entries("round.settled")[0].data["ruling"]["banks"] == [{"net": -2000}]
