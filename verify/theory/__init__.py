"""Sets, sums, integrals and suprema: the notions that every paper uses, and their basic facts."""
