"""Geometry outside the kernels, and the array types that the whole package shares.

- `vec3`: 3-tuples, for descriptions.
- `vectors`: arrays of vectors.
- `transforms`: rigid transforms as 4x4 arrays.
- `twists`: twists and wrenches, angular part first.
- `subspaces`: spans and orthogonal complements.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
ComplexArray = NDArray[np.complex128]  # points of a plane, as x + iy
Transform = NDArray[np.float64]  # (..., 4, 4), homogeneous, with its translation in m

Vec = tuple[float, float, float]
Mat = tuple[Vec, Vec, Vec]  # by rows
