"""Finite elements for flexible bodies: from a volume mesh and its seats to a Reduction.

The method is in docs/theory/flexible-bodies.md.
"""
