"""`dealerassist serve`."""

import runpy
from ipaddress import ip_network

import click

from dealerassist import paths
from dealerassist.cli.common import open_room
from dealerassist.cli.secret_files import SecretFile
from dealerassist.common.refusal import Refusal
from dealerassist.service import signing_keys
from dealerassist.store.projections import room_settings

_FILE = click.Path(exists=True, dir_okay=False)


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="Anything but loopback needs TLS or --proxy.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535))
@click.option("--workers", default=2, type=click.IntRange(1, 64))
@click.option("--cert", type=_FILE, help="A TLS certificate chain, in PEM.")
@click.option("--key", type=SecretFile(_FILE), help="The certificate's private key.")
@click.option("--proxy", multiple=True, metavar="ADDRESS", help="The address or network of the TLS proxy in front.")
@click.option("--config", type=_FILE, help="A file of gunicorn settings, which may set the workers too.")
def serve(
    host: str, port: int, workers: int, cert: str | None, key: str | None, proxy: tuple[str, ...], config: str | None
) -> None:
    """Run the room under gunicorn."""
    from dealerassist.web.server import Listener, run  # with Flask, which only a server needs

    if bool(cert) != bool(key):
        raise click.UsageError("--cert and --key go together.")
    try:
        listener = Listener(host, port, (cert, key) if cert and key else None, tuple(map(ip_network, proxy)))
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--proxy") from None
    with open_room() as service, service.database.read() as conn:
        settings = room_settings(conn)
        try:
            signing_keys.current(conn, service.database.folder)
        except Refusal as no_key:  # the floor gets an alarm, and tables must not stop for it
            click.echo(f"No checkpoint will be signed. {no_key.detail}", err=True)
    listening = listener.bind(loopback_only=settings.sample)
    folder = paths.data_folder()
    url = paths.database_url()

    def ready(address: str) -> None:
        click.echo(f"{settings.name} is at {address}")

    run(folder, url, listener, listening, workers, ready, tuning=runpy.run_path(config) if config else None)
