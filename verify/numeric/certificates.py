"""Certificates: what `replay` needs to confirm a refutation without searching."""

from __future__ import annotations

from typing import Any

from verify.logic.kernel import Theorem
from verify.numeric.trials import Trial
from verify.statements import Goal


def for_point(id: str, goal: Goal, trial: Trial, step: str | None = None) -> dict[str, Any]:
    return {"schema": 1, "id": id, "kind": "point", "step": step, "witness": trial.witness}


def for_derivation(id: str, goal: Goal, theorem: Theorem) -> dict[str, Any]:
    return {"schema": 1, "id": id, "kind": "derivation"}
