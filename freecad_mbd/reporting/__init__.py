"""A run and its working as one HTML file."""

from .design import Design
from .writing import report

__all__ = ["Design", "report"]
