"""Running experiments by name, and keeping their record in a folder."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

from verify.experiments.drawing import draw
from verify.experiments.records import CannotRun, Outcome

SCHEMA = 1
RECORD = "experiments.json"
# Each is the function of that name in the module given here.
EXPERIMENTS = {
    "profiles": ("approximation", "Interpolating profiles (Figure 1)"),
    "refinement": ("approximation", "Two-stage approximation (Figure 2)"),
    "teacher": ("learning", "Learning a recursive teacher (Figure 3a)"),
    "energy": ("learning", "Energy Efficiency (Figure 3b and c, Tables 2 and 4)"),
    "gradients": ("gradients", "The directional estimator (Figure 4)"),
    "arithmetic": ("arithmetic", "The arithmetic of Tables 2 to 8"),
}
Entry = dict[str, Any]

log = logging.getLogger(__name__)


def run(name: str, out: Path, quick: bool = False, energy_table: Any = None) -> Entry:
    """Run one experiment, draw its figures into `out`, and return its entry of the record."""
    log.info("%s", name)
    try:
        outcome, error = _outcome(name, quick, energy_table), None
    except CannotRun as obstacle:
        outcome, error = Outcome(claims=()), str(obstacle)
    for figure in outcome.figures:
        draw(figure, out / figure.file)
    status = "could not run" if error else "ran"
    head = {"name": name, "title": EXPERIMENTS[name][1], "status": status, "error": error}
    # The last digits of a float vary between machines, and would only clutter a diff.
    body = json.loads(json.dumps(asdict(outcome)), parse_float=lambda x: float(f"{float(x):.4g}"))
    return {**head, "quick": quick, **body}


def as_json(entries: Sequence[Entry]) -> str:
    record = {"schema": SCHEMA, "experiments": list(entries)}
    return json.dumps(record, indent=1, allow_nan=False) + "\n"


def load(out: Path) -> dict[str, Entry]:
    """The entries already in the folder, by name."""
    path = out / RECORD
    if not path.exists():
        return {}
    try:
        entries = json.loads(path.read_text(encoding="utf-8"))["experiments"]
        return {entry["name"]: entry for entry in entries}
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not a record of experiments; move it away") from error


def save(entry: Entry, out: Path) -> None:
    """Add an entry to the folder's record. A failure to run never replaces earlier results."""
    entries = load(out)
    if entry["error"] is None or entry["name"] not in entries:
        entries[entry["name"]] = entry
    draft = out / f"{RECORD}.tmp"
    text = as_json([entries[name] for name in EXPERIMENTS if name in entries])
    draft.write_text(text, encoding="utf-8")
    draft.replace(out / RECORD)


def _outcome(name: str, quick: bool, energy_table: Any) -> Outcome:
    try:
        module = import_module(f"verify.experiments.{EXPERIMENTS[name][0]}")
        experiment: Callable[..., Outcome] = getattr(module, name)
        return experiment(quick, energy_table) if name == "energy" else experiment(quick)
    except ModuleNotFoundError as error:
        raise CannotRun(f"{error}. Install the extra: pip install 'bkl-verify[learn]'") from error
