"""The empirical claims of the VBKL paper, checked by experiment. See docs/experiments.md."""
