"""The cases of a goal at given sizes, as a function of free reals: one case a column."""

from __future__ import annotations

import contextlib
import inspect
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from verify import reals
from verify.kernel.formulas import all_of, conjuncts
from verify.kernel.goals import Goal, Variable
from verify.kernel.sorts import INT, REAL, Sort, set_of
from verify.kernel.terms import (
    EQ,
    FORALL,
    GE,
    LE,
    Term,
    Var,
    has,
    number,
    parts,
    substitute,
    subterms,
)
from verify.language import kinds
from verify.linear.indices import without_debts
from verify.numeric.arrays import Frame, Grid, Listed, lifted
from verify.numeric.evaluate import Case, Program
from verify.numeric.floats import Array, Batch, Scale, Shared, jitter
from verify.numeric.hints import Family, in_floats
from verify.numeric.sampling import Draw
from verify.numeric.splines import Spline
from verify.proof.inequalities.chart import Chart
from verify.reals import Undecided
from verify.search.optimiser import OUTSIDE, finite
from verify.search.recipes import held
from verify.search.screen import functions, linear, orders  # noqa: F401 (it declares forms)
from verify.search.screen.conditions import ZERO, Condition, conditions
from verify.search.screen.construction import Filling, Mover, Scope, run_forward
from verify.search.screen.scopes import Exact, Floats
from verify.search.screen.steps import Freedom, Move, Step, plan
from verify.search.trials import asserted_relations
from verify.theory import card, counting_measure, inf, integral, span, summation, sup

CALL = 1500  # the work of one operation on arrays, where each entry counts 1
LARGEST_SIZE = 10_000  # of a vector or a matrix
TOLERANCE = 1e-9  # by which a hypothesis that allows equality may fail, in floats
_SOME_REALS = (-1e6, -1.0, 0.0, 0.5, 1.0, 1e6)

for _symbol in (span, summation):
    in_floats(_symbol)(lambda batch, low, high: batch.span(low, high))
in_floats(counting_measure)(lambda _, S: S)
in_floats(card)(lambda batch, S: batch.fold("add", S, lambda _: 1.0, 0.0))
in_floats(integral)(lambda batch, mu, f: batch.fold("add", mu, f, 0.0))
in_floats(sup)(lambda batch, S, f: batch.fold("maximum", S, f, -np.inf))
in_floats(inf)(lambda batch, S, f: batch.fold("minimum", S, f, np.inf))


def _rank(sort: Sort) -> int | None:
    """Of a number, a sequence, a matrix and so on."""
    if sort is REAL:
        return 0
    inner = _rank(sort.args[1]) if sort.is_function and sort.args[0] is INT else None
    return None if inner is None else inner + 1


class Space:
    """How the variables of a goal are made, at any sizes. A constant has its trial value."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.program = goal, Program()
        self.variables = {v.term: v for v in goal.variables if v is not goal.unspecified}
        self.integers = [var for var in self.variables if var.sort is INT]
        self.held = {v.term for v in held(goal)}
        filled = {}
        if constant := goal.unspecified:
            filled = {constant.term: number(1) if goal.constant is None else goal.constant}
        self.claim = without_debts(substitute(all_of(*goal.parts.values()), filled))
        own = [v.hypothesis for v in self.variables.values() if not v.kind.family]
        assumed = without_debts(substitute(all_of(*own, *goal.given.values()), filled))
        hypotheses = [*conjuncts(assumed)]
        self.on_sizes = [h for h in hypotheses if h.free <= set(self.integers)]
        self.chart = Chart(self.integers, self.on_sizes, keep_order=True)
        given = [c for h in hypotheses for c in conditions(h) if not h.free <= set(self.integers)]
        self.families: dict[Var, tuple[Family, Mapping[str, Term]]] = {}
        for var, variable in self.variables.items():
            if variable.kind.family:
                self.families[var] = variable.kind.family, variable.needs
            elif var.sort is functions.FUNCTION and not _builds_its_own(variable):
                self.families[var] = functions.family_for(var, [c.formula for c in given])
        for condition in [c for c in given if not c.indices]:
            if (ordered := self._ordered_by(condition.formula)) is not None:
                given.remove(condition)
                given += (Condition((), h) for h in conjuncts(self.variables[ordered].hypothesis))
        freedoms = {var: self._freedom(var) for var in self.variables if var.sort is not INT}
        terms = {var: self.families.get(var, (None, {}))[1].values() for var in freedoms}
        needs = {var: frozenset[Var]().union(*(t.free for t in terms[var])) for var in freedoms}
        self.steps = plan(freedoms, needs, given)
        # A shift is exact, but leaves a rounding error, and 0 gives nothing to compare it to.
        shifted = [move.condition for s in self.steps for move in s.moves if not move.degree]
        sure = [c for c in shifted if any(side is ZERO for side in parts(c.formula))]
        self.checked = [c.closed for c in given if c not in sure]
        self.tolerant = {h for h in self.checked if _allows_equality(h)}
        stated = subterms(self.claim, *self.checked)
        self.over_reals = any(t.sort.is_function and t.sort.args[0] is REAL for t in stated)

    def _ordered_by(self, order: Term) -> Var | None:
        """Give the order to a matrix that has met none, and that no earlier one is made from."""
        bases = [needs["base"] for _, needs in self.families.values() if "base" in needs]
        for _, var, family, needs in sorted(orders.solutions(order), key=lambda found: -found[0]):
            taken = "base" in self.families.get(var, (None, {}))[1]
            if var in self.variables and not taken and not any(var in b.free for b in bases):
                self.families[var] = family, needs
                return var
        return None

    def _freedom(self, var: Var) -> Freedom:
        if var not in self.families:
            return Freedom.NONE if _rank(var.sort) is None else Freedom.ENTRIES
        family = self.families[var][0]
        return Freedom.SHIFT if family.shifts else Freedom.NONE if family.exact else Freedom.SCALE

    def sizes(self, wanted: Mapping[Var, int], generator: random.Random) -> dict[Var, int] | None:
        """Integers that meet their hypotheses: about as large as wanted, and the others small."""
        found: dict[Var, int] = {}
        with contextlib.suppress(ArithmeticError), reals.precision():
            for axis in self.chart.axes:
                case, var = Case(self.program, found), axis.var
                lows = [-reals.floor(-case(x.term)) for x in axis.lows if not x.strict]
                lows += [reals.floor(case(x.term)) + 1 for x in axis.lows if x.strict]
                highs = [reals.floor(case(x.term)) for x in axis.highs if not x.strict]
                highs += [-reals.floor(-case(x.term)) - 1 for x in axis.highs if x.strict]
                value = wanted.get(var, 2 if var in self.held else generator.choice((1, 1, 2, 3)))
                if axis.roots:
                    value = reals.floor(case(axis.roots[-1]))
                elif var not in wanted and var not in self.held and lows and highs:
                    ends = sorted((max(lows), min(highs)))
                    value = generator.choice((*ends, generator.randint(*ends)))
                elif not lows and var not in self.held:
                    value *= generator.choice((1, -1))
                found[var] = min([max([value, *lows]), *highs])
            return found if all(map(Case(self.program, found), self.on_sizes)) else None
        return None


def _builds_its_own(variable: Variable) -> bool:
    """Whether its kind builds functions of another class, so that a spline would not replay."""
    if variable.kind.build is None:
        return False
    with contextlib.suppress(ArithmeticError, ValueError, TypeError):
        example = kinds.sample(variable, Draw(lambda: Fraction(1, 2)), lambda _: 1)
        return not isinstance(example, Spline)
    return True


def _allows_equality(formula: Term) -> bool:
    relations = list(asserted_relations(formula))
    return has(formula, FORALL, LE, GE, EQ) and all(has(r, LE, GE, EQ) for r in relations)


@dataclass(frozen=True, eq=False)
class Block:
    """Some of the free reals: the entries of a variable, or one array of its family."""

    var: Var
    name: str
    shape: tuple[int, ...]
    rows: slice

    def of(self, free: Any) -> Any:
        return free[self.rows].reshape((*self.shape, *free.shape[1:]))


class Layout:
    """The free reals at one choice of sizes. Raises `Undecided` if floats cannot hold a value."""

    def __init__(self, space: Space, sizes: Mapping[Var, int], generator: random.Random) -> None:
        self.space, self.sizes = space, sizes
        self.frames: dict[Var, Frame] = {}
        self.lengths: dict[Var, dict[str, int]] = {}  # the needs that shape a family's blocks
        self.fixed: dict[Var, Any] = {}
        self.blocks: list[Block] = []
        self.constants: dict[Term, Any] = {}
        self.count = self.screened = self.work = 0
        self.overhead = self.cells = 0  # the work of a batch, and that of each case in it
        case = Case(space.program, sizes)
        needed = (t for v in space.variables.values() for t in v.needs.values() if t in sizes)
        if any(case(size) > LARGEST_SIZE for size in needed):
            raise Undecided("a size is too large to try")
        draw = Draw(partial(generator.choice, _DRAWS), generator.choice((1, 1, 2)))
        for step in space.steps:
            if step.var in space.families:
                family, needs = space.families[step.var]
                asked = inspect.signature(family.blocks).parameters
                self.lengths[step.var] = {name: case(needs[name]) for name in asked}
                shapes = family.blocks(**self.lengths[step.var])
            elif step.var.sort is set_of(INT):  # it has no free reals, so each layout samples one
                self.fixed[step.var], shapes = (
                    self._sample(space.variables[step.var], draw, case),
                    {},
                )
            else:
                self.frames[step.var] = self._frame(space.variables[step.var], draw, case)
                shapes = {"free": self.frames[step.var].shape} | (
                    {"clips": ()} if step.has_slack else {}
                )
            for name, shape in shapes.items():
                start, self.count = self.count, self.count + math.prod(shape)
                self.blocks.append(Block(step.var, name, tuple(shape), slice(start, self.count)))

    def _frame(self, variable: Variable, draw: Draw, case: Case) -> Frame:
        rank = _rank(variable.term.sort)
        if rank == 0 or (rank and variable.kind.build is None):  # from 0, to one past every size
            return Frame((max([0, *self.sizes.values()]) + 2,) * rank, (0,) * rank)
        frame = Frame.of(self._sample(variable, draw, case))
        if len(frame.shape) != (rank or _rank_of_members(variable.term.sort)):
            raise Undecided(f"floats cannot hold {variable.name}")
        return frame

    def _sample(self, variable: Variable, draw: Draw, case: Case) -> Any:
        """A need that is no size affects the entries, and not how many they are."""
        if not all(term.sort.is_number for term in variable.needs.values()):
            raise Undecided(f"floats cannot hold {variable.name}")
        return kinds.sample(
            variable, draw, lambda t: case(t) if t.free <= self.sizes.keys() else Fraction(1)
        )

    @property
    def is_sampled(self) -> bool:
        """Whether another at the same sizes may differ from it."""
        return bool(self.fixed) or any(frame.is_set for frame in self.frames.values())

    def _make(self, scope: Scope, free: Any) -> None:
        fillings: list[Filling] = []
        for step in self.space.steps:
            blocks = {block.name: block.of(free) for block in self.blocks if block.var is step.var}
            if step.var in self.fixed:
                value = self.fixed[step.var]
                scope.values[step.var] = value if scope.exact else lifted(value)
                continue
            if step.var not in self.frames:
                self._member(scope, step, blocks)
                continue
            fillings.append(Filling(scope, step, self.frames[step.var], **blocks))
            if not step.coupled:
                run_forward(fillings)
                for each in fillings:
                    _finish(scope, each.step.var, each.step.moves, each.frame, each.data)
                fillings = []

    def _member(self, scope: Scope, step: Step, blocks: dict[str, Any]) -> None:
        var, (family, terms) = step.var, self.space.families[step.var]
        needs = {name: scope.at(term) for name, term in terms.items()}
        needs |= {k: np.atleast_1d(needs[k]) for k, t in terms.items() if t.sort.is_number}
        needs |= self.lengths[var]
        if "base" in terms:
            needs["base"] = orders.table(scope, terms["base"], needs["n"])

        def hold(name: str, block: Any) -> None:
            scope.values[var] = scope.member(family, blocks | {name: block}, needs)

        for move in (move for move in step.moves if not move.degree):
            rank = len(move.condition.indices)
            for name in [n for n in family.shifts if blocks[n].ndim == rank + 1][:1]:
                mover = Mover(scope, (1,) * rank, partial(hold, name))
                blocks[name] = mover.moved(move, blocks[name])
        scope.values[var] = member = scope.member(family, blocks, needs)
        if not family.exact:
            data = np.moveaxis(member, 0, -1)
            frame = Frame(data.shape[:-1], (1,) * (data.ndim - 1))
            _finish(scope, var, [move for move in step.moves if move.degree], frame, data)

    def exact(self, free: Array, digits: int, *, roughly: bool = False) -> dict[str, Any] | None:
        """The case at one column of short decimals. Long bounds are rounded to these digits."""
        scope = Exact(self.space.program, self.sizes, digits, roughly)
        column = np.array([Fraction(f"{x:.14g}") for x in free], dtype=object)[:, None]
        with contextlib.suppress(ArithmeticError), reals.precision(), np.errstate(all="ignore"):
            self._make(scope, column)
            return {var.name: scope.values[var] for var in self.space.variables}
        return None

    def heights(self, free: Array, scale: Scale = "sides", errors: Array | None = None) -> Array:
        """How badly the claim fails: NaN if it has no value, very low outside the hypotheses."""
        shared, count = Shared(self.sizes, self.constants, jitter=errors), free.shape[1]
        scope = Floats(shared)
        with np.errstate(all="ignore"):
            self._make(scope, free)
            if self.space.over_reals:
                shared.reals = _some_reals(scope.values, count)
            penalty = self._penalty(Batch(scope.values, shared))
            heights = self._violation(Batch(scope.values, shared), scale, -(errors is not None))
            heights = np.where(shared.spoilt, np.nan, np.maximum(heights, -10))
            heights = np.where(penalty > 0, OUTSIDE - 1e3 * penalty, heights)
        self.overhead = CALL * (shared.calls + 30)
        self.cells = shared.cells // count + self.count + 1
        self.work += self.overhead + count * self.cells
        return np.broadcast_to(heights, count)

    def _violation(self, batch: Batch, scale: Scale, doubt: int) -> Any:
        """The worst of those conclusions that floats can evaluate."""
        found = []
        for piece in conjuncts(self.space.claim):
            with contextlib.suppress(Undecided):
                found.append(batch.violation(piece, scale, doubt))
        if not found:
            raise Undecided("floats cannot evaluate the conclusion")
        return reduce(np.fmax, found)

    def _penalty(self, batch: Batch) -> Any:
        """A hypothesis that floats cannot evaluate is left to the exact judge."""
        total: Any = 0.0
        for formula in self.space.checked:
            with contextlib.suppress(Undecided):
                met = batch(formula)
                if not met.all() and formula in self.space.tolerant:
                    met = met | (batch.violation(formula, "summands") <= TOLERANCE)
                if not met.all():
                    excess = np.fmin(np.abs(batch.violation(formula, "absolute")), 100)
                    total = total + np.where(met, 0, excess + 1e-6)
        return total

    def screen(self, free: Array, scale: Scale = "sides") -> Array:
        self.screened += free.shape[1]
        return self.heights(free, scale)

    def surely(self, free: Array, scale: Scale = "sides") -> Array:
        """Heights less their doubt, which shows in two more runs with errors in every operation."""
        count = free.shape[1]
        self.screened += count
        return finite(self.heights(np.hstack([free] * 3), scale, jitter(count))[:count])


def _finish(scope: Scope, var: Var, moves: Sequence[Move], frame: Frame, data: Any) -> None:
    mover = Mover(scope, frame.firsts, partial(scope.hold, var, frame))
    for move in moves:
        data = mover.moved(move, data)
    scope.hold(var, frame, data)


_DRAWS = [Fraction(k, 60) for k in range(61)]


def _rank_of_members(sort: Sort) -> int | None:
    """One more than that of the members, for a set."""
    inner = _rank(sort.args[0]) if sort.is_function else None
    return None if inner is None else inner + 1


def _some_reals(values: Mapping[Var, Any], count: int) -> Listed:
    knots = (knot for value in values.values() for knot in getattr(value, "knots", ()))
    distinct = {id(knot): knot for knot in knots}.values()
    points = np.array([np.broadcast_to(x, count) for x in (*_SOME_REALS, *distinct)])
    return Listed(len(points), Grid(points, (0,)))
