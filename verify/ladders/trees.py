"""Trees on the vertices 0..n-1: boundaries, total variation, level sets and the scan statistic."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product
from typing import Any

from verify import reals
from verify.ladders.scalars import has_float, store, vector, whole
from verify.reals import Number

MOST_LABELLED_VERTICES = 9
MOST_UNLABELLED_VERTICES = 14


@dataclass(frozen=True)
class Tree:
    """No edges make the tree with one vertex."""

    edges: tuple[tuple[int, int], ...]

    def __post_init__(self) -> None:
        edges = tuple(tuple(whole(v, "a vertex") for v in edge) for edge in self.edges)
        store(self, edges=edges)
        if any(len(edge) != 2 or max(edge) > len(edges) for edge in edges):
            raise ValueError(f"each edge must be a pair of vertices from 0 to {len(edges)}")
        if len(self.descent) != len(edges):
            raise ValueError("the edges do not form a tree: they leave a vertex unconnected")

    @property
    def size(self) -> int:
        return len(self.edges) + 1

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        lists: list[list[int]] = [[] for _ in range(self.size)]
        for i, j in self.edges:
            lists[i].append(j)
            lists[j].append(i)
        return tuple(map(tuple, lists))

    @cached_property
    def descent(self) -> tuple[tuple[int, int], ...]:
        """The edges as (parent, child), depth first from vertex 0."""
        order, seen, pending = [], {0}, [(0, 0)]
        while pending:
            order.append(pending.pop())
            vertex = order[-1][1]
            for child in self.neighbours[vertex]:
                if child not in seen:
                    seen.add(child)
                    pending.append((vertex, child))
        return tuple(order[1:])

    def boundary(self, vertices: Iterable[int]) -> int:
        """How many edges have exactly one end in the set."""
        inside = set(vertices)
        if not inside <= set(range(self.size)):
            raise ValueError(f"the vertices of this tree run from 0 to {self.size - 1}")
        return sum((i in inside) != (j in inside) for i, j in self.edges)

    def read(self, values: Iterable[Number]) -> tuple[Number, ...]:
        """One number for each vertex."""
        read = vector(values)
        if len(read) != self.size:
            raise ValueError(f"a tree with {self.size} vertices cannot take {len(read)} values")
        return read

    def total_variation(self, a: Sequence[Number]) -> Number:
        a = self.read(a)
        return reals.total(abs(a[i] - a[j]) for i, j in self.edges)

    def level_integral(self, a: Sequence[Number]) -> Number:
        """The integral over all real t of boundary(level_set(a, t))."""
        a = self.read(a)
        return reals.total((t - s) * self.boundary(level_set(a, s)) for s, t in pairwise(sorted(a)))

    def count_sets(self, boundary: int) -> int:
        """How many vertex sets have this boundary size."""
        boundary = whole(boundary, "the boundary size")
        return self.boundary_counts[boundary] if boundary < self.size else 0

    @cached_property
    def boundary_counts(self) -> tuple[int, ...]:
        """Entry k counts the vertex sets with boundary size k, by a recursion over subtrees."""
        from flint import fmpz_poly

        cut = fmpz_poly([0, 1])
        inside = [fmpz_poly([1])] * self.size
        outside = list(inside)
        for parent, child in reversed(self.descent):
            inside[parent] = inside[parent] * (inside[child] + cut * outside[child])
            outside[parent] = outside[parent] * (outside[child] + cut * inside[child])
        return tuple(map(int, (inside[0] + outside[0]).coeffs()))


def level_set(a: Sequence[Number], t: Number) -> frozenset[int]:
    """The indices where a > t."""
    return frozenset(i for i, value in enumerate(a) if value > t)


def path_tree(n: int) -> Tree:
    return Tree(tuple(pairwise(range(whole(n, "n", 1)))))


def star_tree(n: int) -> Tree:
    return Tree(tuple((0, leaf) for leaf in range(1, whole(n, "n", 1))))


def prufer_tree(code: Sequence[int]) -> Tree:
    """The tree on len(code) + 2 vertices with this Prüfer code."""
    n = len(code) + 2
    degrees = [1] * n
    for vertex in code:
        if whole(vertex, "a vertex") >= n:
            raise ValueError(f"a Prüfer code of length {n - 2} names vertices below {n}")
        degrees[vertex] += 1
    leaves = [vertex for vertex in range(n) if degrees[vertex] == 1]
    edges = []
    for vertex in code:
        edges.append((heapq.heappop(leaves), vertex))
        degrees[vertex] -= 1
        if degrees[vertex] == 1:
            heapq.heappush(leaves, vertex)
    return Tree((*edges, (leaves[0], leaves[1])))


def labelled_trees(n: int) -> Iterator[Tree]:
    """All n^(n-2) trees on n vertices."""
    if whole(n, "n", 1) > MOST_LABELLED_VERTICES:
        raise ValueError(f"labelled trees are listed up to {MOST_LABELLED_VERTICES} vertices")
    return iter([Tree(())]) if n == 1 else map(prufer_tree, product(range(n), repeat=n - 2))


def unlabelled_trees(n: int) -> list[Tree]:
    """One tree on n vertices from each isomorphism class."""
    if whole(n, "n", 1) > MOST_UNLABELLED_VERTICES:
        raise ValueError(f"unlabelled trees are listed up to {MOST_UNLABELLED_VERTICES} vertices")
    trees = [Tree(())]
    for leaf in range(1, n):
        grown = (Tree((*tree.edges, (vertex, leaf))) for tree in trees for vertex in range(leaf))
        trees = list({_shape(tree): tree for tree in grown}.values())
    return trees


def _shape(tree: Tree) -> str:
    def rooted(vertex: int, parent: int) -> str:
        children = (rooted(child, vertex) for child in tree.neighbours[vertex] if child != parent)
        return f"({''.join(sorted(children))})"

    return min(rooted(root, -1) for root in range(tree.size))


def tree_scan(edges: Any, weights: Any) -> Number:
    """The maximum over vertex sets B of w(B)^2 / max(boundary(B), 1), in O(n^2) steps."""
    import numpy as np

    tree = edges if isinstance(edges, Tree) else Tree(edges)
    weights = tree.read(weights)
    if not all(isinstance(weight, Fraction | float) for weight in weights):
        raise reals.Undecided("the tree scan needs rational or float weights")
    unit: Number = 1.0
    if has_float(weights):
        masses = np.array(weights, dtype=float)
    else:
        denominator = math.lcm(*(weight.denominator for weight in weights))
        integers = [int(weight * denominator) for weight in weights]
        fits = sum(map(abs, integers)) < 2**62
        masses = np.array(integers, dtype=np.int64 if fits else object)
        unit = Fraction(1, denominator)
    best = 0 * unit
    for signed in (masses, -masses):
        for boundary, mass in enumerate(_heaviest_sets(tree, signed).tolist()):
            best = max((mass * unit) ** 2 / max(boundary, 1), best)
    return best


def _heaviest_sets(tree: Tree, masses: Any) -> Any:
    """Entry k is the largest mass of a set with boundary size k."""
    import numpy as np

    # In a vertex's table, row 0 leaves it out of the set and row 1 puts it in.
    tables = {v: np.array([[0], [mass]], dtype=masses.dtype) for v, mass in enumerate(masses)}
    for parent, child in reversed(tree.descent):
        same = tables.pop(child)
        cut = same[::-1]
        branch = np.hstack([same[:, :1], np.maximum(same[:, 1:], cut[:, :-1]), cut[:, -1:]])
        tables[parent] = _max_plus(tables[parent], branch)
    return tables[0].max(axis=0)


def _max_plus(a: Any, b: Any) -> Any:
    """Row by row, entry k is the largest a[i] + b[k - i]."""
    import numpy as np

    short, long = (a, b) if a.shape[1] <= b.shape[1] else (b, a)
    result = np.hstack([short[:, :1] + long, short[:, 1:] + long[:, -1:]])
    for shift in range(1, short.shape[1]):
        window = result[:, shift : shift + long.shape[1]]
        np.maximum(window, short[:, shift : shift + 1] + long, out=window)
    return result
