"""Atoms (a direction, then profiles of energy at most 1) and finite signed measures on them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from verify import reals
from verify.ladders.points import Point, dot
from verify.ladders.profiles import Profile
from verify.ladders.scalars import at_most_one, require_same_length, store, vector
from verify.reals import Number


def project(points: Any, direction: Point) -> Any:
    """The float dot product of each row of an (n, d) array with a direction."""
    import numpy as np

    rows = np.asarray(points, dtype=float)
    if rows.ndim != 2:
        raise ValueError(f"expected an (n, d) array of points, not shape {rows.shape}")
    shared = min(rows.shape[1], len(direction))
    return rows[:, :shared] @ np.array(direction[:shared], dtype=float)


@dataclass(frozen=True)
class Atom:
    """x -> g_last(... g_0(direction . x)), an element of the dictionary U_depth."""

    direction: tuple[Number, ...]
    profiles: tuple[Profile, ...] = ()

    def __post_init__(self) -> None:
        store(self, direction=vector(self.direction), profiles=tuple(self.profiles))
        if not at_most_one(dot(self.direction, self.direction)):
            raise ValueError("an atom's direction must have length at most 1")
        for index, profile in enumerate(self.profiles):
            if not isinstance(profile, Profile):
                raise ValueError(f"profile {index} is a {type(profile).__name__}, not a profile")
            if not at_most_one(profile.energy):
                raise ValueError(f"profile {index} has energy {profile.energy}, which exceeds 1")

    @property
    def depth(self) -> int:
        return 1 + len(self.profiles)

    @property
    def support(self) -> Atom:
        """The atom one level lower."""
        if not self.profiles:
            raise ValueError("a linear atom has no support below it")
        return Atom(self.direction, self.profiles[:-1])

    def then(self, profile: Profile) -> Atom:
        """The atom one level higher."""
        return Atom(self.direction, (*self.profiles, profile))

    def __call__(self, x: Point) -> Number:
        value = dot(self.direction, x)
        for profile in self.profiles:
            value = profile(value)
        return value

    def evaluate(self, points: Any) -> Any:
        """Float values on the rows of an (n, d) array."""
        values = project(points, self.direction)
        for profile in self.profiles:
            values = profile.evaluate(values)
        return values


@dataclass(frozen=True)
class AtomicMeasure:
    """A finite signed measure on atoms of one depth, and the function that it represents."""

    weights: tuple[Number, ...]
    atoms: tuple[Atom, ...]

    def __post_init__(self) -> None:
        store(self, weights=vector(self.weights), atoms=tuple(self.atoms))
        require_same_length(weights=self.weights, atoms=self.atoms)
        if not all(isinstance(atom, Atom) for atom in self.atoms):
            raise ValueError("an atomic measure is carried by Atom objects")
        if len({atom.depth for atom in self.atoms}) > 1:
            raise ValueError("the atoms of a measure must all have one depth")

    @property
    def depth(self) -> int:
        if not self.atoms:
            raise ValueError("a measure without atoms has no particular depth")
        return self.atoms[0].depth

    @cached_property
    def total_variation(self) -> Number:
        """The mass of |mu|. Weights on a repeated atom are added first, so they may cancel."""
        masses: dict[Atom, Number] = {}
        for weight, atom in zip(self.weights, self.atoms, strict=True):
            masses[atom] = masses.get(atom, 0) + weight
        return reals.total(map(abs, masses.values()))

    def __call__(self, x: Point) -> Number:
        return dot(self.weights, [atom(x) for atom in self.atoms])

    def evaluate(self, points: Any) -> Any:
        """Float values on the rows of an (n, d) array."""
        terms = zip(self.weights, self.atoms, strict=True)
        return sum((float(w) * atom.evaluate(points) for w, atom in terms), project(points, ()))

    def __mul__(self, factor: Number) -> AtomicMeasure:
        return AtomicMeasure(tuple(factor * weight for weight in self.weights), self.atoms)

    __rmul__ = __mul__

    def __add__(self, other: AtomicMeasure) -> AtomicMeasure:
        return AtomicMeasure(self.weights + other.weights, self.atoms + other.atoms)
