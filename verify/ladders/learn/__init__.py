"""The papers' models as scikit-learn estimators. See docs/estimators.md."""

from verify.ladders.learn.estimators import BKLRegressor, VBKLRegressor
from verify.ladders.learn.functions import Superposition

__all__ = ["BKLRegressor", "Superposition", "VBKLRegressor"]
