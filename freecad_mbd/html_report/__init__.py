"""A run and its working as one HTML file."""

from .design_details import Design
from .report_builder import report

__all__ = ["Design", "report"]
