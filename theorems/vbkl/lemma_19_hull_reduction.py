"""Lemma 19: the variation hull has R times the Rademacher complexity of its dictionary."""
