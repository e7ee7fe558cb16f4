"""The derivations of the corollaries that `verify.theory` states."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial

from verify import kernel
from verify.kernel.formulas import Min, indicator, sqrt
from verify.kernel.rules import Theorem
from verify.kernel.sorts import REAL, A
from verify.kernel.terms import Argument, Term, function
from verify.language.statements import Citation, Corollary, automatic
from verify.proof.attempts import derive
from verify.proof.derivation import Derivation
from verify.proof.steps import Known, rests_on_a_step, witness
from verify.theory import integrals, sets, suprema
from verify.theory.integrals import counting_measure, equal_integrands, ray, segment, space


def derived(corollary: Corollary, derivation: Callable[..., object]) -> Corollary:
    @cache
    def theorem() -> Theorem:
        found = derive(corollary.goal, derivation, corollary.serial).theorem  # type: ignore[arg-type]
        kernel.require(found is not None and not rests_on_a_step(found), "it is not derived")
        assert found is not None
        return found

    corollary.derive = theorem
    return corollary


def _derives(corollary: Corollary) -> Callable[[Callable[..., None]], Corollary]:
    return partial(derived, corollary)


@automatic
@_derives(integrals.of_a_difference)
def _difference(p: Derivation, mu: Term, f: Term, g: Term) -> None:
    p.conclude(p.have(f - g == f + (-1) * g), integrals.of_a_sum(mu, f, (-1) * g))


@automatic
@_derives(integrals.of_a_negative)
def _negative(p: Derivation, mu: Term, f: Term) -> None:
    p.conclude(p.have(-f == (-1) * f), integrals.of_a_left_multiple(mu, -1, f))


@automatic
@_derives(integrals.integrable_finite_sum)
def _finite_sum(p: Derivation, mu: Term, nu: Term, f: Term) -> None:
    p.conclude(integrals.exchange(mu, nu, f))


@automatic
@_derives(integrals.of_a_quotient_by_a_number)
def _quotient(p: Derivation, mu: Term, f: Term, c: Term) -> None:
    inverse = function(A, lambda _: 1 / c)
    p.conclude(p.have(f / c == f * inverse), integrals.of_two_functions(mu, f, inverse))


@automatic
@_derives(integrals.of_a_root)
def _root(p: Derivation, mu: Term, f: Term) -> None:
    half = Fraction(1, 2)
    with p.take(x=space(mu)) as x:
        same = p.have(sqrt(f(x)) == f(x) ** half)
    roots = p.apply(equal_integrands(mu, lambda x: sqrt(f(x)), f**half), same)
    p.conclude(roots, integrals.of_a_power(mu, f, half))


def _as_a_step(p: Derivation, mu: Term, f: Argument, a: Term, b: Term) -> tuple[Known, Citation]:
    """On the line, f cut off outside the space of mu is the indicator of [a, b]."""
    cut = function(REAL, lambda t: indicator(space(mu)(t)) * f(t))  # type: ignore[operator]
    step = function(REAL, lambda t: indicator((a <= t) & (t <= b)))
    return p.have(cut == step), integrals.step_on_the_line(a, b)


@automatic
@_derives(integrals.length_of_a_segment)
def _length(p: Derivation, low: Term, high: Term) -> None:
    one = function(REAL, lambda _: 1)
    step = _as_a_step(p, segment(low, high), one, low, high)
    p.conclude(step, integrals.segment_in_the_line(one, low, high))


@automatic
@_derives(integrals.step_on_a_ray)
def _step_on_a_ray(p: Derivation, low: Term, c: Term) -> None:
    f = function(REAL, lambda t: indicator(t <= c))
    p.conclude(_as_a_step(p, ray(low), f, low, c), integrals.ray_in_the_line(f, low))


@automatic
@_derives(integrals.step_on_a_segment)
def _step_on_a_segment(p: Derivation, low: Term, high: Term, c: Term) -> None:
    f = function(REAL, lambda t: indicator(t <= c))
    step = _as_a_step(p, segment(low, high), f, low, Min(c, high))
    p.conclude(step, integrals.segment_in_the_line(f, low, high))


@automatic
@_derives(sets.size_is_non_negative)
def _size(p: Derivation, S: Term) -> None:
    p.conclude(integrals.over_a_set(S))


@_derives(sets.size_of_a_nonempty_set)
def _positive_size(p: Derivation, S: Term) -> None:
    mu, one = counting_measure(S), function(A, lambda _: 1)
    with p.take(x=S) as x:
        below = integrals.ordered_integrands(mu, lambda y: indicator(y == x) * one(y), one)
        counted = p.have(sets.card(S) >= 1, below, integrals.one_term(one, S, x))
    p.conclude(sets.nonempty, counted, equal_integrands(mu, one, lambda _: 0))


@_derives(suprema.minimum_is_attained)
def _minimum(p: Derivation, S: Term, f: Term) -> None:
    x, largest = p.obtain("x", suprema.maximum_is_attained(S, -f))
    least = p.apply(suprema.inf_is_greatest(S, f, f(x)), largest, suprema.sup_is_above(S, -f))
    p.conclude(largest, least, suprema.inf_is_below(S, f, x), witness(x))
