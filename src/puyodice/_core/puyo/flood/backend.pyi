"""The tables are for Cython alone."""
