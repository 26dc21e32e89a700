"""`dealerassist translations`."""

import click

from dealerassist import paths
from dealerassist.languages.catalogs import corrections_file, read_corrections, shipped_file
from dealerassist.languages.offered import TRANSLATED


@click.command()
def translations() -> None:
    """Check the room's own corrections to the translations, and say where each language's files are."""
    folder = paths.data_folder()
    files = [corrections_file(language, folder) for language in TRANSLATED]
    names = ", ".join(file.name for file in files)
    faults = [f"{each} is not read. Name it one of {names}." for each in files[0].parent.glob("*") if each not in files]
    for language, file in zip(TRANSLATED, files, strict=True):
        usable, its_faults = read_corrections(language, folder)
        faults += its_faults
        click.echo(f"{language.tag}\n  Ours:  {shipped_file(language)}\n  Yours: {file} ({len(usable)} usable)")
    if faults:
        raise click.ClickException("\n".join(["These corrections are not used.", *faults]))
