"""Variation Brownian Kernel Ladders, by Mohammadigohari."""

from verify import Paper

Paper(
    "vbkl",
    "Variation Brownian Kernel Ladders",
    "arXiv 2608.13882, version unknown",
    sha256="de706e317d1ca4b58606067e21976f2050baecd8f81d1f6e46cea8149a6037fd",
)
