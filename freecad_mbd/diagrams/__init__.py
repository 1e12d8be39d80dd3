"""Planarity, interactions, roadmaps and free bodies. docs/diagrams.md is the manual."""

from .counting import interactions
from .cutting import free_body
from .planar import planarity
from .route import roadmap

__all__ = ["free_body", "interactions", "planarity", "roadmap"]
