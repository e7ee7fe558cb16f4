"""What `routine` knows of sets, sums, integrals and suprema.

Each rule is derived from the built-in facts when it is first used, so a verdict lists only those.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Annotated

from verify.kernel.definedness import definedness
from verify.kernel.formulas import Max, Min, all_of, exists, exp, forall, implies, indicator
from verify.kernel.sorts import INT, A, B, set_of
from verify.kernel.terms import Argument, Term, function, number, parts
from verify.language.kinds import Integer, Real
from verify.language.statements import Claim, Corollary
from verify.proof.corollaries import derived
from verify.proof.derivation import Derivation
from verify.proof.steps import Known, Reason, witness
from verify.proof.tactics.lifting import lift
from verify.proof.tactics.routine import routine
from verify.theory import integrals, sets, suprema
from verify.theory.integrals import (
    Family,
    Measure,
    OtherMeasure,
    Sequence,
    Sum,
    discrete,
    integrable,
    integral,
    measurable,
    space,
)
from verify.theory.sets import (
    Element,
    Function,
    OtherSet,
    Set,
    card,
    finite,
    nonempty,
    span,
    subset,
)
from verify.theory.suprema import bounded_above, bounded_below, inf, sup

__all__ = ["routine"]

Write = Callable[..., Claim]
Property = Annotated[Term, set_of(A)]
Integers = Annotated[Term, set_of(INT)]


def _by(derivation: Callable[..., object]) -> Callable[[Write], Corollary]:
    return lambda write: routine.rule(derived(Corollary(write), derivation))


for clause in (
    sets.size_of_a_span,
    sets.number_of_subsets,
    sets.size_of_a_subset,
    suprema.bounded_on_a_finite_set,
    integrals.everything_is_summable,
    integrals.over_a_set,
    integrals.absolute_value,
    *integrals.linearity.clauses,
    integrals.of_a_difference,
    integrals.of_a_negative,
    integrals.integrable_finite_sum,
    *integrals.measurability.clauses,
    integrals.of_a_quotient_by_a_number,
    integrals.of_a_root,
):
    routine.rule(clause)


@_by(lambda p, x: p.conclude(nonempty, witness(x)))
def with_a_member(S: Set, x: Element) -> Claim:
    return Claim(given={"member": S(x)}, holds=nonempty(S))


@_by(lambda p, low: p.conclude(nonempty, witness(low)))
def inhabited_span(low: Integer, high: Integer) -> Claim:
    return Claim(given={"ordered": low <= high}, holds=nonempty(span(low, high)))


@_by(lambda p, low: p.conclude(nonempty, witness(low)))
def inhabited_interval(low: Real, high: Real) -> Claim:
    return Claim(given={"ordered": low <= high}, holds=nonempty(sets.interval(low, high)))


@_by(lambda p, S: p.conclude(nonempty, sets.subsets, subset, witness(S)))
def some_subset(S: Set) -> Claim:
    return Claim(holds=nonempty(sets.subsets(S)))


@_by(lambda p, S, P: p.conclude(sets.size_of_a_subset(_both(S, P), S), subset))
def finite_part(S: Set, P: Property) -> Claim:
    return Claim(given={"finite": finite(S)}, holds=finite(_both(S, P)))


def _both(S: Term, P: Term) -> Term:
    return sets.such_that(A, lambda x: S(x) & P(x))


@_by(lambda p, S: p.conclude(sets.size_of_a_nonempty_set(S)))
def positive_size(S: Set) -> Claim:
    return Claim(given={"finite": finite(S), "non-empty": nonempty(S)}, holds=card(S) >= 1)


def _event(P: Term) -> Term:
    return function(A, lambda x: indicator(P(x)))


@_by(lambda p: p.conclude(lift))
def non_negative_integral(mu: Measure, f: Function) -> Claim:
    given = {"sign": forall(space(mu), lambda x: f(x) >= 0), "mean": integrable(mu, f)}
    return Claim(given=given, holds=integral(mu, f) >= 0)


def _last_term_is_positive(p: Derivation, f: Term, low: Term, high: Term) -> None:
    rest = p.have(Sum(f, low, high - 1) >= 0, lift)
    p.conclude(rest, integrals.last_term(f, low, high), witness(high))


@_by(_last_term_is_positive)
def positive_sum(f: Sequence, low: Integer, high: Integer) -> Claim:
    given = {"a term": low <= high, "sign": forall(span(low, high), lambda i: f(i) > 0)}
    return Claim(given=given, holds=Sum(f, low, high) > 0)


@_by(lambda p, S, f: p.conclude(suprema.inf_is_greatest(S, f, 0)))
def non_negative_infimum(S: Set, f: Function) -> Claim:
    holds = bounded_below(S, f) & implies(nonempty(S), inf(S, f) >= 0)
    return Claim(given={"sign": forall(S, lambda x: f(x) >= 0)}, holds=holds)


@_by(lambda p, S, f: p.conclude(suprema.sup_is_above(S, f), nonempty))
def non_negative_supremum(S: Set, f: Function) -> Claim:
    given = {"sign": forall(S, lambda x: f(x) >= 0), "value": nonempty(S) & bounded_above(S, f)}
    return Claim(given=given, holds=sup(S, f) >= 0)


def _bounded(S: Term, *functions: Argument) -> Term:
    return all_of(*(bounded_above(S, f) & bounded_below(S, f) for f in functions))


def _size(S: Term, f: Term) -> Term:
    return Max(abs(sup(S, f)), abs(inf(S, f)))


def _at_most_its_size(p: Derivation, S: Term, f: Term, x: Term) -> Known:
    extremes = suprema.sup_is_above(S, f, x), suprema.inf_is_below(S, f, x)
    return p.have(abs(f(x)) <= _size(S, f), extremes)


def _bounded_by(p: Derivation, S: Term, f: Term, c: Term, *by: Reason) -> Known:
    extremes = suprema.sup_is_least(S, f, c), suprema.inf_is_greatest(S, f, -c)
    return p.have(_bounded(S, f), extremes, *by)


def _keeps_bounded(combine: Callable[..., Term], bound: Callable[..., Term]) -> None:
    """If |f| ≤ a and |g| ≤ b, then |combine(f, g)| ≤ bound(a, b)."""

    def combined(f: Term, g: Term) -> Term:
        return function(A, lambda x: combine(f(x), g(x)))

    def derivation(p: Derivation, S: Term, f: Term, g: Term) -> None:
        with p.scope():
            u, v, a, b = (p.fix(name, Real) for name in "uvab")
            p.assume((abs(u) <= a) & (abs(v) <= b))
            numbers = p.have(abs(combine(u, v)) <= bound(a, b))
        a, b, h = _size(S, f), _size(S, g), combined(f, g)
        with p.scope():
            x = p.fix("x", S)
            sizes = [_at_most_its_size(p, S, each, x) for each in (f, g)]
            each = p.have(abs(h(x)) <= bound(a, b), numbers(f(x), g(x), a, b), sizes)
        p.conclude(_bounded_by(p, S, h, bound(a, b), each))

    @_by(derivation)
    def of_two(S: Set, f: Function, g: Function) -> Claim:
        return Claim(given={"bounded": _bounded(S, f, g)}, holds=_bounded(S, combined(f, g)))


def _keeps_one_bounded(outer: Callable[..., Term], bound: Callable[..., Term]) -> None:
    """If |f| ≤ a, then |outer(f, c)| ≤ bound(a, c)."""

    def combined(f: Term, c: Term) -> Term:
        return function(A, lambda x: outer(f(x), c))

    def derivation(p: Derivation, S: Term, f: Term, c: Term) -> None:
        with p.scope():
            u, a = p.fix("u", Real), p.fix("a", Real)
            p.assume(abs(u) <= a)
            numbers = p.have(abs(outer(u, c)) <= bound(a, c))
        a, h = _size(S, f), combined(f, c)
        with p.scope():
            x = p.fix("x", S)
            each = p.have(abs(h(x)) <= bound(a, c), numbers(f(x), a), _at_most_its_size(p, S, f, x))
        p.conclude(_bounded_by(p, S, h, bound(a, c), each))

    @_by(derivation)
    def of_one(S: Set, f: Function, c: Real) -> Claim:
        given = {"bounded": _bounded(S, f), "a value": definedness(outer(number(1), c))}
        return Claim(given=given, holds=_bounded(S, combined(f, c)))


@_by(lambda p, S, c: p.conclude(_bounded_by(p, S, function(A, lambda _: c), abs(c))))
def bounded_constant(S: Set, c: Real) -> Claim:
    return Claim(holds=_bounded(S, lambda _: c))


@_by(lambda p, S, P: p.conclude(_bounded_by(p, S, _event(P), number(1))))
def bounded_indicator(S: Set, P: Property) -> Claim:
    return Claim(holds=_bounded(S, _event(P)))


for operation in (operator.add, operator.sub, Max, Min):
    _keeps_bounded(operation, operator.add)
_keeps_bounded(operator.mul, operator.mul)
_keeps_one_bounded(lambda u, _: -u, lambda a, _: a)
_keeps_one_bounded(lambda u, _: abs(u), lambda a, _: a)
_keeps_one_bounded(lambda u, _: u**2, lambda a, _: a**2)
_keeps_one_bounded(lambda u, _: exp(u), lambda a, _: exp(a))
_keeps_one_bounded(lambda u, c: u / c, lambda a, c: a * abs(1 / c))


def _term_by_term(p: Derivation, S: Term, nu: Term, f: Term) -> None:
    bound = integral(nu, lambda i: _size(S, f(i)))
    with p.scope():
        x = p.fix("x", S)
        with p.scope():
            i = p.fix("i", space(nu))
            p.assume(_bounded(S, f(i)))
            term = _at_most_its_size(p, S, f(i), x)
        dominated = integrals.dominated(nu, function(B, lambda i: f(i, x)), parts(bound)[1])
        each = p.have(abs(_summed(nu, f)(x)) <= bound, dominated, term)
    p.conclude(_bounded_by(p, S, _summed(nu, f), bound, each))


def _summed(nu: Term, f: Term) -> Term:
    return function(A, lambda x: integral(nu, lambda i: f(i, x)))


@_by(_term_by_term)
def bounded_sum(S: Set, nu: OtherMeasure, f: Family) -> Claim:
    given = {"finite": discrete(nu), "each": forall(space(nu), lambda i: _bounded(S, f(i)))}
    return Claim(given=given, holds=_bounded(S, _summed(nu, f)))


def _below_the_largest_size(p: Derivation, S: Term, T: Term, f: Term) -> None:
    bound = sup(T, lambda i: _size(S, f(i)))
    with p.scope():
        x = p.fix("x", S)
        i, attained = p.obtain("i", suprema.maximum_is_attained(T, function(B, lambda i: f(i, x))))
        member = p.have(T(i) & _bounded(S, f(i)), attained, witness(i))
        extremes = suprema.sup_is_above(S, f(i), x), suprema.inf_is_below(S, f(i), x)
        largest = suprema.sup_is_above(T, parts(bound)[1], i)
        each = p.have(abs(_largest(T, f)(x)) <= bound, attained, member, extremes, largest)
    p.conclude(_bounded_by(p, S, _largest(T, f), bound, each))


def _largest(T: Term, f: Term) -> Term:
    return function(A, lambda x: sup(T, lambda i: f(i, x)))


@_by(_below_the_largest_size)
def bounded_maximum(S: Set, T: OtherSet, f: Family) -> Claim:
    given = {"finite": finite(T) & nonempty(T), "each": forall(T, lambda i: _bounded(S, f(i)))}
    return Claim(given=given, holds=_bounded(S, _largest(T, f)))


def _dominated_by_its_size(p: Derivation, mu: Term, f: Term) -> None:
    with p.scope():
        each = _at_most_its_size(p, space(mu), f, p.fix("x", space(mu)))
    p.conclude(integrals.dominated(mu, f, lambda _: _size(space(mu), f)), each)


@_by(_dominated_by_its_size)
def bounded_is_integrable(mu: Measure, f: Function) -> Claim:
    given = {
        "finite": integrable(mu, lambda _: 1),
        "measurable": measurable(mu, f),
        "bounded": _bounded(space(mu), f),
    }
    return Claim(given=given, holds=integrable(mu, f))


def _in_range(low: Term, high: Term, holds: Term) -> Term:
    return function(INT, lambda l: implies(span(low, high)(l), holds(l)))


def _upwards(p: Derivation, low: Term, high: Term, holds: Term, valued: Term) -> None:
    each = _in_range(low, high, holds)
    with p.scope():
        p.assume(~exists(INT, lambda l: valued(l) & ~each(l)))
        always = p.induct(each, low - 1)
        l = p.fix("l", Integer)
        below = p.have(each(l - 1), always(l - 1))
        everywhere = p.have(valued(l), below, witness(l))
    p.conclude(everywhere)


@_by(_upwards)
def guarded_by_those_below(low: Integer, high: Integer, holds: Integers, valued: Integers) -> Claim:
    """In a definition, the first index at which a condition fails decides "for all"."""
    each = _in_range(low, high, holds)
    return Claim(
        given={"guarded": forall(INT, lambda l: implies(each(l - 1), valued(l)))},
        holds=forall(INT, lambda l: valued(l)) | exists(INT, lambda l: valued(l) & ~each(l)),
    )
