from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from verify import reals

rationals = st.integers(-50, 50) | st.fractions(max_denominator=1000)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.tuples(rationals, rationals), max_size=6))
def test_sums_in_integers_agree_with_fractions(pairs):
    products = [x * y for x, y in pairs]
    expected = repr(sum(products, Fraction(0)))
    assert repr(reals.sum_of_products(pairs)) == repr(reals.total(products)) == expected


def test_a_sum_keeps_the_terms_on_both_sides_of_one_that_is_not_rational():
    assert reals.total([Fraction(1, 2), 0.25, 2]) == 2.75
    with reals.precision():
        mixed = reals.sum_of_products([(Fraction(1, 2), 4), (reals.sqrt(2), 10), (3, 5)])
        assert Fraction("31.1421") < mixed < Fraction("31.1422")
