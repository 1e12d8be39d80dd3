"""The hot loops. One source runs compiled by numba, or interpreted on Python lists.

Kernels take a Workspace `w` of flat arrays and use only numbers, tuples and `math`: no `len`,
slices, negative indices or allocation. docs/theory.md gives the equations.
"""
