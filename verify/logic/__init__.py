"""Terms, and the kernel that derives theorems about them."""
