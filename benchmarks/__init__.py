"""Benchmark problems with reference solutions, and the scripts that time them."""
