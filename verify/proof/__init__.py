"""Derivations and tactics. None of it is trusted."""

from verify.proof.calculations import Chain
from verify.proof.derivation import Derivation, Proof
from verify.proof.steps import Known, Tactic, witness
from verify.proof.tactics.analysis import analysis
from verify.proof.tactics.gcongr import gcongr
from verify.proof.tactics.lifting import lift
from verify.proof.tactics.routine import positivity
from verify.proof.tactics.routine_rules import routine

__all__ = [
    "Chain",
    "Derivation",
    "Known",
    "Proof",
    "Tactic",
    "analysis",
    "gcongr",
    "lift",
    "positivity",
    "routine",
    "witness",
]
