"""SymPy expressions as terms."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from typing import Any

from verify.logic import vocabulary
from verify.logic.infinite import oo
from verify.logic.language import E, pi
from verify.logic.sorts import INT, REAL
from verify.logic.terms import FALSE, TRUE, Operand, Term, coerce, fresh, number, subterms, variable
from verify.logic.vocabulary import FUNCTIONS, OPERATORS

_FROM_SYMPY: dict[int, Term] = {}


def from_sympy(expression: Any, **variables: Operand) -> Term:
    """The term that a SymPy expression stands for, as SymPy has already simplified it.

    `variables` gives the term for a symbol or an undefined function. Any other symbol becomes the
    variable of its name, which is an integer if SymPy knows that. Other assumptions are not
    hypotheses, so a symbol that has any must be given here, and its hypotheses stated.
    """
    import sympy

    if isinstance(expression, bool | sympy.logic.boolalg.BooleanAtom):
        raise ValueError(f"SymPy has already reduced this claim to {expression}: type it as text")
    if not isinstance(expression, sympy.Basic):
        raise TypeError(f"{type(expression).__name__} is not a SymPy expression")
    known = {name: coerce(value) for name, value in variables.items()}
    symbols: dict[Any, Term] = {}
    for symbol in expression.free_symbols:
        plain = (
            sympy.Symbol(symbol.name, **kind) for kind in ({}, {"real": True}, {"integer": True})
        )
        if symbol.name not in known and symbol not in plain:
            raise ValueError(
                f"SymPy may have used what it assumes of {symbol}: "
                f"state that as a hypothesis, and pass {symbol}=..."
            )
        default = variable(symbol.name, INT if symbol.is_integer else REAL)
        symbols[symbol] = known.get(symbol.name, default)
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise ValueError("two different symbols have the same name")
    term = _convert(expression, symbols, known)
    if vocabulary.misplaces_infinity(term):
        raise ValueError("infinity is not a number: use it in a Sum, Integral or Limit")
    if term.size > 1:
        _FROM_SYMPY[id(term)] = term
    return term


def already_simplified(*formulas: Term) -> bool:
    """Whether a part came from SymPy, which may have cancelled a quotient or a logarithm."""
    return any(id(term) in _FROM_SYMPY for term in subterms(*formulas))


def _convert(node: Any, symbols: dict[Any, Term], known: dict[str, Term]) -> Term:
    import sympy

    def inner(part: Any) -> Term:
        return _convert(part, symbols, known)

    constants = {sympy.pi: pi, sympy.E: E, sympy.true: TRUE, sympy.false: FALSE}
    constants |= {sympy.oo: oo, -sympy.oo: -oo}
    if node in symbols or node in constants:
        return symbols[node] if node in symbols else constants[node]
    if node.is_Float:
        raise TypeError(f"the float {node} is not exact: use sympy.Rational")
    if isinstance(node, sympy.Rational):
        return number(Fraction(node.p, node.q))
    if isinstance(node, sympy.Add | sympy.Mul):
        return reduce(OPERATORS["+" if node.is_Add else "*"], map(inner, node.args))
    if node.is_Relational:
        return OPERATORS[node.rel_op](*map(inner, node.args))
    if isinstance(node, sympy.Piecewise):
        return vocabulary.piecewise([(inner(value), inner(when)) for value, when in node.args])
    if isinstance(node, sympy.Limit):
        body, symbol, point, side = node.args
        var = fresh(REAL)
        inside = _convert(body, {**symbols, symbol: var}, known)
        return vocabulary.limited(inside, var, inner(point), str(side))
    if isinstance(node, sympy.Sum | sympy.Integral) and len(node.limits[-1]) == 3:
        *earlier, (symbol, low, high) = node.limits
        body = node.func(node.function, *earlier) if earlier else node.function
        var = fresh(INT if isinstance(node, sympy.Sum) else REAL)
        make = vocabulary.summed if var.sort is INT else vocabulary.integrated
        return make(_convert(body, {**symbols, symbol: var}, known), var, inner(low), inner(high))
    name = type(node).__name__
    if isinstance(node, sympy.core.function.AppliedUndef):
        if name not in known:
            raise ValueError(f"say which term the function {name} stands for: pass {name}=...")
        return known[name](*map(inner, node.args))
    if node.is_Pow and node.exp == sympy.S.Half:
        return FUNCTIONS["sqrt"][0](inner(node.base))
    if name.lower() not in FUNCTIONS:
        raise ValueError(f"SymPy's {name} has no counterpart here")
    return FUNCTIONS[name.lower()][0](*map(inner, node.args))
