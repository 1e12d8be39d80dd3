"""Poses and velocities of the bodies, with the loops closed."""
