"""Integrals, series and limits of elementary terms, as people type them.

Each has a value only where it converges, and only evaluation can show that. So z3, to which every
term is a real number, cannot complete a proof about a divergent one.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from verify.logic.sorts import BOOL, INT, REAL, Sort, arrow
from verify.logic.terms import FALSE, Symbol, Term, function
from verify.numeric.ranges import INFINITY, infinite, lower, upper
from verify.reals import Undecided


def _evaluator(module: str, name: str) -> Callable[..., Any]:
    return lambda *values: getattr(import_module(f"verify.numeric.{module}"), name)(*values)


def _converging(
    name: str, takes: tuple[Sort, ...], evaluate: Callable[..., Any], text: str, latex: str
) -> Symbol:
    def is_finite(*values: Any) -> bool:
        value = evaluate(*values)
        if infinite(lower(value)) or infinite(upper(value)):
            raise Undecided("it may diverge")
        return True

    converges = Symbol(f"{name}_converges", takes, BOOL, is_finite)
    CONVERGENCE.add(converges)

    # Convergence is the whole obligation: the term need not have a value at every point.
    def nowhere(_: Term) -> Term:
        return function(takes[-1].args[0], lambda _: FALSE)

    return Symbol(name, takes, REAL, evaluate, text, latex, converges, nowhere)


CONVERGENCE: set[Symbol] = set()
_FUNCTION = arrow(REAL, REAL)

# It stands only as a limit of integration, or as one side of a comparison with such a quantity.
INFINITE = Symbol("oo", (), REAL, lambda: INFINITY, "∞", r"\infty")
oo = INFINITE()

definite_integral = _converging(
    "definite_integral",
    (REAL, REAL, _FUNCTION),
    _evaluator("quadrature", "integrate"),
    "∫_#(0)^#(1) #2.body d#2.var",
    r"\int_{#0}^{#1} #2.body \, \mathrm{d}#2.var",
)
series = _converging(
    "series",
    (INT, arrow(INT, REAL)),
    _evaluator("quadrature", "add_up"),
    "Σ_{#1.var=#0..∞} #1.body",
    r"\sum_{#1.var=#0}^{\infty} #1.body",
)
# At a finite point, the limit is taken from both sides.
limit = _converging(
    "limit",
    (REAL, _FUNCTION),
    _evaluator("quadrature", "limit_of"),
    "lim_{#1.var→#0} #1.body",
    r"\lim_{#1.var \to #0} #1.body",
)
