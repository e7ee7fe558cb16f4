"""Evidence belongs to each part, and a case that could not have failed is not counted."""

import pytest

from verify import (
    INT,
    REAL,
    Claim,
    Count,
    Function,
    Measure,
    Real,
    Sum,
    Vector,
    everything,
    exists,
    exp,
    forall,
    implies,
    integrable,
    integral,
    interval,
    measurable,
    result,
    span,
    subset,
    sup,
)
from verify.kernel.records import Verdict
from verify.report import evidence
from verify.search import trials
from verify.search.attack import Effort, attack


def stated(write, id="test.claim"):
    return result(id, "A test")(write)


UNTESTABLE = {
    "a premise that is never met": lambda x, n: implies(x * x < 0, x > x),
    "an empty range": lambda x, n: forall(span(n + 1, n), lambda i: i < i),
    "a guard in a range": lambda x, n: forall(span(1, n), lambda i: implies(i > n, x > x)),
    "a vacuous conjunct": lambda x, n: (x <= x + n) & implies(x > x, x < x),
    "a vacuous definition": lambda x, n: subset(span(n + 1, n), span(0, 0)),
    "a disjunction that is a premise": lambda x, n: ~(x > x) | (x < x),
    "no witness": lambda x, n: exists(REAL, lambda t: t * t < -n),
}


@pytest.mark.parametrize("name", UNTESTABLE)
def test_one_easy_part_does_not_test_another(judge, name):
    @stated
    def claim(x: Real, n: Count):
        return Claim(holds={"easy": x * x >= 0, "hard": UNTESTABLE[name](x, n)})

    record = judge(claim)
    easy, hard = record.parts
    assert easy.cases == easy.confirmed >= 8
    assert (hard.cases, hard.confirmed) == (0, 0)
    assert record.verdict is Verdict.UNDECIDED
    assert "'hard'" in record.message
    assert evidence.fewest_cases(record) == 0


def test_a_part_that_is_seldom_reached_is_sampled_further():
    @stated
    def claim(x: Real, n: Count):
        rare = implies((n >= 4) & (x > 0), x**n > 0)
        return Claim(holds={"usual": x * x >= 0, "rare": rare})

    usual, rare = attack(claim.goal, Effort(0, 40, each_part=20)).parts.values()
    assert rare.cases == 20 < usual.cases <= 40


def test_a_premise_that_holds_only_between_the_candidates_is_found(judge):
    @stated
    def claim(n: Count):
        inside = lambda t: implies((7 * t > 1) & (6 * t < 1), t < n)  # noqa: E731
        return Claim(holds=forall(interval(0, 1), inside))

    assert judge(claim).verdict is Verdict.TESTED


def test_a_case_is_counted_once(judge):
    @stated
    def claim(n: Count):
        return Claim(given={"small": n <= 3}, holds=n * n <= 9)

    record = judge(claim, "default")
    assert record.parts[0].cases == record.precise_cases + record.random_cases == 3
    assert record.coverage == {"n": [1, 3]}


def test_sizes_grow_when_the_usual_ones_are_used_up(judge):
    @stated
    def claim(n: Count):
        return Claim(holds=n <= 20)

    assert judge(claim, "default").verdict is Verdict.REFUTED


def test_cases_of_size_one_are_not_enough(judge):
    @stated
    def claim(n: Count, x: Vector):
        rare = Sum(lambda i: x[i] ** 2, 2, n) == 1009 * (n - 1)
        return Claim(given={"rare": rare}, holds=x[1] <= x[1] + n)

    record = judge(claim)
    if record.coverage["n"] != [1, 1]:
        pytest.fail("the hypothesis is now met at larger sizes: choose a rarer one")
    assert record.verdict is Verdict.UNDECIDED
    assert "n = 1" in record.message
    assert "'rare'" in record.message


def test_size_one_is_enough_for_a_part_about_size_one(judge):
    @stated
    def claim(n: Count, x: Vector):
        return Claim(holds=implies(n == 1, Sum(lambda i: x[i], 1, n) == x[1]))

    assert judge(claim).verdict is Verdict.TESTED


def test_the_hypothesis_that_no_sample_meets_is_named(judge):
    @stated
    def claim(x: Real):
        return Claim(given={"easy": x * x >= 0, "irrational": x * x == 2}, holds=x < 2)

    record = judge(claim)
    assert record.verdict is Verdict.UNDECIDED
    assert "'irrational'" in record.message
    assert "'easy'" not in record.message


def test_a_property_of_every_sampled_object_is_no_evidence(judge):
    @stated
    def claim(mu: Measure, f: Function):
        square = integrable(mu, f * f) & (integral(mu, f * f) >= 0)
        return Claim(holds={"Borel": measurable(mu, f), "L¹": integrable(mu, f), "square": square})

    record = judge(claim)
    assert [part.cases > 0 for part in record.parts] == [False, False, True]
    assert "by construction" in record.message


@pytest.mark.parametrize("sort", [INT, REAL])
@pytest.mark.parametrize("shape", ["sup", "forall"])
def test_an_unbounded_set_is_tried_far_out(judge, sort, shape):
    @stated
    def claim():
        if shape == "sup":
            return Claim(holds=sup(everything(sort), lambda k: k * k) <= 100)
        return Claim(holds=forall(sort, lambda k: k * k <= 100))

    assert judge(claim).verdict is Verdict.REFUTED


@pytest.mark.parametrize("holds", [True, False])
def test_the_bound_behind_a_part_is_labelled_and_decides_nothing(judge, holds):
    def bound(x: Real):
        return Claim(holds=x * x >= (0 if holds else 1))

    @stated
    def claim(x: Real):
        return Claim(holds=exists(REAL, lambda t: t**3 == 2 + 7 * x * x))

    claim.tested_through("claim", stated(bound, "test.bound"))
    record = judge(claim)
    assert record.parts[0].through == ("test.bound" if holds else None)
    assert ("test.bound" in evidence.lines(record)[0]) is holds
    assert record.verdict is Verdict.UNDECIDED


def test_the_zero_vector_is_not_enough(judge):
    @stated
    def claim(n: Count, x: Vector):
        rare = Sum(lambda i: x[i] ** 2 * (exp(x[i]) - 3) ** 2, 1, n) == 0
        return Claim(given={"rare": rare}, holds=x[1] <= 0)

    record = judge(claim)
    assert record.verdict is Verdict.UNDECIDED
    assert "x = 0" in record.message


def test_a_part_counts_only_the_values_that_it_reads(judge):
    @stated
    def claim(n: Count, x: Real):
        parts = {"closed": exp(1) > 2, "of n": n * n <= 9, "of both": x * x >= -n}
        return Claim(given={"small": n <= 3}, holds=parts)

    closed, of_n, of_both = judge(claim, "default").parts
    assert (closed.cases, of_n.cases) == (1, 3)
    assert of_both.cases > 50


def test_a_variable_that_no_part_reads_adds_no_case(judge):
    @stated
    def claim(n: Count, unused: Real):
        return Claim(given={"small": n <= 3}, holds=n * n <= 9)

    record = judge(claim, "default")
    assert record.precise_cases + record.random_cases == record.confirmed_cases == 3


def test_a_value_that_is_tried_inside_a_quantifier_is_read(judge):
    @stated
    def claim(x: Real):
        return Claim(holds=forall(REAL, lambda t: exp(t) > t))

    assert judge(claim, "default").parts[0].cases > 50


def test_sizes_grow_for_a_part_that_reads_only_them():
    @stated
    def claim(n: Count, x: Real):
        return Claim(holds={"of n": 2**n > n, "of x": x * x >= 0})

    assert attack(claim.goal, Effort(0, 40, each_part=20)).parts["of n"].cases >= 20


def test_most_cases_go_where_there_is_no_proof(judge):
    def cases(id, derive):
        @result(id, "A test")
        def claim(n: Count, x: Vector):
            return Claim(holds=(x[1] - x[n]) ** 2 >= 0)

        if derive:
            claim.derivation(lambda p: p.conclude())
        return judge(claim, "default").parts[0].cases

    assert 20 <= cases("test.proved", True) <= 50 < 100 <= cases("test.open", False)


def test_a_wide_enclosure_does_not_raise_the_ratio():
    @stated
    def claim(x: Real):
        blurred_zero = abs((exp(x) + 10**70) - 10**70 - exp(x))
        return Claim(holds=blurred_zero <= 1)

    trial = trials.Tester(claim.goal).judge({"x": 1})
    assert trial.outcome is trials.Outcome.CONSISTENT
    assert trial.ratio <= 0
