"""The bridge to z3: formulas become a quantifier-free problem in real arithmetic.

Whatever is not arithmetic or propositional is an unknown function of its arguments. A lambda is
an unknown function of the closed terms inside it, and objects are coded as real numbers. Any true
model of the formulas gives a model of this problem, so "unsat" is a proof. "sat" means nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations

from verify.logic import laws
from verify.logic.language import MAX, MIN, RECIPROCAL
from verify.logic.sorts import BOOL, INT
from verify.logic.terms import (
    ABS,
    DIV,
    EQ,
    FALSE,
    GE,
    GT,
    LE,
    LT,
    POW,
    TRUE,
    App,
    Bound,
    Lam,
    Num,
    Term,
    number,
    parts,
)

# Work is limited by z3's own count, never by the clock, so load cannot change an answer.
WORK = {"smt": 400_000, "nlsat": 1_500_000, "smt-long": 6_000_000, "nlsat-long": 30_000_000}
WORK["nlsat-short"] = 60_000  # for a search that asks many questions

# Called with the SMT-LIB text of each problem that z3 found unsatisfiable.
OBSERVERS: list[Callable[[str], None]] = []

_NATIVE = {
    **{"add": "+", "sub": "-", "mul": "*", "neg": "-", "eq": "=", "ite": "ite"},
    **{"le": "<=", "lt": "<", "ge": ">=", "gt": ">"},
    **{"not": "not", "and": "and", "or": "or", "implies": "=>"},
}


def _numeral(value: Fraction) -> str:
    if value < 0:
        return f"(- {_numeral(-value)})"
    if value.denominator == 1:
        return f"{value.numerator}.0"
    return f"(/ {value.numerator}.0 {value.denominator}.0)"


def _sort(term: Term) -> str:
    return "Bool" if term.sort is BOOL else "Real"


def _shape(term: Term, holes: list[Term]) -> object:
    """The skeleton of a term that mentions bound variables; its closed parts go to `holes`."""
    if not term.loose:
        holes.append(term)
        return None
    if isinstance(term, Bound):
        return term.index
    head = (term.symbol, term.sorts) if isinstance(term, App) else term.sort.args[0]
    return head, *(_shape(part, holes) for part in parts(term))


class Problem:
    """With `pure`, the problem has real constants only, as z3's complete procedure needs."""

    def __init__(self, formulas: Sequence[Term], level: int, *, pure: bool) -> None:
        self.pure = pure
        self.lines: list[str] = []
        self.names: dict[Term, str] = {}
        self.functions: dict[object, str] = {}
        self.uses: dict[object, list[tuple[str, Sequence[Term]]]] = defaultdict(list)
        self.unknowns: list[App] = []
        self.relations: list[App] = []
        self._assert(formulas)
        if level >= 2:
            self._assert(list(laws.products(self.unknowns, self.relations)))
        if level >= 1:
            self._assert(list(laws.pairs(self.unknowns)))
        for term in self.unknowns:  # the list grows as laws mention new terms
            self._assert(list(laws.single(term)))
        if pure:
            self._assert_congruences()

    def _assert(self, formulas: Sequence[Term]) -> None:
        for formula in formulas:
            self.lines.append(f"(assert {self.name(formula)})")

    def name(self, term: Term) -> str:
        if term not in self.names:
            self.names[term] = self._translate(term)
        return self.names[term]

    def _translate(self, term: Term) -> str:
        if isinstance(term, Num):
            return _numeral(term.value)
        if term is TRUE or term is FALSE:
            return "true" if term is TRUE else "false"
        if isinstance(term, Lam):
            holes: list[Term] = []
            return self._unknown(term, (term.sort.args[0], _shape(term.body, holes)), holes)
        if not isinstance(term, App):
            return self._unknown(term, id(term), ())
        if (meaning := self._meaning(term)) is None:
            self.unknowns.append(term)
            return self._unknown(term, (term.symbol, term.sorts), term.args)
        if term.symbol in (EQ, LE, LT, GE, GT) and term.args[0].sort.is_number:
            self.relations.append(term)
            if self.pure and all(arg.sort is INT for arg in term.args):
                a, b = map(self.name, term.args)
                self.lines.append(
                    f"(assert (or (<= (+ {a} 1) {b}) (= {a} {b}) (<= (+ {b} 1) {a})))"
                )
        return self._define(term, meaning)

    def _meaning(self, term: App) -> str | None:
        symbol, args = term.symbol, term.args
        if symbol.name in _NATIVE:
            return f"({_NATIVE[symbol.name]} {' '.join(map(self.name, args))})"
        if symbol is ABS:
            x = self.name(args[0])
            return f"(ite (>= {x} 0.0) {x} (- {x}))"
        if symbol is MAX or symbol is MIN:
            a, b = map(self.name, args)
            return f"(ite ({'>=' if symbol is MAX else '<='} {a} {b}) {a} {b})"
        if symbol is DIV:
            return f"(* {self.name(args[0])} {self._reciprocal(args[1])})"
        if symbol is POW and isinstance(args[1], Num) and laws.is_polynomial_power(term):
            n = int(args[1].value)
            factor = self.name(args[0]) if n >= 0 else self._reciprocal(args[0])
            return f"(* 1.0 1.0{f' {factor}' * abs(n)})"
        return None

    def _reciprocal(self, term: Term) -> str:
        invertible = isinstance(term, Num) and term.value != 0
        return self.name(number(1) / term if invertible else RECIPROCAL(term))

    def _define(self, term: Term, meaning: str) -> str:
        name = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {_sort(term)} {meaning})")
        return name

    def _declare(self, takes: Sequence[str], gives: str) -> str:
        name = f"u{len(self.lines)}"
        self.lines.append(f"(declare-fun {name} ({' '.join(takes)}) {gives})")
        return name

    def _unknown(self, term: Term, head: object, args: Sequence[Term]) -> str:
        names = [self.name(arg) for arg in args]
        # Numbers and objects share z3's reals, so they must not share an unknown function.
        key = head, *(t.sort.widened() for t in (term, *args))
        if self.pure or not args:
            if not args and key in self.functions:
                return self.functions[key]
            name = self.functions[key] = self._declare((), _sort(term))
            self.uses[key].append((name, args))
        else:
            if key not in self.functions:
                self.functions[key] = self._declare([_sort(arg) for arg in args], _sort(term))
            name = self._define(term, f"({self.functions[key]} {' '.join(names)})")
        if term.sort is INT and not self.pure:
            self.lines.append(f"(assert (= {name} (to_real {self._declare((), 'Int')})))")
        return name

    def _assert_congruences(self) -> None:
        """Equal numbers give equal values, for functions with few uses."""
        for uses in self.uses.values():
            for (x, xs), (y, ys) in combinations(uses if len(uses) <= 8 else (), 2):
                differing = [(a, b) for a, b in zip(xs, ys, strict=True) if a is not b]
                if all(a.sort.is_number for a, _ in differing):
                    same = " ".join(f"(= {self.name(a)} {self.name(b)})" for a, b in differing)
                    self.lines.append(f"(assert (=> (and true {same}) (= {x} {y})))")


def entails(premises: Sequence[Term], goal: Term, method: str) -> str:
    """z3's answer to "premises and not goal". A method is a key of WORK and a level: "smt/1"."""
    import z3

    engine, level = method.split("/")
    pure = engine.startswith("nlsat")
    text = "\n".join(Problem([*premises, ~goal], int(level), pure=pure).lines)
    context = z3.Context()  # a new one, so that earlier problems cannot steer this one
    solver = z3.Tactic("qfnra-nlsat", context).solver() if pure else z3.SimpleSolver(context)
    solver.set("rlimit", WORK[engine])
    solver.set("ctrl_c", False)
    solver.from_string(text)
    try:
        answer = str(solver.check())
    except z3.Z3Exception:  # raised by some tactics when the work runs out
        return "unknown"
    if answer == "unsat":
        for observe in OBSERVERS:
            observe(text)
    return answer
