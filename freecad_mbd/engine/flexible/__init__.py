"""Flexible bodies: dividing a model for them, and how a run with them starts."""
