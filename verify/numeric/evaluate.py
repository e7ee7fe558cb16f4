"""Terms evaluated on concrete values, in exact rationals and Arb.

A formula is True, False, or None when the evidence fits both, as when two enclosures overlap or a
search through an infinite set finds nothing. `Undecided` is raised when there is no evidence.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any, NoReturn, TypeAlias

from verify import reals
from verify.kernel.definitions import Definition
from verify.kernel.formulas import conjuncts
from verify.kernel.sorts import BOOL, EXTENDED, INT, REAL, Sort
from verify.kernel.terms import (
    APPLY,
    EQ,
    EXISTS,
    FORALL,
    GE,
    GT,
    IMPLIES,
    MUL,
    App,
    Bound,
    Lam,
    Num,
    Symbol,
    Term,
    Var,
    body_of,
    bound,
    has,
    mentions,
    parts,
    subterms,
)
from verify.numeric import piecewise, ranges, splines
from verify.numeric.exploring import (
    Closure,
    Written,
    choose,
    everything,
    explore,
    far_values,
    within,
)
from verify.numeric.infinite import ENDS, WRITTEN, definite_integral, series
from verify.numeric.ranges import ON_RANGES, Range
from verify.numeric.truth import (
    Conjunction,
    Truth,
    every,
    for_all,
    in_any_order,
    negate,
)
from verify.numeric.values import Counting, Listing, same
from verify.reals import Number, Undecided

FUEL = 150_000  # function calls in one case; counted, so that load cannot change an outcome
MOST_REMEMBERED = 50_000
LARGEST_RECOMPUTED = 300  # a larger term may be shared so often that it doubles at each level
MOST_SUMMED = 100_000
SUMS: set[tuple[Symbol, Symbol | None]] = set()  # an integral, and the measure that makes it a sum
_USUAL_REALS = tuple(Fraction(k, 2) for k in (0, 1, 2, -2))  # values are remembered by identity

Stack: TypeAlias = tuple[Any, ...]
Code: TypeAlias = Callable[["Case", Stack], Any]


class Program:
    """Compiles each term once, for use on many cases."""

    def __init__(self, watched: Iterable[Term] = (), *, in_definition: bool = False) -> None:
        self.in_definition = in_definition
        self.watched = set(watched)  # relations whose two sides are recorded
        self._code: dict[Term, Code] = {}

    @cached_property
    def definitions(self) -> Program:
        """For the bodies of definitions, where a guard may come after what it guards."""
        return self if self.in_definition else Program(self.watched, in_definition=True)

    def ordered(self, conjunction: Conjunction) -> Conjunction:
        return partial(in_any_order, conjunction) if self.in_definition else conjunction

    def code(self, term: Term) -> Code:
        if term not in self._code:
            code = _compile(self, term)
            if not term.loose and isinstance(term, App | Lam):
                code = _remembered(term, code)
            elif _is_costly(term):
                code = _remembered_under_binders(term, code)
            self._code[term] = code
        return self._code[term]


class Case:
    """Values for the variables. They are also the candidates tried inside infinite sets."""

    def __init__(self, program: Program, values: Mapping[Var, Any]) -> None:
        self.program, self.values = program, dict(values)
        self.known: dict[Term, Any] = {}
        self.known_at: dict[tuple[object, ...], tuple[Any, Stack]] = {}
        self.listings: dict[tuple[Term, int, bool], Listing] = {}
        self.chosen: dict[Sort, tuple[Any, ...]] = {}
        self.sides: list[tuple[App, Number, Number]] = []
        self.read: set[Var] = set()  # variables join it when their values are tried inside a set
        self.fuel = FUEL

    def __call__(self, term: Term) -> Any:
        return self.program.code(term)(self, ())

    def extended(self, var: Var, value: Any) -> Case:
        """With one more variable. A new candidate can sharpen any value but a certain truth."""
        case = Case(self.program, {**self.values, var: value})
        case.known = {
            t: True for t, known in self.known.items() if known is True and var not in t.free
        }
        case.chosen = dict(self.chosen)
        return case

    def candidates(self, sort: Sort) -> list[Any]:
        own = {var: value for var, value in self.values.items() if sort.contains(var.sort)}
        self.read.update(own)
        return [*own.values(), *(_USUAL_REALS if sort is REAL else ())]

    def forget(self) -> None:
        """Remembered functions refer to their case, so only the collector would free them."""
        self.known, self.known_at, self.listings, self.chosen = {}, {}, {}, {}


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


def _is_costly(term: Term) -> bool:
    if not isinstance(term, App):
        return False
    if term.size > LARGEST_RECOMPUTED:
        return True
    if term.symbol is APPLY:
        return term.args[1].sort is not INT and not term.sort.is_function
    return term.symbol.operation not in _SPECIAL and term.symbol.operation not in _CHEAP


def _remembered_under_binders(term: Term, code: Code) -> Code:
    """Nested sums and quantifiers come back to the very same points again and again."""
    used = [index for index in range(term.loose) if mentions(term, index)]
    points = operator.itemgetter(*used, used[0])  # always a tuple

    def run(case: Case, stack: Stack) -> Any:
        known = case.known_at.get(key := (term, *map(id, points(stack))))
        if known is None:
            if len(case.known_at) > MOST_REMEMBERED:
                case.known_at.clear()
            # Holding the stack keeps those ids from being reused.
            known = case.known_at[key] = code(case, stack), stack
        return known[0]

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
        return lambda case, stack: Closure(program, term, body, case, stack)
    assert isinstance(term, App)
    args = [program.code(arg) for arg in term.args]
    if EXTENDED in term.symbol.takes:
        args = [partial(_written, arg, code) for arg, code in zip(term.args, args, strict=True)]
    special = _SPECIAL.get(term.symbol.operation)
    return special(program, term, *args) if special else _operation(program, term, args)


def _written(term: Term, code: Code, case: Case, stack: Stack) -> Any:
    value = code(case, stack)
    return Written(value, term, case, stack) if isinstance(value, reals.Ball) else value


def _checked(value: Any) -> Any:
    if isinstance(value, float):
        raise TypeError("a float came out of exact inputs: divide with Fractions")
    return value


def _operation(program: Program, term: App, args: Sequence[Code]) -> Code:
    symbol, evaluate = term.symbol, term.symbol.evaluate
    if evaluate is None:
        if isinstance(symbol, Definition):
            return lambda case, stack: program.definitions.code(_expansion(term))(case, stack)
        return partial(_no_value, symbol.name)
    if isinstance(evaluate, Counting):
        sort = term.args[0].sort.args[0]
        return lambda case, stack: evaluate(args[0](case, stack), partial(_equal, case, sort))
    if symbol.ranges_over and (symbol, term.args[0].symbol) in SUMS and _is_running(term):
        return _running_sum(program, term)
    if symbol is MUL:
        return partial(_product, term, args[0], args[1])
    if symbol.operation in ("add", "sub"):
        left, right = args
        return lambda case, stack: evaluate(left(case, stack), right(case, stack))
    real = [sort is REAL and term.sort is not INT for sort in symbol.takes]
    lists = symbol.ranges_over is not None and symbol.takes[0].is_function
    far = far_values(term.args[-1]) if lists else ()
    on_ranges = ON_RANGES.get(symbol.operation, evaluate)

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
            values[0] = _listed(case, term.args[0], values[0], far)
        value = _checked((on_ranges if rough else evaluate)(*values))
        if value is NotImplemented:  # a definition's shortcut does not cover these values
            return program.definitions.code(_expansion(term))(case, stack)
        return _not_from_infinity(term, values, value) if rough else value

    return run


def _is_running(term: App) -> bool:
    """Whether its upper end moves with an index that the rest of it does not mention."""
    (low, high), f = parts(term.args[0]), term.args[1]
    return any(
        mentions(high, i) and not (mentions(low, i) or mentions(f, i)) for i in range(high.loose)
    )


def _running_sum(program: Program, term: App) -> Code:
    """Each partial sum is kept, so that n of them cost n terms."""
    (low, high), f = parts(term.args[0]), term.args[1]
    used = [i for i in range(term.loose) if mentions(low, i) or mentions(f, i)]
    first, last, summand = map(program.code, (low, high, f))

    def run(case: Case, stack: Stack) -> Number:
        start, stop = first(case, stack), last(case, stack)
        if stop - start > MOST_SUMMED:
            raise Undecided("too many integers to list")
        key = (f, low, *(x if type(x := stack[i]) is int else (id(x),) for i in used))
        sums, _ = case.known_at.setdefault(key, ([Fraction(0)], stack))
        if len(sums) <= stop - start + 1:
            each = summand(case, stack)
            for i in range(start + len(sums) - 1, stop + 1):
                sums.append(sums[-1] + each(i))
        return sums[max(stop - start + 1, 0)]

    return run


def _product(term: App, left: Code, right: Code, case: Case, stack: Stack) -> Number:
    value = (a := left(case, stack)) * (b := right(case, stack))
    return _not_from_infinity(term, (a, b), value) if type(value) is Range else value


def _is_typed_infinity(term: Term) -> bool:
    return term in ENDS or term in WRITTEN


def _not_from_infinity(term: App, arguments: Sequence[Any], value: Any) -> Any:
    """An infinite quantity may be passed on, to exceed a bound. 1/∞ and 0·∞ have no value."""
    for arg, given in zip(term.args, arguments, strict=True):
        if ranges.endless(given) and not (ranges.endless(value) or _is_typed_infinity(arg)):
            raise reals.Undefined("a quantity is infinite")
    return value


def _listed(case: Case, term: Term, value: Any, far: tuple[Number, ...]) -> Listing:
    """A closed set is explored once, however often a supremum ranges over it."""
    if term.loose:
        return explore(case, value, term.sort.args[0], far)
    key = term, len(case.values), bool(far)  # a variable drawn later is a new candidate
    if key not in case.listings:
        case.listings[key] = explore(case, value, term.sort.args[0], far)
    return case.listings[key]


@cache
def _expansion(term: App) -> Term:
    assert isinstance(term.symbol, Definition)
    return term.symbol.expansion(term)


def _no_value(name: str, *_: object) -> NoReturn:
    raise Undecided(f"{name} has no numeric face")


def _apply(_: Program, term: App, head: Code, arg: Code) -> Code:
    real = term.args[0].sort.args[0] is REAL

    def run(case: Case, stack: Stack) -> Any:
        x = arg(case, stack)
        return _checked(head(case, stack)(Fraction(x) if real and type(x) is int else x))

    return run


def _negated(code: Code) -> Code:
    return lambda case, stack: negate(code(case, stack))


def _settled(code: Code) -> Code:
    """That a formula could have failed is no evidence for its negation."""

    def run(case: Case, stack: Stack) -> Any:
        if (truth := code(case, stack)) is None:
            raise Undecided("a premise or a negated formula is not settled")
        return truth

    return run


def _all(program: Program, *codes: Code) -> Code:
    conjunction = program.ordered(every)
    return lambda case, stack: conjunction(lambda code: code(case, stack), codes)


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
    name, sort = term.symbol.operation, term.args[0].sort
    compare, watched = getattr(operator, name), term in program.watched
    about_infinity = any(map(_is_typed_infinity, term.args))

    def numbers(case: Case, stack: Stack) -> Truth:
        a, b = left(case, stack), right(case, stack)
        if watched:
            case.sides.append((term, a, b))
        try:
            truth = bool(compare(a, b))
        except Undecided:
            if not _overlap_is_evidence(term, a, b):
                raise
            return None
        if (type(a) is Range or type(b) is Range) and not about_infinity:
            # An infinite quantity exceeds every real bound, and has no value for anything else.
            infinite_sides = ranges.endless(a) + ranges.endless(b)
            if infinite_sides == 2 or (infinite_sides and truth):
                raise reals.Undefined("a side is infinite")
        return truth

    def objects(case: Case, stack: Stack) -> Truth:
        return _equal(case, sort, left(case, stack), right(case, stack))

    return numbers if sort.is_number else objects


@cache
def _may_diverge(term: Term) -> bool:
    return any(has(part, definite_integral, series) for part in subterms(term))


def _overlap_is_evidence(relation: App, a: Number, b: Number) -> bool:
    """An enclosure with an infinite side says nothing about that side.

    That of an integral or a series must also be narrow, or no claim could have failed.
    A searched supremum still tests an upper bound, just as a search tests "for all". It tests
    an equality only if the search reached the other side.
    """
    if isinstance(a, piecewise.Germ) or isinstance(b, piecewise.Germ):
        return False
    small, large = (b, a) if has(relation, GE, GT) else (a, b)
    ends = [ranges.lower(small), ranges.upper(large)]
    if _may_diverge(relation):
        return ranges.is_narrow(a) and ranges.is_narrow(b)
    if has(relation, EQ):
        ends += [ranges.upper(small), ranges.lower(large)]
        if sum(map(ranges.infinite, ends)) == 1:
            return ranges.is_attained(a, b) or ranges.is_attained(-a, -b)
    return not any(map(ranges.infinite, ends))


def _equal(case: Case, sort: Sort, a: Any, b: Any) -> Truth:
    if a is None or b is None:
        return None
    if (truth := same(a, b)) is not None or not sort.is_function:
        return truth
    tried = everything(case, sort.args[0])
    return for_all(lambda x: _equal(case, sort.args[1], a(x), b(x)), tried)


def quantified_over(program: Program, term: App) -> Callable[[Case, Stack], Listing]:
    """The values that a quantifier tries."""
    sort, guard, depth = term.args[0].sort.args[0], body_of(term.args[0]), 0
    while has(guard, term.symbol):
        guard, depth = body_of(parts(guard)[0]), depth + 1
    if term.symbol is FORALL:
        guard = parts(guard)[0] if has(guard, IMPLIES) else bound(0, BOOL)
    far = far_values(term.args[0])

    def over(case: Case, stack: Stack) -> Listing:
        listing = within(program, case, stack, sort, guard, depth)
        if listing.complete or not far:
            return listing
        return replace(listing, members=[*listing.members, *far])

    return over


def _quantifier(program: Program, term: App, predicate: Code) -> Code:
    universal, conjunction = term.symbol is FORALL, program.ordered(for_all)
    values = quantified_over(program, term)

    def run(case: Case, stack: Stack) -> Truth:
        holds, over = predicate(case, stack), values(case, stack)
        if universal:
            truth = conjunction(holds, over)
            settled = truth is None and not term.loose and splines.certainly(term, case.values)
            return settled or truth
        truth = negate(conjunction(lambda x: negate(holds(x)), over))
        if truth is None and not over.complete:
            raise Undecided("no witness among the candidates")
        return truth

    return run


def _chosen(_: Program, term: App, predicate: Code) -> Code:
    return lambda case, stack: choose(case, predicate(case, stack), term.sort)


_CHEAP = {"add", "sub", "mul", "neg", "abs"}
_SPECIAL: dict[str, Callable[..., Code]] = {
    APPLY.name: _apply,
    "not": lambda _, term, inner: _negated(_settled(inner)),
    "and": lambda program, term, *_: _all(program, *map(program.code, conjuncts(term))),
    "or": lambda program, _, a, b: _negated(_all(program, _negated(a), _negated(b))),
    "implies": lambda program, _, a, b: _negated(_all(program, _settled(a), _negated(b))),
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
