"""Equations of motion in symbols. docs/equations.md is the manual.

A Model becomes a Mechanism (`building`), whose equations follow from virtual power (`balance`, `lagrange`).
That is done in `series`; SymPy takes over in `translation`, for substitutions, closed forms and export.
"""
