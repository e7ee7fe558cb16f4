"""Typed claims about numbers: reading them, and proving or refuting them."""

from verify.claims.reading import goal_of

__all__ = ["goal_of"]
