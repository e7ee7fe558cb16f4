"""The command line. Each command is a function in a module of its own, imported when needed."""

from __future__ import annotations

import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer
from platformdirs import user_cache_path

from verify.errors import UsageError

COMMANDS = {
    "list": "verify.cli.inventory:inventory",
    "show": "verify.cli.show:show",
    "run": "verify.cli.run:run",
    "check": "verify.cli.check:check",
    "search": "verify.cli.search:search",
    "mutate": "verify.cli.mutate:mutate",
    "replay": "verify.cli.replay:replay",
    "report": "verify.cli.report:report",
    "experiments": "verify.experiments.command:experiments",
    "new": "verify.cli.new:new",
}


def _overview() -> None:
    """Verify mathematical results symbolically, at high precision and at random."""


def application(arguments: Sequence[str] = ()) -> typer.Typer:
    """The commands; only the one that the arguments name, if they name one."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_overview)
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        module, _, function = COMMANDS[name].partition(":")
        command = getattr(importlib.import_module(module), function)
        # A claim may start with a minus sign.
        app.command(name, context_settings={"ignore_unknown_options": name == "check"})(command)
    return app


def _interrupt(*_: object) -> NoReturn:
    raise KeyboardInterrupt


def _refuse(cause: str) -> NoReturn:
    print("error:", *cause.split(), file=sys.stderr)
    sys.exit(2)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers already fill the cores
    # Or else Hypothesis leaves a folder wherever a command is run.
    os.environ.setdefault(
        "HYPOTHESIS_STORAGE_DIRECTORY", str(user_cache_path("bkl-verify") / "hypothesis")
    )
    signal.signal(signal.SIGTERM, _interrupt)  # so that workers and partial files are cleared
    try:
        status = application(arguments)(arguments, "bkl-verify", standalone_mode=False)
    except (UsageError, OSError) as error:
        _refuse(str(error))
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except typer.TyperException as error:
        _refuse(error.format_message())
    sys.exit(status or 0)
