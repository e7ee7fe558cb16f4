"""Figures about the two papers, computed from `verify.ladders`. They decide no verdict."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from verify import ladders
from verify.experiments.drawing import MARKERS, STYLE
from verify.report.empirical import Picture

_REFERENCE = {"color": "black", "linestyle": "--", "linewidth": 1}
_NOISE_VALUES = 2**17  # drawn for each sample size, in one sample at least


def tent_error(m: int) -> float:
    tent = ladders.tent(1, m, 0)
    return float(ladders.interpolation_error(tent, 1, m)) / float(tent.norm)


def _tent(left: Any, right: Any) -> None:
    """The tent of norm 1 on one cell vanishes at every knot, so its interpolant is 0. Its error
    equals the bound √(A/2m) for every m, while that of a smooth profile falls like 1/m². A = 1."""
    tent, knots = ladders.tent(1, 4, 2), [Fraction(k, 4) for k in range(-4, 5)]
    coarse = ladders.interpolate(tent, 1, 4)
    left.plot(knots, [float(tent(t)) / float(tent.norm) for t in knots], label="tent")
    left.plot(knots[::2], [float(coarse(t)) for t in knots[::2]], "o:", label="interpolant")
    left.axhline(math.sqrt(1 / 8), **_REFERENCE, label="bound")
    left.set(xlabel="t", ylabel="g(t)", title="Four cells", ylim=(-0.03, 0.42))
    cells = [2**k for k in range(1, 8)]
    smooth = [float(ladders.quadratic_interpolation_error(math.sqrt(3 / 8), 1, m)) for m in cells]
    right.loglog(cells, list(map(tent_error, cells)), "o", label="tent")
    right.loglog(cells, smooth, "s-", label="√(3/8) t²")
    right.loglog(cells, [math.sqrt(1 / (2 * m)) for m in cells], **_REFERENCE, label="bound")
    right.set(xlabel="cells m", ylabel="largest error", title="Error against the bound")


def _increments(atom: Any, halvings: Collection[int]) -> Any:
    return np.array([float(atom((Fraction(1, 2**k),))) for k in halvings])


def _holder(left: Any, right: Any) -> None:
    """For each depth L, the atom that maximises u(x) - u(0) at x = 1/256. Its Hölder quotient
    for the exponent 2^(1-L) reaches the bound 1 there, and stays below it elsewhere."""
    halvings = range(17)
    x = 2.0 ** -np.array(halvings)
    for depth, marker in zip((2, 3, 4), MARKERS, strict=False):
        rise = _increments(ladders.holder_extremal((Fraction(1, 256),), (0,), depth), halvings)
        left.loglog(x, rise, marker=marker, label=f"L = {depth}")
        right.semilogx(x, rise / x**2.0 ** (1 - depth), marker=marker, label=f"L = {depth}")
    right.axhline(1, **_REFERENCE, label="bound")
    left.set(xlabel="x", ylabel="u(x) − u(0)", title="The extremal atoms")
    right.set(xlabel="x", ylabel="quotient", title="Their Hölder quotients")


def _separation(left: Any, right: Any) -> None:
    """The power profile t^(0.55), of norm 1, applied L - 1 times. Near 0 its Hölder quotient is
    bounded for the exponent of depth L and unbounded for that of depth L - 1, so it does not lie
    in the shallower space."""
    halvings = range(0, 101, 10)
    x = 2.0 ** -np.array(halvings)
    for depth, marker in zip((3, 4, 5), MARKERS, strict=False):
        rise = _increments(ladders.separation_witness(depth, Fraction(11, 20)), halvings)
        for axes, level in ((left, depth), (right, depth - 1)):
            axes.loglog(x, rise / x**2.0 ** (1 - level), marker=marker, label=f"L = {depth}")
    left.set(xlabel="x", ylabel="quotient between 0 and x", title="At its own depth")
    right.set(xlabel="x", ylabel="quotient between 0 and x", title="One depth lower")


def indicator_correlation(indices: Any, noise: Any, depth: Any) -> Any:
    """The mean of noise times `ladders.indicator_atom_for(...)`, without building the atom."""
    sums = np.bincount(indices, noise)
    positive = sums[sums > 0]
    return positive.sum() / len(noise) / max(len(positive), 1) ** 0.5**depth


def _theorem_8(left: Any, right: Any) -> None:
    """A lower bound on the Gaussian complexity of the unit ball, for the uniform law on n
    orthonormal points: the mean correlation of an explicit function with seeded noise. Its ratio
    to the printed rate grows without bound, and its ratio to the repaired bound stays below 1."""
    generator, depths = np.random.default_rng(0), np.array([2, 3, 4])
    sizes = 4 ** np.arange(2, 11)

    def complexities(n: int) -> Any:
        draws = range(min(200, max(1, _NOISE_VALUES // n)))
        samples = ((generator.integers(n, size=n), generator.standard_normal(n)) for _ in draws)
        return np.mean([indicator_correlation(*sample, depths) for sample in samples], axis=0)

    lower = np.array([complexities(n) for n in sizes.tolist()]).T
    for depth, found, marker in zip(depths, lower, MARKERS, strict=False):
        printed = np.log(2 * sizes) / np.sqrt(sizes)
        repaired = (1 + math.sqrt(3)) * math.sqrt(2 / math.pi) * sizes ** -(0.5**depth)
        left.semilogx(sizes, found / printed, marker=marker, label=f"L = {depth}")
        right.semilogx(sizes, found / repaired, marker=marker, label=f"L = {depth}")
    right.axhline(1, **_REFERENCE, label="bound")
    left.set(xlabel="n", ylabel="ratio", title="To the printed rate ln(2n)/√n")
    right.set(xlabel="n", ylabel="ratio", title="To the repaired bound", ylim=(0, 1.1))


def _traces(left: Any, right: Any) -> None:
    """Exact counts of the subsets that an architecture's thresholds cut out of n points, against
    all 2ⁿ subsets and the Sauer-Shelah bound at the computed VC dimension."""
    sizes = range(1, 11)
    cases = (
        (left, "Depth 2, on a parabola", 2, [(i, i * i) for i in sizes]),
        (right, "Depth 3, on a line", 3, [(Fraction((-1) ** i * i, 11),) for i in sizes]),
    )
    for axes, title, depth, points in cases:
        families = [ladders.architecture_traces(depth, 1, (-1, 0, 1), points[:n]) for n in sizes]
        vc = ladders.vc_dimension(families[-1])
        sauer = [sum(math.comb(n, k) for k in range(vc + 1)) for n in sizes]
        axes.semilogy(sizes, list(map(len, families)), "o-", label="traces")
        axes.semilogy(sizes, sauer, **_REFERENCE, label=f"bound at VC dimension {vc}")
        axes.semilogy(sizes, [2**n for n in sizes], ":", color="grey", label="2ⁿ")
        axes.set(xlabel="points n", ylabel="subsets", title=title)


# Each figure, with the results that it illustrates. Its caption is its function's docstring.
_FIGURES: dict[str, tuple[Callable[[Any, Any], None], tuple[str, ...]]] = {
    "theorem-8": (_theorem_8, ("bkl.theorem-8", "bkl.theorem-8.repaired")),
    "tent": (_tent, ("vbkl.lemma-30", "vbkl.proposition-1", "vbkl.proposition-2")),
    "holder": (_holder, ("bkl.theorem-3.1", "vbkl.theorem-4.1", "vbkl.lemma-26")),
    "separation": (_separation, ("bkl.theorem-3.3", "vbkl.theorem-4.3")),
    "traces": (_traces, ("vbkl.lemma-23", "vbkl.lemma-24")),
}


def _svg(plot: Callable[[Any, Any], None]) -> bytes:
    import matplotlib.figure
    import matplotlib.style
    import matplotlib.ticker

    with matplotlib.style.context(["default", {**STYLE, "lines.markersize": 4}]):
        canvas = matplotlib.figure.Figure(figsize=(7.6, 3.1))
        canvas.subplots_adjust(left=0.09, right=0.98, bottom=0.15, top=0.9, wspace=0.28)
        panels = canvas.subplots(1, 2)
        plot(*panels)
        for axes in panels:
            axes.minorticks_off()
            axes.legend(frameon=False, fontsize=8)
        drawn = io.BytesIO()
        canvas.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def pictures(ids: Collection[str]) -> Iterator[Picture]:
    for name, (plot, subjects) in _FIGURES.items():
        if results := [id for id in subjects if id in ids]:
            caption = " ".join((plot.__doc__ or "").split())
            yield Picture(f"figures/{name}.svg", caption, _svg(plot), results)
