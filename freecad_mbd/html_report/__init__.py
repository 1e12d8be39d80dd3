"""The report: a model, its run, its diagrams and its equations, as one HTML file."""

from .design_details import Design
from .report_builder import report

__all__ = ["Design", "report"]
