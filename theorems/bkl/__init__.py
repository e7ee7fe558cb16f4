"""Brownian Kernel Ladders, by Mohammadigohari, Di Fatta, Nicosia and Pardalos."""

from verify import Paper

Paper(
    "bkl",
    "Brownian Kernel Ladders",
    "arXiv 2606.15812, with the abstract of version 1 (14 June 2026)",
    sha256="1d646e43d2ea07b2f52738e13bad2680beece051d9d987e7f68a7c2252d49cc2",
)
