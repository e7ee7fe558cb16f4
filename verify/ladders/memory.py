"""A cache for results that may be Balls, and so depend on the working precision."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from flint import ctx

T = TypeVar("T")

CAPACITY = 512


class Memory:
    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def recall(self, key: Hashable, compute: Callable[[], T]) -> T:
        key = (key, ctx.prec)
        result: T | None = self._results.get(key)
        if result is None:
            if len(self._results) >= CAPACITY:
                self._results.clear()
            result = self._results[key] = compute()
        return result

    def __reduce__(self) -> tuple[type[Memory], tuple[()]]:
        """A copy starts empty, so that its owner pickles whatever it has computed."""
        return Memory, ()
