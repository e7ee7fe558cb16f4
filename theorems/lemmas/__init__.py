"""Supporting results that neither paper prints. The kernel derives each one."""
