"""`dealerassist rule`: rulings with no database and no login."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

import click

from dealerassist.common.fields import MAX_BYTES, read_json
from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.banked.games.tiles_chart import chart_id
from dealerassist.rules.poker import game_file


@click.command()
@click.argument("file", type=click.File(encoding="utf-8-sig", errors="surrogateescape"), default="-")
@click.option("--chart", multiple=True, type=click.File("rb"), help="A room's house-way chart that a request names.")
@click.option(
    "--game", multiple=True, type=click.File("rb"), help="A room's own pot game, whose id is the file's name."
)
def rule(file: TextIO, chart: tuple[BinaryIO, ...], game: tuple[BinaryIO, ...]) -> None:
    """Rule on rounds: one JSON request a line in, one answer a line out.

    Reads standard input if there is no FILE. Goes on after a refusal, and exits with 1 if there was one.
    """
    refused = False
    charts = dict(map(_chart, chart))
    own = dict(map(_game, game))
    for line in _lines(file):
        try:
            answer = registry.answer(read_json(line), charts.get, own.get)
        except Refusal as refusal:
            answer = {"error": {"code": refusal.code, "detail": refusal.detail}}
            refused = True
        click.echo(json.dumps(answer))
    sys.exit(refused)


def _chart(file: BinaryIO) -> tuple[str, str]:
    from dealerassist.reports import house_way_sheets
    from dealerassist.reports.formats import spreadsheets  # slow to import, and seldom needed

    chart = house_way_sheets.read(file.read(spreadsheets.MAX_BYTES + 1))
    return chart_id(chart), chart


def _game(file: BinaryIO) -> tuple[str, str]:
    return registry.own_game(Path(file.name).stem, file.read(game_file.MAX_BYTES + 1))


def _lines(file: TextIO) -> Iterator[str]:
    """The lines that are not blank. Of one that is too long, only enough is kept to refuse it."""
    while line := file.readline(MAX_BYTES + 1):
        rest = line
        while len(rest) > MAX_BYTES and not rest.endswith("\n"):
            rest = file.readline(MAX_BYTES + 1)
        if line.strip() or len(line) > MAX_BYTES:
            yield line
