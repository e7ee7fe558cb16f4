"""Small results, true and false, for the tests of search, mutate and replay."""

from fractions import Fraction
from typing import Annotated

from verify import (
    ANY,
    INT,
    REAL,
    Claim,
    Constant,
    Count,
    Element,
    Entries,
    Kind,
    Positive,
    Real,
    RealFunction,
    Set,
    Sum,
    Term,
    Vector,
    arrow,
    exp,
    finite,
    forall,
    lemma,
    result,
    span,
    sqrt,
    witness,
)

Whole = Annotated[Term, arrow(INT, INT)]
Positives = Annotated[
    Term,
    Kind(
        "n positive numbers",
        arrow(INT, REAL),
        lambda a, n: forall(span(1, n), lambda i: a[i] > 0),
        lambda draw, n: Entries(tuple(draw.positive() for _ in range(n))),
    ),
]


@result("specimen.means", "The geometric mean is at most the arithmetic mean")
def means(a: Real, b: Real) -> Claim:
    return Claim(
        given={"signs": (a >= 0) & (b >= 0), "spare": a <= 10**6}, holds=a * b <= ((a + b) / 2) ** 2
    )


@means.derivation
def _(p):
    p.conclude()


@result("specimen.cube", "A cube is at most the square")
def cube(x: Real) -> Claim:
    return Claim(given={"small": x <= 1}, holds=x**3 <= x**2)


@cube.derivation
def _(p):
    p.conclude()


@result("specimen.slack", "A bound with room to spare")
def slack(x: Real) -> Claim:
    return Claim(holds=x <= 10 * (x**2 + 1))


@slack.derivation
def _(p):
    p.conclude()


@result("specimen.false", "False beyond 2")
def false_bound(x: Positive) -> Claim:
    return Claim(holds=x**2 <= 2 * x)


@result("specimen.cauchy", "Cauchy-Schwarz against a vector of ones")
def cauchy(n: Count, a: Vector) -> Claim:
    return Claim(holds=Sum(a, 1, n) ** 2 <= n * Sum(lambda i: a[i] ** 2, 1, n))


@result("specimen.peak", "False only near one irregular point, beside a bound that is always tight")
def peak(
    a: Annotated[
        Term, Kind("a pair", arrow(INT, REAL), build=lambda d: Entries((d.unit(), d.unit())))
    ],
) -> Claim:
    distance = (a[1] - Fraction(3137, 10**4)) ** 2 + (a[2] - Fraction(7219, 10**4)) ** 2
    return Claim(holds={"tight": exp(0) <= 1, "peak": 1 / (1 + distance) <= 1 - Fraction(1, 10**7)})


@result("specimen.long", "False only for long vectors")
def long_vectors(n: Count, a: Vector) -> Claim:
    return Claim(holds=Sum(a, 1, n) ** 2 <= 12 * Sum(lambda i: a[i] ** 2, 1, n))


@result("specimen.unbounded", "No constant will do")
def unbounded(C: Constant, n: Count, a: Positives) -> Claim:
    return Claim(holds=Sum(a, 1, n) <= C * sqrt(Sum(lambda i: a[i] ** 2, 1, n)))


@result("specimen.bounded", "The constant 2 will do")
def bounded(C: Constant, n: Count) -> Claim:
    return Claim(holds=2 * n - 1 <= C * n, constant=2)


@bounded.derivation
def _(p, C, n):
    p.have(2 * n <= C * n)
    p.conclude()


@result("specimen.steps", "A true result with two false steps under one number")
def steps(x: Positive) -> Claim:
    return Claim(holds=x <= x + 1)


@steps.derivation
def _(p, x):
    p.have(x <= 1, ref="(1)")
    p.have(x >= 1, ref="(1)")
    p.have(x >= 2)
    p.conclude()


@result("specimen.sorts", "True, unless a value is outside its sort")
def sorts(k: Whole, n: Count, S: Set, x: Element, f: RealFunction) -> Claim:
    listed = forall(ANY, lambda y: ~S(y)) & finite(S)
    return Claim(holds={"whole": 2 * k[1] != 1, "count": 2 * n != 3, "listed": ~(listed & S(x))})


@lemma("specimen-successor", "A successor is larger")
def successor(x: Real) -> Claim:
    return Claim(holds=x < x + 1)


@successor.derivation
def _(p):
    p.conclude()


@lemma("specimen-assumed", "False, and only assumed")
def assumed(x: Real) -> Claim:
    return Claim(holds=x < x)


@assumed.derivation
def _(p, x):
    p.conclude(p.admit(x < x, "for the test"))


@lemma("specimen-circular", "False, and derived from itself")
def circular(x: Real) -> Claim:
    return Claim(holds=x + 1 < x)


@circular.derivation
def _(p, x):
    p.conclude(circular(x))


@result("specimen.no-largest", "Some constant exceeds every number")
def no_largest(C: Constant, x: Real) -> Claim:
    return Claim(holds=x <= C)


@no_largest.refutation
def _(p, claim):
    C, bounds = p.obtain("C", claim)
    p.conclude(bounds, successor(C), witness(C + 1))
