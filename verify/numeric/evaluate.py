"""Terms evaluated on concrete values, in exact rationals and Arb.

A formula is True, False, or None when the evidence fits both, as when two enclosures overlap or a
search through an infinite set finds nothing. `Undecided` is raised when there is no evidence.
"""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from verify import reals
from verify.logic.definitions import Definition
from verify.logic.language import conjuncts
from verify.logic.sorts import BOOL, INT, REAL, Sort
from verify.logic.terms import (
    APPLY,
    EXISTS,
    FORALL,
    GE,
    GT,
    IMPLIES,
    LE,
    LT,
    App,
    Bound,
    Lam,
    Num,
    Term,
    Var,
    body_of,
    bound,
    has,
    mentions,
    parts,
)
from verify.numeric import piecewise, ranges
from verify.numeric.ranges import ON_RANGES, Range
from verify.numeric.values import UNIVERSE, FiniteSet, Interval, Listing, same
from verify.reals import Number, Undecided

FUEL = 150_000  # function calls in one case; counted, so that load cannot change an outcome
MOST_LISTED = 5_000

Truth: TypeAlias = bool | None
Stack: TypeAlias = tuple[Any, ...]
Code: TypeAlias = Callable[["Case", Stack], Any]


class Program:
    """Compiles each term once, for use on many cases."""

    def __init__(self, watched: Iterable[Term] = ()) -> None:
        self.watched = set(watched)  # relations whose two sides are recorded
        self._code: dict[Term, Code] = {}

    def code(self, term: Term) -> Code:
        if term not in self._code:
            code = _compile(self, term)
            remember = not term.loose and isinstance(term, App | Lam)
            self._code[term] = _remembered(term, code) if remember else code
        return self._code[term]


class Case:
    """Values for the variables. They are also the candidates tried inside infinite sets."""

    def __init__(self, program: Program, values: Mapping[Var, Any]) -> None:
        self.program, self.values = program, dict(values)
        self.known: dict[Term, Any] = {}
        self.listings: dict[tuple[Term, int], Listing] = {}
        self.sides: list[tuple[App, Number, Number]] = []
        self.fuel = FUEL

    def __call__(self, term: Term) -> Any:
        return self.program.code(term)(self, ())

    def extended(self, var: Var, value: Any) -> Case:
        """With one more variable. A new candidate can sharpen any value but a certain truth."""
        case = Case(self.program, {**self.values, var: value})
        case.known = {
            t: True for t, known in self.known.items() if known is True and var not in t.free
        }
        return case

    def candidates(self, sort: Sort) -> list[Any]:
        own = [value for var, value in self.values.items() if sort.contains(var.sort)]
        return [*own, *(Fraction(k, 2) for k in (0, 1, 2, -2))] if sort is REAL else own


class Closure:
    def __init__(self, term: Lam, body: Code, case: Case, stack: Stack) -> None:
        self.term, self.body, self.case, self.stack = term, body, case, stack
        self.real = term.sort.args[0] is REAL

    def __call__(self, x: Any, *more: Any) -> Any:
        self.case.fuel -= 1
        if self.case.fuel < 0:
            raise Undecided("the case is too large to evaluate")
        value = self.body(
            self.case, (Fraction(x) if self.real and type(x) is int else x, *self.stack)
        )
        for y in more:
            value = value(y)
        return value

    def listing(self) -> Listing:
        domain, values = self.term.sort.args
        if values is not BOOL:
            raise Undecided("only a set can be listed")
        return _members(self, _within(self.case, self.stack, domain, self.term.body, 0))


class _Unknown(str):
    """Why a term has no value in a case."""


def _remembered(term: Term, code: Code) -> Code:
    def run(case: Case, _: Stack) -> Any:
        if term not in case.known:
            try:
                case.known[term] = code(case, ())
            except Undecided as reason:  # a search that failed once would fail again, at length
                case.known[term] = _Unknown(str(reason))
        value = case.known[term]
        if type(value) is _Unknown:
            raise Undecided(str(value))
        return value

    return run


def _compile(program: Program, term: Term) -> Code:
    if isinstance(term, Num):
        value = int(term.value) if term.sort is INT else term.value
        return lambda case, stack: value
    if isinstance(term, Var):
        return lambda case, stack: case.values[term]
    if isinstance(term, Bound):
        index = term.index
        return lambda case, stack: stack[index]
    if isinstance(term, Lam):
        body = program.code(term.body)
        return lambda case, stack: Closure(term, body, case, stack)
    assert isinstance(term, App)
    args = [program.code(arg) for arg in term.args]
    special = _SPECIAL.get(term.symbol.name)
    return special(program, term, *args) if special else _operation(program, term, args)


def _checked(value: Any) -> Any:
    if isinstance(value, float):
        raise TypeError("a float came out of exact inputs: divide with Fractions")
    return value


def _operation(program: Program, term: App, args: Sequence[Code]) -> Code:
    symbol, evaluate = term.symbol, term.symbol.evaluate
    if evaluate is None:
        if isinstance(symbol, Definition):
            return lambda case, stack: program.code(_expansion(term))(case, stack)
        return lambda case, stack: _no_value(f"{symbol.name} has no numeric face")
    if symbol.name in ("add", "sub", "mul"):
        left, right = args
        return lambda case, stack: evaluate(left(case, stack), right(case, stack))
    real = [sort is REAL and term.sort is not INT for sort in symbol.takes]
    lists = symbol.ranges_over is not None and symbol.takes[0].is_function
    on_ranges = ON_RANGES.get(symbol.name, evaluate)

    def run(case: Case, stack: Stack) -> Any:
        values = [arg(case, stack) for arg in args]
        rough = False
        for place, given in enumerate(values):
            if given is None:
                raise Undecided("an argument is not settled")
            if type(given) is int and real[place]:
                values[place] = Fraction(given)
            elif isinstance(given, Range):
                rough = True
        if lists:
            values[0] = _listed(case, term.args[0], values[0])
        value = _checked((on_ranges if rough else evaluate)(*values))
        if value is NotImplemented:  # a definition's shortcut does not cover these values
            return program.code(_expansion(term))(case, stack)
        return value

    return run


def _listed(case: Case, term: Term, value: Any) -> Listing:
    """A closed set is explored once, however often a supremum ranges over it."""
    if term.loose:
        return explore(case, value, term.sort.args[0])
    key = term, len(case.values)  # a variable drawn later is a new candidate
    if key not in case.listings:
        case.listings[key] = explore(case, value, term.sort.args[0])
    return case.listings[key]


_EXPANSIONS: dict[Term, Term] = {}


def _expansion(term: App) -> Term:
    if term not in _EXPANSIONS:
        assert isinstance(term.symbol, Definition)
        _EXPANSIONS[term] = term.symbol.expansion(term)
    return _EXPANSIONS[term]


def _no_value(reason: str) -> Any:
    raise Undecided(reason)


def _apply(_: Program, term: App, head: Code, arg: Code) -> Code:
    real = term.args[0].sort.args[0] is REAL

    def run(case: Case, stack: Stack) -> Any:
        x = arg(case, stack)
        return _checked(head(case, stack)(Fraction(x) if real and type(x) is int else x))

    return run


def _negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _every(holds: Callable[[Any], Truth], items: Iterable[Any]) -> Truth:
    """Conjunction from left to right. A False wins over an earlier lack of evidence."""
    result: Truth = True
    missing: Undecided | None = None
    for item in items:
        try:
            value = holds(item)
        except Undecided as reason:
            missing = reason
            continue
        except reals.Undefined:
            if result is None or missing:  # an unsettled guard may have excluded this
                raise Undecided("a guard is not settled") from None
            raise
        if value is None:
            result = None
        elif not value:
            return False
    if missing:
        raise missing
    return result


def _negated(code: Code) -> Code:
    return lambda case, stack: _negate(code(case, stack))


def _all(codes: Sequence[Code]) -> Code:
    return lambda case, stack: _every(lambda code: code(case, stack), codes)


def _conditional(_: Program, term: App, condition: Code, yes: Code, no: Code) -> Code:
    def run(case: Case, stack: Stack) -> Any:
        truth = condition(case, stack)
        if truth is not None:
            return (yes if truth else no)(case, stack)
        if term.sort is not REAL:
            raise Undecided("a condition is not settled")
        try:
            return ranges.hull(yes(case, stack), no(case, stack))
        except reals.Undefined:
            raise Undecided("a condition is not settled") from None

    return run


def _relation(program: Program, term: App, left: Code, right: Code) -> Code:
    name, sort = term.symbol.name, term.args[0].sort
    compare, watched = getattr(operator, name), term in program.watched

    def numbers(case: Case, stack: Stack) -> Truth:
        a, b = left(case, stack), right(case, stack)
        if watched:
            case.sides.append((term, a, b))
        try:
            return bool(compare(a, b))
        except Undecided:
            if isinstance(a, piecewise.Germ) or isinstance(b, piecewise.Germ):
                raise
            # Overlap is evidence only if the comparison could have come out False.
            ways = {"l": [(a, b)], "g": [(b, a)], "e": [(a, b), (b, a)]}[name[0]]
            if all(
                ranges.infinite(ranges.lower(x)) or ranges.infinite(ranges.upper(y))
                for x, y in ways
            ):
                raise
            return None

    def objects(case: Case, stack: Stack) -> Truth:
        return _equal(case, sort, left(case, stack), right(case, stack))

    return numbers if sort.is_number else objects


def _equal(case: Case, sort: Sort, a: Any, b: Any) -> Truth:
    if a is None or b is None:
        return None
    if (truth := same(a, b)) is not None or not sort.is_function:
        return truth
    tried = _everything(case, sort.args[0])
    return _for_all(lambda x: _equal(case, sort.args[1], a(x), b(x)), tried)


def _everything(case: Case, sort: Sort) -> Listing:
    if sort is BOOL or sort in sort.variables:
        return Listing([False, True] if sort is BOOL else range(UNIVERSE), complete=True)
    return Listing(case.candidates(sort) + ([0, 1, 2] if sort is INT else []), complete=False)


def _members(contains: Callable[[Any], Truth], among: Listing) -> Listing:
    members, complete = [], among.complete
    for x in among.members:
        try:
            inside = contains(x)
        except Undecided:
            inside = None
        complete &= inside is not None
        if inside:
            members.append(x)
    return Listing(members, complete)


def explore(case: Case, value: Any, sort: Sort) -> Listing:
    """The members of a set: all of them if it is finite, else those that the case offers."""
    if isinstance(value, FiniteSet):
        return Listing(value.elements, complete=True)
    if isinstance(value, Closure):
        return value.listing()
    tried = _everything(case, sort)
    extra = [*getattr(value, "candidates", ())]
    if isinstance(value, Interval):
        extra = [end for end in (value.low, value.high) if end is not None]
    found = _members(value, Listing([*extra, *tried.members], tried.complete and not extra))
    return Listing(found.members, found.complete, value if isinstance(value, Interval) else None)


def _within(case: Case, stack: Stack, sort: Sort, guard: Term, depth: int) -> Listing:
    """Values for bound variable `depth`; if complete, all that satisfy the guard are among them."""
    me, padded = bound(depth, sort), (None,) * (depth + 1) + stack
    ends: dict[bool, Any] = {}
    partial: Listing | None = None

    def outer(term: Term) -> bool:
        return not any(mentions(term, index) for index in range(depth + 1))

    for condition in conjuncts(guard):
        with contextlib.suppress(Undecided, reals.Undefined):
            if has(condition, APPLY) and parts(condition)[1] is me and outer(parts(condition)[0]):
                listing = explore(case, case.program.code(parts(condition)[0])(case, padded), sort)
                if listing.complete or listing.interval:
                    return listing
                partial = partial or listing
            elif has(condition, LE, LT, GE, GT):
                small, large = parts(condition)[:: 1 if has(condition, LE, LT) else -1]
                other = large if small is me else small
                if (small is me or large is me) and outer(other):
                    end = case.program.code(other)(case, padded)
                    if reals.is_exact(end):
                        ends.setdefault(small is me, end)
    low, high = ends.get(False), ends.get(True)
    if sort is INT and low is not None:
        first = reals.floor(low)
        if high is not None and high - low <= MOST_LISTED:
            return Listing(range(first, reals.floor(high) + 1), complete=True)
        return Listing([*range(first, first + 5), *case.candidates(INT)], complete=False)
    if sort is REAL and low is not None:
        return Listing([*ends.values(), *case.candidates(REAL)], False, Interval(low, high))
    return partial or _everything(case, sort)


def _sweep(holds: Callable[[Any], Truth], interval: Interval) -> Iterator[Callable[[], Truth]]:
    for start, _, inside in piecewise.pieces(holds, interval.low, interval.high):
        yield from (lambda start=start: holds(start), lambda inside=inside: inside)
    if interval.high is not None and interval.high >= interval.low:
        yield lambda: holds(interval.high)


def _for_all(holds: Callable[[Any], Truth], over: Listing) -> Truth:
    if over.interval and over.interval.low is not None:
        with contextlib.suppress(Undecided):
            return _every(operator.call, _sweep(holds, over.interval))
    if over.complete:
        return _every(holds, over.members)
    evidence = False
    for x in over.members:
        with contextlib.suppress(Undecided):
            if holds(x) is False:
                return False
            evidence = True
    return None if evidence else _no_value("nothing to try in an infinite set")


def _quantifier(_: Program, term: App, predicate: Code) -> Code:
    universal, sort = term.symbol is FORALL, term.args[0].sort.args[0]
    guard, depth = body_of(term.args[0]), 0
    while has(guard, term.symbol):
        guard, depth = body_of(parts(guard)[0]), depth + 1
    if universal:
        guard = parts(guard)[0] if has(guard, IMPLIES) else bound(0, BOOL)

    def run(case: Case, stack: Stack) -> Truth:
        holds, over = predicate(case, stack), _within(case, stack, sort, guard, depth)
        if universal:
            return _for_all(holds, over)
        if (
            truth := _negate(_for_all(lambda x: _negate(holds(x)), over))
        ) is None and not over.complete:
            raise Undecided("no witness among the candidates")
        return truth

    return run


def _chosen(_: Program, term: App, predicate: Code) -> Code:
    def run(case: Case, stack: Stack) -> Any:
        members = explore(case, predicate(case, stack), term.sort).members
        return members[0] if members else _no_value("no witness among the candidates")

    return run


_SPECIAL: dict[str, Callable[..., Code]] = {
    APPLY.name: _apply,
    "not": lambda _, term, inner: _negated(inner),
    "and": lambda program, term, *_: _all([program.code(part) for part in conjuncts(term)]),
    "or": lambda _, term, left, right: _negated(_all([_negated(left), _negated(right)])),
    "implies": lambda _, term, left, right: _negated(_all([left, _negated(right)])),
    "ite": _conditional,
    "some": _chosen,
    **dict.fromkeys(("eq", "le", "lt", "ge", "gt"), _relation),
    **dict.fromkeys((FORALL.name, EXISTS.name), _quantifier),
}


def evaluate(
    term: Term, values: Mapping[Var, Any] | None = None, bits: int = reals.WORKING_BITS
) -> Any:
    """The value of one term."""
    with reals.precision(bits):
        return Case(Program(), values or {})(term)
