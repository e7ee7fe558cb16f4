"""Terms evaluated on real objects, and the certificates that record a failure."""
