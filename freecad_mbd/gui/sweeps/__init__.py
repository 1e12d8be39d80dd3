"""Sweeps and optimisation."""
