"""Looking for counterexamples."""
