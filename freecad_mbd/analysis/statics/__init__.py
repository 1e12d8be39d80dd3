"""Equilibrium and holding efforts, through time and without inertia."""
