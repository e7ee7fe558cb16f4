"""Making a counterexample small enough to check by hand. No choice here is random."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verify.search.climbing import Allowance, Spent
from verify.search.recipes import Candidate, Recipe, numbers_in

_PLAIN = tuple(Fraction(x) for x in ("0", "1", "-1", "2", "1/2"))
_DENOMINATORS = (1, 4, 10, 100, 10**4, 10**8, 10**16)


def is_storable(case: Candidate) -> bool:
    """A witness with an irrational part, or thousands of digits, cannot go in a certificate."""
    try:
        return case.trial.witness is not None
    except ValueError:
        return False


def complexity(case: Candidate) -> int:
    """Roughly the ink that the witness takes: a charge for each number, and one for each bit."""
    return sum(
        2 + x.numerator.bit_length() + x.denominator.bit_length() + (x < 0)
        for x in numbers_in(tuple(case.trial.values.values()))
    )


def _cost(case: Candidate) -> tuple[bool, int, int]:
    """A tie goes to the plainer tape, from which the next change may get further."""
    entries = (entry for tape in case.recipe.tapes.values() for entry in tape)
    untidy = sum(e.numerator.bit_length() + e.denominator.bit_length() for e in entries)
    return not is_storable(case), complexity(case), untidy


def _rounded(x: Fraction) -> Iterator[Fraction]:
    yield from (x.limit_denominator(most) for most in _DENOMINATORS if most < x.denominator)
    if x:
        bits = x.numerator.bit_length() - x.denominator.bit_length()
        for unit in (Fraction(10) ** (bits * 3 // 10 - digits) for digits in (0, 1, 3)):
            yield round(x / unit) * unit
        if abs(bits) > 8:
            yield Fraction(10) ** (bits * 3 // 20) * (1 if x > 0 else -1)


def _nearer_zero(x: Fraction) -> Iterator[Fraction]:
    if abs(x) > 2:
        yield from (Fraction(int(x * share)) for share in (Fraction(1, 2), Fraction(3, 4)))


def _whole_variable(case: Candidate, name: str, is_real: bool) -> Iterator[Recipe]:
    recipe, value = case.recipe, case.trial.values.get(name)
    tape = recipe.tapes[name]
    yield from (recipe.with_tape(name, (entry,) * len(tape)) for entry in _PLAIN[:2])
    if type(value) is int and name in recipe.fixed:
        yield from (recipe.with_value(name, n) for n in (value // 16, value // 2, value - 1))
    elif type(value) is int and len(tape) == 1:
        yield from (recipe.with_tape(name, (tape[0] * k / 8,)) for k in (1, 4, 6, 7))
    elif is_real and isinstance(value, Fraction):
        simpler = dict.fromkeys((*_PLAIN, *_rounded(value), *_nearer_zero(value)))
        yield from (recipe.with_value(name, x) for x in simpler if x != value)
    elif len(tape) > 1:
        for most in (2, 4, 12):
            yield recipe.with_tape(name, tuple(entry.limit_denominator(most) for entry in tape))
        yield recipe.with_tape(name, tape[: len(tape) // 2])


def _one_entry(recipe: Recipe, name: str, place: int) -> Iterator[Recipe]:
    tape = recipe.tapes[name]
    if place < len(tape) and tape[place] and name not in recipe.fixed:
        entry = tape[place]
        for simpler in dict.fromkeys((_PLAIN[0], _PLAIN[1], _PLAIN[-1], *_rounded(entry))):
            if simpler != entry and 0 <= simpler <= 1:
                yield recipe.with_entry(name, place, simpler)
        yield recipe.with_tape(name, tape[:place] + tape[place + 1 :])


def shrink(attempt: Allowance, best: Candidate) -> Candidate:
    """The simplest failing case that is reached from this one within the allowance."""

    def improve(recipes: Iterator[Recipe]) -> bool:
        nonlocal best
        for recipe in recipes:
            case = attempt(recipe) if recipe != best.recipe else None
            if case and case.fails and _cost(case) < _cost(best):
                best = case
                return True
        return False

    with contextlib.suppress(Spent):
        improve(iter([replace(best.recipe, growth={})]))
        before = None
        while before is not best:
            before = best
            for name in before.recipe.tapes:
                while improve(_whole_variable(best, name, name in attempt.builder.reals)):
                    pass
            for name in before.recipe.tapes:
                for place in range(len(best.recipe.tapes[name])):
                    improve(_one_entry(best.recipe, name, place))
    return best
