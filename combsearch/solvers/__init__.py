"""The fast solvers."""
