"""A run and its working as one HTML file."""

from .writing import Design, report

__all__ = ["Design", "report"]
