"""The objects of the two papers, on floats and on exact numbers. See docs/ladders.md."""

from importlib import import_module
from typing import Any

from verify.ladders.atoms import Atom, AtomicMeasure
from verify.ladders.interpolation import (
    hat,
    interpolate,
    interpolate_on,
    interpolation_error,
    quadratic_interpolation_error,
    uniform_knots,
)
from verify.ladders.kernel import (
    Kernel,
    brownian_kernel,
    gram,
    pullback,
    pullback_norm_squared,
    quadratic_form,
    rkhs_inner,
    rkhs_norm_squared,
)
from verify.ladders.ladders import Expansion, Ladder, Level, Linear, Normalised, Scaled
from verify.ladders.linalg import Matrix, is_positive_semidefinite
from verify.ladders.points import (
    Function,
    Point,
    add,
    basis_vector,
    distance,
    dot,
    norm,
    scale,
    sphere_point,
    subtract,
)
from verify.ladders.polylines import Polyline
from verify.ladders.profiles import (
    PiecewiseLinear,
    PowerProfile,
    Profile,
    UnitProfile,
    inner,
    into_unit_ball,
    kernel_section,
    least_energy_interpolant,
    ramp,
    section_combination,
    tent,
)
from verify.ladders.trees import (
    Tree,
    labelled_trees,
    level_set,
    path_tree,
    prufer_tree,
    star_tree,
    tree_scan,
    unlabelled_trees,
)

# Frozen dataclasses of numbers, tuples and each other, which can be serialised field by field.
OBJECTS = (
    Atom,
    AtomicMeasure,
    Expansion,
    Ladder,
    Level,
    Linear,
    Normalised,
    PiecewiseLinear,
    Polyline,
    PowerProfile,
    Scaled,
    Tree,
    UnitProfile,
)

__all__ = [
    "OBJECTS",
    "Atom",
    "AtomicMeasure",
    "Expansion",
    "Function",
    "Kernel",
    "Ladder",
    "Level",
    "Linear",
    "Matrix",
    "Normalised",
    "PiecewiseLinear",
    "Point",
    "Polyline",
    "PowerProfile",
    "Profile",
    "Scaled",
    "Tree",
    "UnitProfile",
    "add",
    "basis_vector",
    "brownian_kernel",
    "distance",
    "dot",
    "gram",
    "hat",
    "inner",
    "interpolate",
    "interpolate_on",
    "interpolation_error",
    "into_unit_ball",
    "is_positive_semidefinite",
    "kernel_section",
    "labelled_trees",
    "least_energy_interpolant",
    "level_set",
    "norm",
    "path_tree",
    "prufer_tree",
    "pullback",
    "pullback_norm_squared",
    "quadratic_form",
    "quadratic_interpolation_error",
    "ramp",
    "rkhs_inner",
    "rkhs_norm_squared",
    "scale",
    "section_combination",
    "sphere_point",
    "star_tree",
    "subtract",
    "tent",
    "tree_scan",
    "uniform_knots",
    "unlabelled_trees",
]


def __getattr__(name: str) -> Any:
    if name not in ("BKLRegressor", "VBKLRegressor"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(import_module("verify.ladders.learn"), name)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{name} needs the `learn` extra: pip install 'bkl-verify[learn]' ({error})"
        ) from error
