"""Linear algebra over rationals and Balls (by FLINT) and over floats (by NumPy)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from typing import Any, TypeAlias

from flint import arb_mat, fmpq, fmpq_mat

from verify.ladders.scalars import FLOAT_SLACK, ZERO, has_float
from verify.reals import Ball, Number, Undecided, is_exact, to_arb

Matrix: TypeAlias = Sequence[Sequence[Number]]


def rational_matrix(rows: Matrix) -> Any:
    entries = list(chain.from_iterable(rows))
    if not all(map(is_exact, entries)):
        raise Undecided("the rank of a matrix needs rational entries")
    width = len(rows[0]) if rows else 0
    return fmpq_mat(len(rows), width, [fmpq(x.numerator, x.denominator) for x in entries])


def to_fraction(x: Any) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def pivot_columns(reduced: Any, pivots: int) -> list[int]:
    """Where each row of a reduced echelon form starts."""
    columns = range(reduced.ncols())
    return [next(j for j in columns if reduced[i, j] != 0) for i in range(pivots)]


def independent_columns(rows: Matrix) -> list[int]:
    """The first columns that span the rest."""
    return pivot_columns(*rational_matrix(rows).rref())


def rank(rows: Matrix) -> int:
    return int(rational_matrix(rows).rank())


def solve(rows: Matrix, values: Sequence[Number]) -> tuple[Number, ...] | None:
    """One solution of a square system, or None if it has none."""
    size = len(values)
    if len(rows) != size or any(len(row) != size for row in rows):
        raise ValueError(f"{size} values need a {size} by {size} matrix")
    if has_float(chain(values, *rows)):
        return _solve_floats(rows, values)
    if not all(map(is_exact, chain(values, *rows))):
        return _solve_balls(rows, values)
    augmented = [(*row, value) for row, value in zip(rows, values, strict=True)]
    reduced, pivots = rational_matrix(augmented).rref()
    solution = [ZERO] * size
    for row, column in enumerate(pivot_columns(reduced, pivots)):
        if column == size:
            return None
        solution[column] = to_fraction(reduced[row, size])
    return tuple(solution)


def _solve_balls(rows: Matrix, values: Sequence[Number]) -> tuple[Ball, ...]:
    a = arb_mat([[to_arb(x) for x in row] for row in rows])
    try:
        solution = a.solve(arb_mat([[to_arb(value)] for value in values]))
    except ZeroDivisionError:
        raise Undecided(
            "the matrix may be singular, and its entries are not all rational"
        ) from None
    return tuple(map(Ball, solution.entries()))


def _solve_floats(rows: Matrix, values: Sequence[Number]) -> tuple[float, ...] | None:
    import numpy as np

    a, b = np.array(rows, dtype=float), np.array(values, dtype=float)
    solution = np.linalg.lstsq(a, b)[0]
    if np.linalg.norm(a @ solution - b) > FLOAT_SLACK**0.5 * np.linalg.norm(b):
        return None
    return tuple(solution.tolist())


def is_positive_semidefinite(rows: Matrix) -> bool:
    """Exact: the eigenvalues of a symmetric matrix are real, so Descartes' rule decides."""
    exact = rational_matrix(rows)
    if exact != exact.transpose():
        return False
    return all(coefficient >= 0 for coefficient in (-exact).charpoly().coeffs())
