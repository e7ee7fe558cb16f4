"""The objects of the two papers, on floats and on exact numbers. See docs/ladders.md."""

from importlib import import_module
from typing import Any

from verify.ladders.approximation import (
    TwoStage,
    empirical_measure,
    expected_sampling_error,
    mean_square,
    sample_atoms,
)
from verify.ladders.architecture import Architecture, parameter_count, random_architecture
from verify.ladders.atoms import Atom, AtomicMeasure
from verify.ladders.bounds import (
    Bounds,
    bkl_complexity_bounds,
    path_complexity,
    variation_complexity_bounds,
)
from verify.ladders.canonical import (
    CanonicalLadder,
    dirac_ladder,
    first_moment,
    level_norms,
    mixture,
    move_to_sphere,
    rational_canonical_ladder,
)
from verify.ladders.complexities import (
    all_directions_chaos,
    all_directions_rademacher,
    gaussian_complexity,
    quadratic_chaos,
    rademacher_complexity,
    union_rademacher_complexity,
)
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
from verify.ladders.losses import absolute_loss, epsilon_insensitive_loss, huber_loss, squared_loss
from verify.ladders.lower_bounds import bin_atom, bin_atom_for, indicator_atom, indicator_atom_for
from verify.ladders.montecarlo import (
    Estimate,
    Noise,
    estimate_complexity,
    estimate_union_complexity,
)
from verify.ladders.patterns import (
    Degrees,
    architecture_traces,
    output_polynomial,
    polynomial_degrees,
    traces_lower_bound,
)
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
from verify.ladders.traces import (
    Family,
    count_halfspace_traces,
    expected_threshold_chaos,
    halfspace_traces,
    shatters,
    sign_vectors,
    threshold_chaos,
    threshold_traces,
    vc_dimension,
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
from verify.ladders.witnesses import (
    holder_exponent,
    holder_extremal,
    holder_quotient,
    separating_scale,
    separation_witness,
    tiny,
)

# Frozen dataclasses of numbers, tuples and each other, which can be serialised field by field.
OBJECTS = (
    Architecture,
    Atom,
    AtomicMeasure,
    CanonicalLadder,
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
    TwoStage,
    UnitProfile,
)

__all__ = [
    "OBJECTS",
    "Architecture",
    "Atom",
    "AtomicMeasure",
    "Bounds",
    "CanonicalLadder",
    "Degrees",
    "Estimate",
    "Expansion",
    "Family",
    "Function",
    "Kernel",
    "Ladder",
    "Level",
    "Linear",
    "Matrix",
    "Noise",
    "Normalised",
    "PiecewiseLinear",
    "Point",
    "Polyline",
    "PowerProfile",
    "Profile",
    "Scaled",
    "Tree",
    "TwoStage",
    "UnitProfile",
    "absolute_loss",
    "add",
    "all_directions_chaos",
    "all_directions_rademacher",
    "architecture_traces",
    "basis_vector",
    "bin_atom",
    "bin_atom_for",
    "bkl_complexity_bounds",
    "brownian_kernel",
    "count_halfspace_traces",
    "dirac_ladder",
    "distance",
    "dot",
    "empirical_measure",
    "epsilon_insensitive_loss",
    "estimate_complexity",
    "estimate_union_complexity",
    "expected_sampling_error",
    "expected_threshold_chaos",
    "first_moment",
    "gaussian_complexity",
    "gram",
    "halfspace_traces",
    "hat",
    "holder_exponent",
    "holder_extremal",
    "holder_quotient",
    "huber_loss",
    "indicator_atom",
    "indicator_atom_for",
    "inner",
    "interpolate",
    "interpolate_on",
    "interpolation_error",
    "into_unit_ball",
    "is_positive_semidefinite",
    "kernel_section",
    "labelled_trees",
    "least_energy_interpolant",
    "level_norms",
    "level_set",
    "mean_square",
    "mixture",
    "move_to_sphere",
    "norm",
    "output_polynomial",
    "parameter_count",
    "path_complexity",
    "path_tree",
    "polynomial_degrees",
    "prufer_tree",
    "pullback",
    "pullback_norm_squared",
    "quadratic_chaos",
    "quadratic_form",
    "quadratic_interpolation_error",
    "rademacher_complexity",
    "ramp",
    "random_architecture",
    "rational_canonical_ladder",
    "rkhs_inner",
    "rkhs_norm_squared",
    "sample_atoms",
    "scale",
    "section_combination",
    "separating_scale",
    "separation_witness",
    "shatters",
    "sign_vectors",
    "sphere_point",
    "squared_loss",
    "star_tree",
    "subtract",
    "tent",
    "threshold_chaos",
    "threshold_traces",
    "tiny",
    "traces_lower_bound",
    "tree_scan",
    "uniform_knots",
    "union_rademacher_complexity",
    "unlabelled_trees",
    "variation_complexity_bounds",
    "vc_dimension",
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
