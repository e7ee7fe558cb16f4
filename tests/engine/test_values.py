from dataclasses import dataclass
from fractions import Fraction

from verify import Entries, FiniteSet, card, storable
from verify.numeric import codec
from verify.numeric.values import same


def test_a_set_of_vectors_can_be_counted():
    assert card.evaluate(FiniteSet.of(Entries(v) for v in ((1, 2), (1, 3), (1, 2), (1,)))) == 3


def test_two_listings_of_one_sequence_are_not_called_different():
    assert same(Entries((1,)), Entries((1, 0))) is not False
    assert same(Entries((0, 1), first=0), Entries((1,))) is not False
    assert same(Entries((1,), elsewhere=2), Entries((1, 2), elsewhere=2)) is not False
    assert same(Entries((1,), first=0), Entries((1,))) is False


def test_storable_as_a_decorator_keeps_the_class():
    @storable
    @dataclass(frozen=True)
    class Decorated:
        height: Fraction

    assert codec.decode(codec.encode(Decorated(Fraction(1, 3)))) == Decorated(Fraction(1, 3))
