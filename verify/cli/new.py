"""`bkl-verify new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from verify import scaffold
from verify.cli.common import Json, print_json


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to start it.")],
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="ID", help="Start from a copy of this result's file."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Start a folder of your own, with a result, a test and a CI workflow."""
    files = scaffold.create(folder, source)
    if as_json:
        print_json({"schema": 1, "folder": str(folder), "files": files})
        return
    for name in files:
        typer.echo(f"wrote {folder / name}")
    typer.echo(f"Next: bkl-verify run {shlex.quote(str(folder))}")
