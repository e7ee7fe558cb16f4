"""Theorem 3.2 on Gram matrices. Sampling bounds a complexity only from above, so its own cases
cannot refute the triangle inequality. The ladder that its proof builds can."""

from fractions import Fraction

import numpy as np
import pytest

from verify import ladders

DOMAIN = [(1, 0), (2, 1), (-1, 3), (Fraction(1, 2), -1)]


def gram(ladder, l):
    return np.array(ladder.gram(DOMAIN, l), dtype=float)


def values(f):
    return np.array([f(x) for x in DOMAIN], dtype=float)


def norm(K, f):
    solution = np.linalg.lstsq(K, f, rcond=1e-13)[0]
    assert K @ solution == pytest.approx(f, abs=1e-7)
    return np.sqrt(f @ solution)


def top_of_the_mixture(pair, weights):
    K = gram(pair[0], 0)
    for l in range(pair[0].depth - 1):
        shares = weights ** (2 - 2.0**-l)
        moments = [
            sum(float(p) * norm(K, values(u)) for p, u in zip(v.weights, v.functions, strict=True))
            for v in (ladder.levels[l] for ladder in pair)
        ]
        assert shares @ moments <= 1 + 1e-7
        mixed = sum(share * gram(ladder, l + 1) for share, ladder in zip(shares, pair, strict=True))
        K = mixed / (shares @ moments)
    return K


def ratio(depth, seed):
    random = np.random.default_rng(seed)

    def row():
        return [int(c) for c in random.integers(1, 4, 4) * random.choice([-1, 1], 4)]

    pair = [
        ladders.rational_canonical_ladder(DOMAIN, [([1], [row()]) for _ in range(depth - 1)])
        for _ in range(2)
    ]
    terms = [ladders.Expansion(ladder, DOMAIN, row()) for ladder in pair]
    norms = np.sqrt([float(f.norm_squared) for f in terms])
    K = top_of_the_mixture(pair, norms / norms.sum())
    return norm(K, sum(map(values, terms))) / norms.sum()


@pytest.mark.parametrize("depth", [2, 3, 4])
def test_the_mixed_ladder_holds_a_sum_within_the_constant(depth):
    largest = max(ratio(depth, seed) for seed in range(8))
    assert 0.8 < largest <= 2 ** (0.5 - 2.0 ** (1 - depth)) + 1e-7
