"""Elementary motions. A joint is a chain of them, and that is all the engine knows of its type."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from ..spatial import Vec
from ..spatial.vec3 import ZERO, X, Y, Z, normals

if TYPE_CHECKING:
    from .arc_length import TrackPosition


class Motion(NamedTuple):
    """One step of the chain from a joint's first body to its second, given in the pose at time zero.

    Each motion carries those that follow it. A turn or slide moves by `ratio` times the joint's
    freedom of that name, so two motions with one name are geared together. A ball turns freely
    about its `axes`, which it carries along; its freedoms have rates but no coordinates.

    With `track_positions` the axis and the point hold at time zero only. With one, a slide follows that
    curve. With two, a slide and the turn after it are the slip and the roll of two curves that touch.
    """

    kind: Literal["turn", "slide", "ball"]
    freedom: str
    axes: tuple[Vec, ...]
    point: Vec = ZERO
    ratio: float = 1.0
    track_positions: tuple[TrackPosition, ...] = ()
    is_coupled: bool = False  # a turn that only comes with a slide, whose freedom stays a length


def turn(freedom: str, axis: Vec, point: Vec, ratio: float = 1.0) -> Motion:
    """A right-handed rotation about the axis through a point."""
    return Motion("turn", freedom, (axis,), point, ratio)


def slide(freedom: str, axis: Vec, ratio: float = 1.0) -> Motion:
    """A translation along an axis."""
    return Motion("slide", freedom, (axis,), ZERO, ratio)


def ball(point: Vec, freedom: str = "ball") -> Motion:
    """Any rotation about a point."""
    return Motion("ball", freedom, (X, Y, Z), point)


def swing(point: Vec, towards: Vec) -> Motion:
    """A ball that points a link in any direction without spinning it."""
    return Motion("ball", "swing", normals(towards), point)


def slides_across(normal: Vec) -> tuple[Motion, Motion]:
    """The two translations in a plane."""
    x, y = normals(normal)
    return slide("x", x), slide("y", y)


def slides_in_space() -> tuple[Motion, Motion, Motion]:
    return slide("x", X), slide("y", Y), slide("z", Z)


def tilts(axis: Vec, point: Vec) -> tuple[Motion, Motion]:
    """The two rotations at right angles to an axis."""
    x, y = normals(axis)
    return turn("tilt_x", x, point), turn("tilt_y", y, point)
