"""Options that name a secret's file. Someone may type the secret itself there, so no error repeats what was given."""

from typing import Any

import click


class SecretFile(click.ParamType[Any]):
    name = "file"

    def __init__(self, kind: click.File | click.Path) -> None:
        self._kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._kind.convert(value, param, ctx)
        except click.BadParameter:
            or_pasted = ", or - to paste the key" if isinstance(self._kind, click.File) else ""
            raise click.BadParameter(
                f"It takes the name of a file that this user can read{or_pasted}. "
                "What you gave is not shown, in case it is the key itself.",
                ctx,
                param,
            ) from None
