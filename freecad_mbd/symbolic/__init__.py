"""Equations of motion in symbols.

`mechanism_builder` turns a Model into a Mechanism, whose equations follow from the principle of virtual power
(`virtual_power`, `lagrange`). That algebra is done on Poisson series (`poisson_series`), which need no
trigonometric simplification. SymPy takes over in `to_sympy`, for substitutions, closed forms and export.
"""
