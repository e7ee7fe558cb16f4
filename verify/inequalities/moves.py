"""Ways to the sign of a term that need no derivative."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

from verify.inequalities.forms import coefficients, gap, places
from verify.inequalities.glue import Stuck, above_zero, infer, instantiate, together
from verify.inequalities.region import Region, by_name
from verify.inequalities.signs import Prover, Task, Way
from verify.logic import computation, functions
from verify.logic.algebra import GENERATORS, ONE, Ratio
from verify.logic.kernel import Rejected, Theorem
from verify.logic.language import all_of, implies, log
from verify.logic.sorts import INT
from verify.logic.terms import FALSE, Term, Var, has, number, substitute, subterms, variable

BOXES = 3000


def _algebraic(task: Task) -> bool:
    atoms = (task.forms.atoms[place] for place in places(task.ratio.top))
    return all(atom.is_("root") or not isinstance(atom.head, str) for atom in atoms)


def solver(prover: Prover, task: Task) -> Iterator[Way]:
    yield lambda: prover.solver(task.formula, task.region)
    if task.ratio.bottom == ONE and (plain := task.forms.term(task.ratio.top)) is not task.f:
        yield lambda: prover.through(
            task, prover.solver(above_zero(plain, task.strict), task.region)
        )


def patient_solver(prover: Prover, task: Task) -> Iterator[Way]:
    if prover.patient and task.depth >= 5 and task.ratio.bottom == ONE and _algebraic(task):
        yield lambda: prover.solver(task.formula, task.region, "nlsat/0")


def boxes(prover: Prover, task: Task) -> Iterator[Way]:
    """Interval arithmetic, which fails wherever equality holds."""
    variables, region = by_name(task.f.free), task.region

    def bisect() -> Theorem:
        ends = ((var, *region.box[var]) for var in variables)
        sides = tuple((v, *(FALSE if x is None else number(x) for x in xs)) for v, *xs in ends)
        linking = (h for h in region.hypotheses if gap(h) and h.free <= task.f.free and h.size > 3)
        allowed = BOXES if task.depth >= 3 else BOXES // 20
        try:
            theorem = computation.branch_and_bound(
                task.f, task.strict, sides, all_of(*linking), allowed
            )
        except Rejected as reason:
            prover.spend(task.f.size * (allowed if "many" in str(reason) else 60) // 2000)
            raise
        return prover.grant(theorem, task.formula, region)

    if (
        variables
        and all(var.sort is not INT for var in variables)
        and 0 not in region.signs(task.f)
    ):
        yield lambda: prover.once("boxes", task.formula, region, int(task.depth >= 3), bisect)


def relaxed(prover: Prover, task: Task) -> Iterator[Way]:
    """Let the integers be real."""
    whole = [var for var in by_name(task.f.free) if var.sort is INT]
    if whole and not _discrete(task.f):
        yield partial(_relax, prover, task, whole)


def _discrete(term: Term) -> bool:
    return any(has(part, functions.factorial, functions.binomial) for part in subterms(term))


def _relax(prover: Prover, task: Task, whole: Sequence[Var]) -> Theorem:
    real: dict[Var, Var] = {var: variable(f"?{var.name}") for var in whole}
    kept = (substitute(h, real) for h in task.region.hypotheses if not _discrete(h))
    region = Region((real.get(var, var) for var in task.region.variables), kept)
    shown = prover.positive(substitute(task.f, real), task.strict, region, task.depth)
    return instantiate(shown, list(real.values()), whole)


def logarithms(prover: Prover, task: Task) -> Iterator[Way]:
    """Compare the logarithms of two positive parts, if that frees an exponent."""
    forms, top = task.forms, task.ratio.top
    for place in places(top) if task.depth > 0 and task.ratio.bottom == ONE else ():
        atom = forms.atoms[place]
        if atom.is_("exp") and (atom.args[0].top.total_degree() > 1 or len(top) == 2):
            powers = coefficients(top, place)
            lead = powers[-1] * GENERATORS[place] ** (len(powers) - 1)
            for large, small in ((lead, lead - top), (top - lead, -lead)):
                a, b = forms.term(large), forms.term(small)
                if task.region.allows((a > 0) & (b > 0)):
                    yield partial(_by_logarithms, prover, task, a, b)
                    return


def _by_logarithms(prover: Prover, task: Task, a: Term, b: Term) -> Theorem:
    strict, region = task.strict, task.region
    plain = task.forms.quotient(task.forms.normal(log(a) - log(b)))
    shown = prover.positive(plain, strict, region, task.depth - 1)
    shown = prover.through(Task(log(a) - log(b), strict, region, 0), shown)
    ordered = infer(
        lambda u, v: implies(
            (u > 0) & (v > 0) & above_zero(log(u) - log(v), strict), above_zero(u - v, strict)
        ),
        (a, b),
        shown,
        prover.holds((a > 0) & (b > 0), region),
    )
    return prover.through(task, ordered)


def hypotheses(prover: Prover, task: Task) -> Iterator[Way]:
    """Subtract a multiple of a hypothesis that has a function in common with the term."""
    forms, region = task.forms, task.region
    for hypothesis in reversed(region.hypotheses) if task.depth > 0 else ():
        with contextlib.suppress(Rejected, Stuck):
            if not (found := gap(hypothesis)):
                continue
            known = forms.normal(found[0])
            for place in sorted(set(places(known.top)) & set(places(task.ratio.top))):
                ours, theirs = coefficients(task.ratio.top, place), coefficients(known.top, place)
                if isinstance(forms.atoms[place].head, str) and len(ours) == len(theirs):
                    factor = Ratio(ours[-1], task.ratio.bottom) / Ratio(theirs[-1], known.bottom)
                    weight, rest = (
                        forms.quotient(factor),
                        forms.quotient(forms.reduced(task.ratio - factor * known)),
                    )
                    if region.allows((weight >= 0) & (rest >= 0)):
                        yield partial(_by_hypothesis, prover, task, *found, weight, rest)


def _by_hypothesis(
    prover: Prover, task: Task, h: Term, firm: bool, weight: Term, rest: Term
) -> Theorem:
    strict, region = task.strict, task.region
    firm = firm and strict and region.allows(weight > 0)
    shown = together(
        prover.positive(rest, strict and not firm, region, task.depth - 1),
        prover.positive(weight, firm, region, task.depth - 1),
        prover.holds(above_zero(h, firm), region),
    )

    def pattern(a: Term, b: Term, c: Term) -> Term:
        given = above_zero(a, firm) & above_zero(b, firm) & above_zero(c, strict and not firm)
        return implies(given, above_zero(a * b + c, strict))

    return prover.through(task, infer(pattern, (weight, h, rest), shown))
