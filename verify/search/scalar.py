"""The hunt for a counterexample to a goal whose variables are all numbers.

    search = Search(goal, seed)
    for trial in search.trials(search.portfolio(), seconds=5): ...

yields each point that was judged in exact arithmetic and meets the hypotheses, or at which a side
has no value. A trial that FAILS has been simplified, and is the last. Floats, mpmath and z3 only
propose points. The clock is read between steps, and z3 may overrun it: a worker is the hard limit.
"""

from __future__ import annotations

import contextlib
import itertools
import math
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from verify import reals
from verify.kernel.definedness import definedness
from verify.kernel.formulas import all_of
from verify.kernel.goals import Goal
from verify.kernel.sorts import INT
from verify.kernel.terms import ABS, DIV, EQ, GT, LT, TRUE, Var, has, parts, subterms
from verify.numeric import floats
from verify.numeric.floats import Array, Scale
from verify.proof.inequalities.chart import EDGE, Chart, rounded
from verify.search.optimiser import OUTSIDE, climb, finite
from verify.search.scalar_screen import Landscape, scatter
from verify.search.trials import Outcome, Tester, Trial

Values: TypeAlias = Mapping[Var, Fraction]
Points: TypeAlias = Iterator[Values | None]

PRECISIONS = (reals.WORKING_BITS, 1024, 8192)
MOST_ZEROS = 6
SCALES: tuple[Scale, ...] = ("sides", "summands", "absolute")
_POWERS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 50, 100, 300)
_SIZES = [2, 3, 5, 20, 30, 50, 70, 200, 500, *(10.0**k for k in _POWERS)]
LANDMARKS = [0.0, -EDGE, *(s * math.log(x) for x in sorted(_SIZES) for s in (1, -1)), EDGE]
_SIMPLE = [Fraction(x) for x in "1 0 2 -1 1/2 3 -2 4 1/3 -1/2 3/2 1/4 2/3 5 -3 6 3/4 8 10".split()]  # noqa: SIM905


class Search:
    def __init__(self, goal: Goal, seed: int = 0) -> None:
        self.goal, self.generator = goal, np.random.default_rng(seed)
        self.testers = [Tester(goal, bits) for bits in PRECISIONS]
        self.variables = [v.term for v in goal.variables]
        self.claim, self.hypotheses = all_of(*goal.parts.values()), all_of(*goal.hypotheses)
        self.chart = Chart(self.variables, goal.hypotheses)
        self.size = len(self.variables)
        self.landscape = Landscape(self.chart, self.claim)
        self.in_floats = bool(self.size) and floats.supported(self.claim, self.hypotheses)
        self.seen: set[tuple[Fraction, ...]] = set()
        self.deadline = math.inf

    @property
    def screened(self) -> int:
        return self.landscape.screened

    def judge(self, values: Values) -> Trial:
        """At the first precision that settles it."""
        named = {var.name: values[var] for var in self.variables}
        if any(var.sort is INT and values[var].denominator != 1 for var in self.variables):
            return Trial(Outcome.INVALID, named)
        named |= {var.name: int(values[var]) for var in self.variables if var.sort is INT}  # type: ignore[misc]
        for tester in self.testers if self.in_floats or not self.size else self.testers[:1]:
            trial = tester.judge(named)
            if trial.outcome not in (Outcome.CONSISTENT, Outcome.UNSETTLED):
                break
        return trial

    def trials(self, points: Iterable[Values | None], seconds: float) -> Iterator[Trial]:
        self.deadline = time.monotonic() + seconds
        for values in points:
            if (
                values is not None
                and (key := tuple(map(values.__getitem__, self.variables))) not in self.seen
            ):
                self.seen.add(key)
                trial = self.judge(values)
                if trial.outcome is Outcome.FAILS:
                    yield self.simplified(dict(values), trial)
                    return
                if trial.outcome is not Outcome.INVALID:
                    yield trial
            if time.monotonic() > self.deadline:
                return

    def simplified(self, values: dict[Var, Fraction], trial: Trial) -> Trial:
        """Round the values, together and then one at a time, while the claim still fails."""
        stop = time.monotonic() + 0.5 if self.deadline < math.inf else math.inf
        free = [axis.var for axis in self.chart.axes if not axis.roots]
        for group in [free, *([var] for var in free)]:
            for short in zip(*(_roundings(var, values[var]) for var in group), strict=True):
                if time.monotonic() > stop:
                    return trial
                tried = self.completed({**values, **dict(zip(group, short, strict=True))})
                if tried and _length(tried) < _length(values):
                    found = self.judge(tried)
                    if found.outcome is Outcome.FAILS:
                        values, trial = tried, found
                        break
        return trial

    def completed(self, free: Values) -> dict[Var, Fraction] | None:
        """With the variables that equations fix."""
        values: dict[Var, Fraction] = {}
        with contextlib.suppress(ArithmeticError), reals.precision():
            for axis in self.chart.axes:
                if axis.roots:
                    values = self.chart.solved(axis, values, 1)
                else:
                    values[axis.var] = free[axis.var]
            return values
        return None

    def portfolio(self, *, solver: bool = True) -> Points:
        """Cheap proposals first; then round after round of the costly ones."""
        yield from self.landmarks(12)
        if not self.size:
            return
        for turn in itertools.count():
            scale = SCALES[turn % len(SCALES)]
            if self.in_floats:
                if turn < 3:
                    yield from self.grid(
                        whole=turn == 1 or all(v.sort is INT for v in self.variables),
                        count=20_000 * 3**turn,
                    )
                yield from self.screened_and_climbed(scale, turn)
            yield from self.landmarks(100)
            if self.in_floats and self.size <= 4:
                yield from self.polished()
            if self.in_floats and turn in (0, 2):
                yield from self.on_zeros(20_000 * 4**turn)
            if solver and turn == 1:
                yield from self.models(min(0.5, (self.deadline - time.monotonic()) / 8))
            if self.in_floats and turn % 4 == 3:
                yield from self.evolved(scale)

    def landmarks(self, count: int) -> Points:
        """Bounds, midpoints and powers of ten, judged exactly: floats fail at most of them."""
        sweep = LANDMARKS if count > len(LANDMARKS) else LANDMARKS[:6]
        for u in sweep:
            yield self.chart.point([u] * self.size, 1)
        for _ in range(count - len(sweep)):
            reach = self.generator.choice([2, 8, len(LANDMARKS)], self.size)
            chosen = np.take(LANDMARKS, self.generator.integers(0, reach))
            if self.size == 1 or self.generator.random() < 0.3:
                chosen = np.where(
                    np.abs(chosen) < EDGE, chosen * self.generator.uniform(0, 1.5), chosen
                )
            yield self.chart.point(list(chosen), 2)

    def grid(self, *, whole: bool, count: int) -> Points:
        """Small integers or simple fractions: all their combinations if there is room."""
        free = [axis for axis in self.chart.axes if not axis.roots]
        if not free:
            return
        width = max(3, int(count ** (1 / len(free))))
        pools = []
        for axis in free:
            if axis.var.sort is INT or whole:
                start = self.chart.point([-EDGE] * self.size, 1) if axis.lows else None
                first = math.ceil(start[axis.var]) if start else -(width // 2)
                first = first if -(10**3) < first < 10**12 else -(width // 2)
                pool = np.arange(first, first + width, dtype=float)
                pools.append(pool[np.argsort(np.abs(pool), kind="stable")])
            else:
                pools.append(np.array(_SIMPLE, dtype=float))
        shape = [len(pool) for pool in pools]
        if math.prod(shape) <= count:
            picks = np.indices(shape).reshape(len(shape), -1)
        else:
            reach = self.generator.integers(2, max(shape) + 1, count)
            picks = self.generator.integers(0, np.minimum(reach, np.array(shape)[:, None]))
        picks = picks[:, np.argsort(picks.sum(axis=0), kind="stable")]
        columns = {a.var: pool[row] for a, pool, row in zip(free, pools, picks, strict=True)}
        least, most = self.landscape.on_grid(columns, self.hypotheses)
        for wanted, taken in (
            (least > 0, 5),
            (most >= 0, 30),
            (np.isnan(most), 10),
            (most > OUTSIDE, 3),
        ):
            found = np.flatnonzero(wanted)
            for row in (*found[:taken], *self.generator.permutation(found)[:taken]):
                yield self.completed(
                    {v: Fraction(c[row]).limit_denominator(12) for v, c in columns.items()}
                )

    def on_zeros(self, count: int) -> Points:
        """Where a divisor, an absolute value or the gap itself is zero, if that can be solved."""
        zeros = [parts(t)[-1] == 0 for t in subterms(self.claim) if has(t, ABS, DIV)]
        zeros += [EQ(*parts(t)) for t in subterms(self.claim) if has(t, LT, GT, EQ)]
        fixed = sum(bool(axis.roots) for axis in self.chart.axes)
        for zero in [zero for zero in zeros if zero.free][:MOST_ZEROS]:
            within = Search(replace(self.goal, given={**self.goal.given, "zero": zero}))
            if sum(bool(axis.roots) for axis in within.chart.axes) > fixed:
                yield from within.landmarks(8)
                if any(var.sort is INT for var in self.variables):
                    yield from within.grid(whole=True, count=count)

    def near(self, coordinates: Sequence[float] | Array) -> Points:
        """A point in ever more digits; also with its extreme coordinates pushed further out."""
        u = np.asarray(coordinates, dtype=float)
        for digits in (1, 3, 6, 10, 16):
            yield self.chart.point(list(u), digits)
        if (extreme := np.abs(u) > 5).any():
            for far in (EDGE, 30.0, 80.0):
                for digits in (2, 12):
                    yield self.chart.point(list(np.where(extreme, np.sign(u) * far, u)), digits)

    def screened_and_climbed(self, scale: Scale, turn: int) -> Points:
        points = scatter(self.generator, 20_000, self.size, 300 if turn % 2 else 8)
        heights = self.landscape.height(points, scale, -1)
        for row in np.flatnonzero(np.isnan(heights))[:8]:
            yield self.chart.point(list(points[row]), 2)
        order = np.argsort(-np.nan_to_num(heights, nan=-np.inf))
        yield from self.near(points[order[0]])
        starts = np.concatenate([points[order[:8]], scatter(self.generator, 56, self.size, 3)])
        ends, heights = climb(
            lambda u, doubt: self.landscape.height(u, scale, doubt, whole=False),
            starts,
            40 + 8 * self.size,
            self.deadline,
        )
        for row in np.argsort(-heights)[[0, 1, 6]]:
            yield from self.near(ends[row])

    def evolved(self, scale: Scale) -> Points:
        """SciPy's global optimiser, which needs no slope."""
        from scipy.optimize import differential_evolution

        def depth(columns: Array) -> Array:
            return -finite(self.landscape.height(columns.T, scale, -1))

        reach = self.generator.choice([4, 12, 40])
        stop = min(self.deadline, time.monotonic() + 0.5)
        with np.errstate(over="ignore"):  # in its variance of the heights, which may be huge
            found = differential_evolution(
                depth,
                [(-reach, reach)] * self.size,
                maxiter=200,
                tol=0,
                polish=False,
                vectorized=True,
                updating="deferred",
                seed=self.generator,
                callback=lambda *_, **__: time.monotonic() > stop,
            )
        yield from self.near(found.x)

    def polished(self) -> Points:
        """A compass search in mpmath, which still sees a slope where floats cancel or overflow."""
        import mpmath

        from verify.numeric.multiprecision import Point

        def height(u: Array) -> float:
            if (values := self.chart.point(list(u), 16)) is not None:
                with contextlib.suppress(ArithmeticError), mpmath.workdps(120):
                    point = Point(values)
                    if point(self.hypotheses):
                        return float(point.violation(self.claim))
            return -math.inf

        here = max(scatter(self.generator, 12, self.size, 20), key=height)
        best, steps = height(here), np.ones(self.size)
        for turn in range(60 * self.size):
            axis, tried = turn % self.size, here.copy()
            tried[axis] = np.clip(tried[axis] + steps[axis], -120, 120)
            found = height(tried)
            steps[axis] *= 2 if found > best else -0.6
            if found > best:
                here, best = tried, found
            if best > 0 or time.monotonic() > self.deadline:
                break
        yield from self.near(here)

    def models(self, seconds: float) -> Points:
        """From z3: a point where the claim fails, one where it has no value, and any at all."""
        from verify.search.scalar_models import model

        defined = definedness(self.claim)
        for wanted in ([defined, ~self.claim], [~defined], []):
            for pure in () if wanted and wanted[0] is ~TRUE else (True, False):
                found = model([self.hypotheses, *wanted], self.variables, seconds, pure=pure)
                if found is not None:
                    yield found
                    yield self.completed(found)


def _roundings(var: Var, value: Fraction) -> Iterator[Fraction]:
    """From coarse to fine: in decimal places, in significant digits, and to a power of ten."""
    for k in (0, *_POWERS):
        nearby = [Fraction(f(value * 10**k), 10**k) for f in (round, math.floor, math.ceil)]
        size = Fraction(10**k) if abs(value) > 10**k else abs(value)
        short = (
            rounded(float(abs(value)), k) if 0 < k < 16 and 1e-300 < abs(value) < 1e300 else size
        )
        for x in (*nearby, *(y if value > 0 else -y for y in (short, size))):
            yield Fraction(round(x)) if var.sort is INT else x


def _length(values: Values) -> int:
    """Bits, where those of a power of ten count for less."""
    numbers = [n for x in values.values() for n in (x.numerator, x.denominator)]
    return sum(n.bit_length() + 2 * (n // math.gcd(n, 10**300)).bit_length() for n in numbers)
