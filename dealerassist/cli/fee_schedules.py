"""`dealerassist fee-schedule`."""

from typing import Any

import click

from dealerassist.cli.common import open_room, show_rows
from dealerassist.cli.fee_options import fee_options, typed_fees
from dealerassist.room.approved_limits import read_spread
from dealerassist.room.fee_schedules import NO_FEES, AnyFees, changed_fees, fees_in_words
from dealerassist.service import fee_schedules
from dealerassist.store import schedule_rows, table_state

_APPROVAL = click.option("--approval", help="The number of the regulator's filing for these fees, or `none`.")
_LIMITS = click.option(
    "--limits", multiple=True, help="MIN-MAX, or MIN alone, that a supervisor may choose with it. Repeat it; or `none`."
)
_GAMES = click.option("--game", "games", multiple=True, help="A game that those limits are for. Repeat it; or `any`.")


def _approved_for(limits: tuple[str, ...], games: tuple[str, ...]) -> dict[str, Any]:
    """An option that is left out changes nothing."""
    given: dict[str, Any] = {}
    if limits:
        given["limits"] = () if [*map(str.lower, limits)] == ["none"] else tuple(map(read_spread, limits))
    if games:
        given["games"] = () if [*map(str.lower, games)] == ["any"] else tuple(map(str.lower, games))
    return given


@click.group("fee-schedule")
def fee_schedule() -> None:
    """Keep named fee schedules, which tables share."""


@fee_schedule.command()
@click.argument("name")
@_APPROVAL
@_LIMITS
@_GAMES
@fee_options
def add(name: str, approval: str | None, limits: tuple[str, ...], games: tuple[str, ...], **typed: Any) -> None:
    """Add a schedule. It is for banked games if it has --player-fee or --banker-fee, and otherwise for poker."""
    given = typed_fees(NO_FEES["banked"], **typed)
    if not given:
        raise click.UsageError("A new schedule needs a fee, such as --player-fee or --collection.")
    fees = changed_fees(NO_FEES["banked" if "fees" in given else "poker"], **given)
    with open_room() as service:
        added = fee_schedules.add(service, None, name, approval, fees, **_approved_for(limits, games))
    click.echo(f"The fee schedule is {added}.")


@fee_schedule.command("set")
@click.argument("name")
@click.option("--name", "new_name", help="Rename it.")
@_APPROVAL
@_LIMITS
@_GAMES
@fee_options
def change(
    name: str, new_name: str | None, approval: str | None, limits: tuple[str, ...], games: tuple[str, ...], **typed: Any
) -> None:
    """Change a schedule, and with it every table that uses it, from each one's next round."""

    def edit_fees(fees: AnyFees) -> AnyFees:
        return changed_fees(fees, **typed_fees(fees, **typed))

    with open_room() as service:
        click.echo(
            fee_schedules.change(service, None, name, edit_fees, new_name, approval, **_approved_for(limits, games))
        )


@fee_schedule.command()
@click.argument("name")
@click.argument("tables", nargs=-1, required=True)
def use(name: str, tables: tuple[str, ...]) -> None:
    """Put tables on a schedule: all of them, or none."""
    with open_room() as service:
        click.echo(fee_schedules.put_tables_on(service, None, name, tables))


@fee_schedule.command()
@click.argument("name")
def retire(name: str) -> None:
    """Retire a schedule that no table uses."""
    with open_room() as service:
        retired = fee_schedules.retire(service, None, name)
    click.echo(f"The fee schedule “{retired.label.name}” is retired.")


@fee_schedule.command("list")
def list_schedules() -> None:
    """List the schedules, and the tables that use each."""
    with open_room() as service, service.database.snapshot() as conn:
        schedules, tables = schedule_rows.current(conn), table_state.load_all(conn)
    rows = []
    for each in schedules:
        users = ", ".join(table.id for table in fee_schedules.using(each, tables))
        rows.append(
            (
                each.label.name,
                each.label.approval,
                each.label.version,
                users,
                fees_in_words(each.fees),
                each.approved_for,
            )
        )
    show_rows(("Schedule", "Approval", "Version", "Tables", "Fees", "Approved for"), rows)
