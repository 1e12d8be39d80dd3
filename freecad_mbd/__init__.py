"""Multibody dynamics for FreeCAD assemblies."""
