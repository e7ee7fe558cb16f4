"""Logic with three values: True, False, and None when the evidence fits both.

`Undecided` is raised when there is no evidence.
"""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from verify import reals
from verify.numeric import piecewise
from verify.numeric.values import Interval, Listing
from verify.reals import Undecided

Truth: TypeAlias = bool | None


def negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def every(holds: Callable[[Any], Truth], items: Iterable[Any]) -> Truth:
    """Conjunction from left to right. A False wins over an earlier lack of evidence."""
    result: Truth = True
    missing: Undecided | None = None
    for item in items:
        try:
            value = holds(item)
        except Undecided as reason:
            missing = reason
            continue
        except reals.Undefined:
            if result is None or missing:  # an unsettled guard may have excluded this
                raise Undecided("a guard is not settled") from None
            raise
        if value is None:
            result = None
        elif not value:
            return False
    if missing:
        raise missing
    return result


def _sweep(holds: Callable[[Any], Truth], interval: Interval) -> Iterator[Callable[[], Truth]]:
    for start, _, inside in piecewise.pieces(holds, interval.low, interval.high):
        yield from (lambda start=start: holds(start), lambda inside=inside: inside)
    if interval.high is not None and interval.high >= interval.low:
        yield lambda: holds(interval.high)


def for_all(holds: Callable[[Any], Truth], over: Listing) -> Truth:
    if over.interval and over.interval.low is not None:
        with contextlib.suppress(Undecided):
            return every(operator.call, _sweep(holds, over.interval))
    if over.complete:
        return every(holds, over.members)
    evidence = False
    for x in over.members:
        with contextlib.suppress(Undecided):
            if holds(x) is False:
                return False
            evidence = True
    if not evidence:
        raise Undecided("nothing to try in an infinite set")
    return None
