"""The hot loops. One source runs compiled by numba, or interpreted on Python lists.

Kernels take a Workspace `w` of flat arrays and use only numbers, tuples and `math`: no `len`, slices,
negative indices or allocation. The annotations are the compiled types. workspace/ defines the notation, and
docs/theory/ gives the equations. Each package uses only those before it:

| Package | What it finds |
|---|---|
| kinematics | Poses and twists, with the loops closed |
| dynamics | Inertias, applied forces, accelerations and reactions |
| collision | Contact points, from poses and twists alone |
| solids | The same for solids, and whether they cross |
| contact | The forces at given points, stops and joints' friction; it knows no shapes |
| manifolds | Which points of rims and outlines to use, where that depends on their forces |
| nonsmooth | The equations of motion in fixed modes, and the transitions between modes |
| output | A row of results |
| integrators | One step, its error, and the first event in it |
| sampling | Samples and statistics of the accepted steps |

block_algebra.py has operations on rows of six, which compile to vector instructions.
time_loop.py runs the steps, periods.py takes short ones for inputs from outside, static_loads.py serves
statics, and dispatch.py is the one entry.
"""
