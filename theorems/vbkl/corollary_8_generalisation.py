"""Corollary 8: the generalisation bound for the finite variation classes."""
