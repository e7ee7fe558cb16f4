"""The options and the output that commands share."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

    from verify.runner import Run

_WIDTH_OF_A_LOG = 120


class ProfileName(StrEnum):
    QUICK = "quick"
    DEFAULT = "default"
    DEEP = "deep"


Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[TARGET...]",
        help="An id, a glob, a Python file, a folder, or PATH::ID. By default, all installed.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the random cases.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Worker processes. By default, one a core.")
]
Profile = Annotated[ProfileName, typer.Option(help="How many numeric cases to try.")]
Timeout = Annotated[
    int | None,
    typer.Option(min=1, metavar="SECONDS", help="When one result counts as hung, and is stopped."),
]


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = max(made.width, _WIDTH_OF_A_LOG)
    return made


def print_lines(lines: Iterable[Text]) -> None:
    out = console()
    for line in lines:
        out.print(line, soft_wrap=True)


def print_json(content: Any) -> None:
    typer.echo(json.dumps(content, indent=1, ensure_ascii=False))


def print_run(run: Run) -> None:
    from verify.report import terminal

    console().print(terminal.table(run))
    print_lines(terminal.summary(run))


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, str], None]]:
    """A `runner.Progress` that draws on standard error, if that is a terminal."""
    from rich import progress

    out = console(stderr=True)
    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=out,
        auto_refresh=False,  # a drawing thread could hold a lock while a worker is forked
        redirect_stdout=False,
        redirect_stderr=False,
        transient=True,
        disable=not out.is_terminal,
    ) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda done, total, id: bar.update(
            task, completed=done, total=total, description=id, refresh=True
        )
