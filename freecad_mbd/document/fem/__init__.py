"""A part's loads at an instant of a run, as an analysis of FreeCAD's FEM workbench."""

from .analysis_builder import fem_analysis

__all__ = ["fem_analysis"]
