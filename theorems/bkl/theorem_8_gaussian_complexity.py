"""Theorem 8: the Gaussian complexity of a ball does not decay like ln(2n)/√n."""

from theorems.kinds.atoms import Depth
from theorems.kinds.complexities import Inputs, ball, gaussian_complexity, mean_largest_square
from theorems.kinds.variation import InputLaw
from verify import Claim, Constant, Count, Positive, log, result, sqrt


@result(
    "bkl.theorem-8",
    "The Gaussian complexity of a ball is at most a universal multiple of ln(2n)/√n",
    reading="Assumption 3.1 needs a non-zero linear function on X, so X has a point other than 0.",
)
def printed_bound(C: Constant, n: Count, X: Inputs, nu: InputLaw, L: Depth, r: Positive) -> Claim:
    bound = C * r * log(2 * n) / sqrt(n) * mean_largest_square(nu, n) ** 2**-L
    return Claim(holds=gaussian_complexity(ball(X, L, r), nu, n) <= bound)
