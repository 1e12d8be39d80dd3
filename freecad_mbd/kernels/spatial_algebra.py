"""Vectors, rotations and spatial vectors as tuples, and their places in flat arrays.

A twist is (angular velocity, velocity) and a wrench is (moment, force), both in world axes and about some
stated point, as in Featherstone's Rigid Body Dynamics Algorithms. A Rotation is a 3x3 matrix by rows; a
quaternion is (w, x, y, z).
"""

import math

from .array_types import Floats
from .float_limits import TINY_NORM

Vec = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
Six = tuple[float, float, float, float, float, float]
Rotation = tuple[float, float, float, float, float, float, float, float, float]

ZERO3: Vec = (0.0, 0.0, 0.0)
ZERO6: Six = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


def vec_at(array: Floats, index: int) -> Vec:
    i = 3 * index
    return array[i], array[i + 1], array[i + 2]


def set_vec(array: Floats, index: int, a: Vec) -> None:
    i = 3 * index
    array[i], array[i + 1], array[i + 2] = a


def six_at(array: Floats, index: int) -> Six:
    i = 6 * index
    return array[i], array[i + 1], array[i + 2], array[i + 3], array[i + 4], array[i + 5]


def set_six(array: Floats, index: int, a: Six) -> None:
    i = 6 * index
    array[i], array[i + 1], array[i + 2], array[i + 3], array[i + 4], array[i + 5] = a


def add_to_six(array: Floats, index: int, a: Six, factor: float) -> None:
    i = 6 * index
    array[i] += factor * a[0]
    array[i + 1] += factor * a[1]
    array[i + 2] += factor * a[2]
    array[i + 3] += factor * a[3]
    array[i + 4] += factor * a[4]
    array[i + 5] += factor * a[5]


def rotation_at(a: Floats, index: int) -> Rotation:
    i = 9 * index
    return a[i], a[i + 1], a[i + 2], a[i + 3], a[i + 4], a[i + 5], a[i + 6], a[i + 7], a[i + 8]


def set_rotation(a: Floats, index: int, R: Rotation) -> None:
    i = 9 * index
    a[i], a[i + 1], a[i + 2], a[i + 3], a[i + 4], a[i + 5], a[i + 6], a[i + 7], a[i + 8] = R


def fill(array: Floats, start: int, stop: int, value: float) -> None:
    for i in range(start, stop):
        array[i] = value


def copy(source: Floats, target: Floats, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


def one_if(condition: bool) -> float:
    return 1.0 if condition else 0.0


def axis_vector(i: int) -> Vec:
    return one_if(i == 0), one_if(i == 1), one_if(i == 2)


def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def subtract(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scaled(a: Vec, factor: float) -> Vec:
    return factor * a[0], factor * a[1], factor * a[2]


def add_scaled(a: Vec, b: Vec, factor: float) -> Vec:
    """a + factor b."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    # Products with names are not fused, so a x b is exactly -(b x a), as tests of geometry need.
    yz, zx, xy = a[1] * b[2], a[2] * b[0], a[0] * b[1]
    zy, xz, yx = a[2] * b[1], a[0] * b[2], a[1] * b[0]
    return yz - zy, zx - xz, xy - yx


def norm(a: Vec) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


def unit(a: Vec) -> Vec:
    """The direction of `a`; X if it has none."""
    size = norm(a)
    return scaled(a, 1.0 / size) if size > TINY_NORM else (1.0, 0.0, 0.0)


def across(a: Vec, axis: Vec) -> Vec:
    """The part of `a` at right angles to a unit axis."""
    return add_scaled(a, axis, -dot(a, axis))


def rotate(R: Rotation, a: Vec) -> Vec:
    x, y, z = a
    return R[0] * x + R[1] * y + R[2] * z, R[3] * x + R[4] * y + R[5] * z, R[6] * x + R[7] * y + R[8] * z


def transposed(R: Rotation) -> Rotation:
    return R[0], R[3], R[6], R[1], R[4], R[7], R[2], R[5], R[8]


def product(A: Rotation, B: Rotation) -> Rotation:
    a0, a1, a2, a3, a4, a5, a6, a7, a8 = A
    b0, b1, b2, b3, b4, b5, b6, b7, b8 = B
    return (
        a0 * b0 + a1 * b3 + a2 * b6, a0 * b1 + a1 * b4 + a2 * b7, a0 * b2 + a1 * b5 + a2 * b8,
        a3 * b0 + a4 * b3 + a5 * b6, a3 * b1 + a4 * b4 + a5 * b7, a3 * b2 + a4 * b5 + a5 * b8,
        a6 * b0 + a7 * b3 + a8 * b6, a6 * b1 + a7 * b4 + a8 * b7, a6 * b2 + a7 * b5 + a8 * b8,
    )  # fmt: skip


def rotation_of(quaternion: Quaternion) -> Rotation:
    w, x, y, z = quaternion
    X, Y, Z = x + x, y + y, z + z
    xy, xz, yz, less_xx = x * Y, x * Z, y * Z, 1.0 - x * X
    return (
        1.0 - y * Y - z * Z, xy - w * Z, xz + w * Y,
        xy + w * Z, less_xx - z * Z, yz - w * X,
        xz - w * Y, yz + w * X, less_xx - y * Y,
    )  # fmt: skip


def half_turn(angle: float) -> tuple[float, float]:
    """The cosine and the sine of half an angle, or the negatives of both, which give the same rotation."""
    return math.cos(0.5 * angle), math.sin(0.5 * angle)


def rotation_about(axis: Vec, angle: float) -> Rotation:
    """The right-handed rotation by an angle about a unit axis."""
    cosine, sine = half_turn(angle)
    return rotation_of((cosine, sine * axis[0], sine * axis[1], sine * axis[2]))


def rotated_inertia(R: Rotation, inertia: Rotation) -> Rotation:
    """R I R' for a symmetric I."""
    a, b, c, d, e, f, g, h, i = product(R, inertia)
    r0, r1, r2, r3, r4, r5, r6, r7, r8 = R
    xx, xy, xz = a * r0 + b * r1 + c * r2, a * r3 + b * r4 + c * r5, a * r6 + b * r7 + c * r8
    yy, yz, zz = d * r3 + e * r4 + f * r5, d * r6 + e * r7 + f * r8, g * r6 + h * r7 + i * r8
    return xx, xy, xz, xy, yy, yz, xz, yz, zz


def quaternion_of(R: Rotation) -> Quaternion:
    """One of the two quaternions of R, found from its largest component (Shepperd's method)."""
    trace = R[0] + R[4] + R[8]
    if trace > 0.0:
        w, x, y, z = 1.0 + trace, R[7] - R[5], R[2] - R[6], R[3] - R[1]
    elif R[0] >= R[4] and R[0] >= R[8]:
        w, x, y, z = R[7] - R[5], 1.0 + 2.0 * R[0] - trace, R[1] + R[3], R[2] + R[6]
    elif R[4] >= R[8]:
        w, x, y, z = R[2] - R[6], R[1] + R[3], 1.0 + 2.0 * R[4] - trace, R[5] + R[7]
    else:
        w, x, y, z = R[3] - R[1], R[2] + R[6], R[5] + R[7], 1.0 + 2.0 * R[8] - trace
    size = math.sqrt(w * w + x * x + y * y + z * z)
    return w / size, x / size, y / size, z / size


def join(a: Vec, b: Vec) -> Six:
    return a[0], a[1], a[2], b[0], b[1], b[2]


def angular(a: Six) -> Vec:
    return a[0], a[1], a[2]


def linear(a: Six) -> Vec:
    return a[3], a[4], a[5]


def scaled6(a: Six, f: float) -> Six:
    return f * a[0], f * a[1], f * a[2], f * a[3], f * a[4], f * a[5]


def add_scaled6(a: Six, b: Six, f: float) -> Six:
    return (
        a[0] + f * b[0], a[1] + f * b[1], a[2] + f * b[2], a[3] + f * b[3], a[4] + f * b[4], a[5] + f * b[5]
    )  # fmt: skip


def dot6(a: Six, b: Six) -> float:
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4] + a[5] * b[5])


def largest6(a: Six) -> float:
    return max(abs(a[0]), abs(a[1]), abs(a[2]), abs(a[3]), abs(a[4]), abs(a[5]))


def twist_at(V_P: Six, p_PQ: Vec) -> Six:
    """Shift a twist from the point P to Q: v_Q = v_P + w x p_PQ."""
    a, b, c, u, v, w = V_P
    x, y, z = p_PQ
    return a, b, c, u + b * z - c * y, v + c * x - a * z, w + a * y - b * x


def wrench_from(F_Q: Six, p_PQ: Vec) -> Six:
    """Shift a wrench from the point Q to P: m_P = m_Q + p_PQ x f."""
    a, b, c, u, v, w = F_Q
    x, y, z = p_PQ
    return a + y * w - z * v, b + z * u - x * w, c + x * v - y * u, u, v, w


def twist_rate(carrier: Six, twist: Six) -> Six:
    """The spatial cross product carrier x twist: the rate of a twist that is fixed in a moving frame."""
    a, b, c, u, v, w = carrier
    x, y, z, X, Y, Z = twist
    return (
        b * z - c * y, c * x - a * z, a * y - b * x,
        b * Z - c * Y + v * z - w * y, c * X - a * Z + w * x - u * z, a * Y - b * X + u * y - v * x,
    )  # fmt: skip


def symmetric_times(M: Floats, index: int, twist: Six) -> Six:
    """The symmetric 6x6 matrix at `index` times a twist. As a sum of rows, it suits vector instructions."""
    i = 36 * index
    a, b, c, d, e, f = twist
    return (
        a * M[i] + b * M[i + 6] + c * M[i + 12] + d * M[i + 18] + e * M[i + 24] + f * M[i + 30],
        a * M[i + 1] + b * M[i + 7] + c * M[i + 13] + d * M[i + 19] + e * M[i + 25] + f * M[i + 31],
        a * M[i + 2] + b * M[i + 8] + c * M[i + 14] + d * M[i + 20] + e * M[i + 26] + f * M[i + 32],
        a * M[i + 3] + b * M[i + 9] + c * M[i + 15] + d * M[i + 21] + e * M[i + 27] + f * M[i + 33],
        a * M[i + 4] + b * M[i + 10] + c * M[i + 16] + d * M[i + 22] + e * M[i + 28] + f * M[i + 34],
        a * M[i + 5] + b * M[i + 11] + c * M[i + 17] + d * M[i + 23] + e * M[i + 29] + f * M[i + 35],
    )


def matrix_times(matrices: Floats, index: int, a: Six) -> Six:
    """The 6x6 matrix at `index`, stored by rows, times `a`."""
    row = 6 * index
    return (
        dot6(six_at(matrices, row), a),
        dot6(six_at(matrices, row + 1), a),
        dot6(six_at(matrices, row + 2), a),
        dot6(six_at(matrices, row + 3), a),
        dot6(six_at(matrices, row + 4), a),
        dot6(six_at(matrices, row + 5), a),
    )
