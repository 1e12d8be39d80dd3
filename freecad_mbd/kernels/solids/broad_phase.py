"""Cheap bounds on the gaps of pairs of solids, and on how fast those can close."""

import math

from ..array_types import Floats
from ..block_algebra import (
    absolute_row,
    add_scaled_row,
    as_row,
    as_six,
    combination,
    row_at,
    scaled_row,
    set_row,
)
from ..spatial_algebra import (
    Rotation,
    Vec,
    add_scaled6,
    angular,
    axis_vector,
    copy,
    dot,
    join,
    linear,
    norm,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from .solid_poses import (
    Pose,
    carried,
    carried_back,
    relative_pose,
    solid_twist_at,
    solids_of,
    unrotate,
    world_pose,
)

MOST_BOX_TESTS = 400  # for one pair's clearance
TERRITORY = 0.15  # in a solid's radii: how far it may go before its neighbours are listed again

Box = tuple[Vec, Vec]  # its centre and half lengths


def magnitudes(R: Rotation) -> Rotation:
    return abs(R[0]), abs(R[1]), abs(R[2]), abs(R[3]), abs(R[4]), abs(R[5]), abs(R[6]), abs(R[7]), abs(R[8])


def gap_along_axes(offset: Vec, extent: Vec) -> float:
    x, y, z = abs(offset[0]) - extent[0], abs(offset[1]) - extent[1], abs(offset[2]) - extent[2]
    return max(x, y, z)


def set_frames(w: Workspace, X: Pose) -> None:
    """Prepare `gap_in_frames` for boxes of two frames. X takes the first to the other.

    A row holds a vector along the other's axes, and then along the first's.
    """
    R, p = X
    for i in range(3):
        own_row = as_row(join((R[i], R[3 + i], R[6 + i]), axis_vector(i)))
        other_row = as_row(join(axis_vector(i), (R[3 * i], R[3 * i + 1], R[3 * i + 2])))
        set_row(w.search_frames, i, own_row)
        set_row(w.search_frames, 3 + i, scaled_row(other_row, -1.0))
        set_row(w.search_frames, 6 + i, absolute_row(own_row))
        set_row(w.search_frames, 9 + i, absolute_row(other_row))
    set_row(w.search_frames, 12, as_row(join(p, unrotate(R, p))))


def gap_in_frames(w: Workspace, box: Box, other: Box) -> float:
    """No more than the distance of two boxes."""
    offset = add_scaled_row(
        row_at(w.search_frames, 12), combination(w.search_frames, 0, join(box[0], other[0])), 1.0
    )
    extent = combination(w.search_frames, 1, join(box[1], other[1]))
    a, b, c, d, e, f = as_six(add_scaled_row(absolute_row(offset), extent, -1.0))
    return max(max(a, b), max(c, d), max(e, f))


def box_at(w: Workspace, box: int) -> Box:
    return vec_at(w.box_centre, box), vec_at(w.box_half, box)


def box_size(w: Workspace, box: int) -> float:
    return w.box_half[3 * box] + w.box_half[3 * box + 1] + w.box_half[3 * box + 2]


def push_children(w: Workspace, top: int, box: int, other: int) -> int:
    """Stack the two pairs that come of opening the larger box, of which one at least is no leaf."""
    child, other_child = w.box_child[box], w.box_child[other]
    if child >= 0 and (other_child < 0 or box_size(w, box) > box_size(w, other)):
        w.box_stack[top], w.box_stack[top + 1] = child, other
        w.box_stack[top + 2], w.box_stack[top + 3] = child + 1, other
    else:
        w.box_stack[top], w.box_stack[top + 1] = box, other_child
        w.box_stack[top + 2], w.box_stack[top + 3] = box, other_child + 1
    return top + 4


def centre_of(w: Workspace, solid: int) -> Vec:
    return carried(world_pose(w, solid), vec_at(w.shape_centre, w.solid_shape[solid]))


def radius_of(w: Workspace, solid: int) -> float:
    return w.shape_radius[w.solid_shape[solid]]


def sphere_gap(w: Workspace, first: int, second: int) -> float:
    return (
        norm(subtract(centre_of(w, first), centre_of(w, second))) - radius_of(w, first) - radius_of(w, second)
    )


def is_ball(w: Workspace, solid: int) -> bool:
    return w.shape_ball_face[w.solid_shape[solid]] >= 0


def distance_to_box(w: Workspace, box: int, point: Vec) -> float:
    (x, y, z), (a, b, c) = subtract(point, vec_at(w.box_centre, box)), vec_at(w.box_half, box)
    x, y, z = max(abs(x) - a, 0.0), max(abs(y) - b, 0.0), max(abs(z) - c, 0.0)
    return math.sqrt(x * x + y * y + z * z)


def link_neighbours(w: Workspace) -> None:
    """Give each solid a territory round its swept sphere, and chain the pairs whose territories meet."""
    count, spheres, last = w.solid_count, w.solid_territory, 0
    copy(w.solid_sphere, spheres, 4 * count)
    for solid in range(count):
        spheres[4 * solid + 3] *= 1.0 + TERRITORY
    for first in range(count):
        i = 4 * first
        x, y, z, radius = spheres[i], spheres[i + 1], spheres[i + 2], spheres[i + 3]
        for second in range(first + 1, count):
            j = 4 * second
            a, b, c, reach = spheres[j] - x, spheres[j + 1] - y, spheres[j + 2] - z, spheres[j + 3] + radius
            if a * a + b * b + c * c <= reach * reach:
                w.solid_pair_next[last] = first * count + second
                last = first * count + second
    w.solid_pair_next[last], w.has_neighbours = -1, 1


def sphere_at(spheres: Floats, solid: int) -> tuple[Vec, float]:
    i = 4 * solid
    return (spheres[i], spheres[i + 1], spheres[i + 2]), spheres[i + 3]


def sweep_spheres(w: Workspace, step: float, margin: float) -> None:
    """Find a sphere round all that each solid sweeps in a step, which takes in half of a margin.

    All pairs are looked at only once one of those leaves its territory (Verlet's lists).
    """
    stays = w.has_neighbours != 0
    for solid in range(w.solid_count):
        centre, radius = centre_of(w, solid), radius_of(w, solid)
        twist, i = solid_twist_at(w, solid, centre), 4 * solid
        turning = w.ball_margin if is_ball(w, solid) else step * radius * norm(angular(twist))
        radius += step * norm(linear(twist)) + turning + 0.5 * margin
        w.solid_sphere[i], w.solid_sphere[i + 1], w.solid_sphere[i + 2] = centre
        w.solid_sphere[i + 3] = radius
        home, room = sphere_at(w.solid_territory, solid)
        stays = stays and norm(subtract(centre, home)) + radius <= room
    if not stays and w.solid_count > 0:
        link_neighbours(w)


def reaches_box(w: Workspace, solid: int, other: int) -> bool:
    """Whether a solid's swept sphere meets the box of another, which may be a wall or a floor."""
    centre, radius = sphere_at(w.solid_sphere, solid)
    reach = radius + w.solid_sphere[4 * other + 3] - radius_of(w, other)
    root = w.shape_faces_root[w.solid_shape[other]]
    return distance_to_box(w, root, carried_back(world_pose(w, other), centre)) <= reach


def next_near_pair(w: Workspace, pair: int) -> int:
    """The next pair that collides and whose swept spheres meet, or -1. The first is the next after 0."""
    pair = w.solid_pair_next[pair] if w.solid_count > 0 else -1
    while pair >= 0:
        first, second = solids_of(w, pair)
        (one, radius), (other, other_radius) = (
            sphere_at(w.solid_sphere, first),
            sphere_at(w.solid_sphere, second),
        )
        offset, reach = subtract(one, other), radius + other_radius
        if dot(offset, offset) <= reach * reach and w.solid_pair_law[pair] >= 0:
            smaller, larger = (first, second) if radius < other_radius else (second, first)
            if is_ball(w, larger) or reaches_box(w, smaller, larger):
                break
        pair = w.solid_pair_next[pair]
    return pair


def pair_clearance(w: Workspace, pair: int, enough: float) -> float:
    """No more than the distance of a pair's surfaces, and never negative. Boxes further apart than `enough`
    are not opened."""
    first, second = solids_of(w, pair)
    apart = sphere_gap(w, first, second)
    if apart >= enough:
        return max(apart, 0.0)
    set_frames(w, relative_pose(w, first, second))
    least, top, tests = math.inf, 2, 0
    w.box_stack[0] = w.shape_faces_root[w.solid_shape[first]]
    w.box_stack[1] = w.shape_faces_root[w.solid_shape[second]]
    while top > 0 and least > 0.0:
        top, tests = top - 2, tests + 1
        box, other = w.box_stack[top], w.box_stack[top + 1]
        gap = gap_in_frames(w, box_at(w, box), box_at(w, other))
        if (
            gap >= min(enough, least)
            or tests > MOST_BOX_TESTS
            or max(w.box_child[box], w.box_child[other]) < 0
        ):
            least = min(least, gap)
        else:
            top = push_children(w, top, box, other)
    return max(least, apart, 0.0)


def pair_speed(w: Workspace, pair: int) -> float:
    """No point of the smaller solid moves faster, as the larger sees it."""
    first, second = solids_of(w, pair)
    smaller = first if radius_of(w, first) < radius_of(w, second) else second
    centre = centre_of(w, smaller)
    twist = add_scaled6(solid_twist_at(w, first, centre), solid_twist_at(w, second, centre), -1.0)
    return norm(linear(twist)) + norm(angular(twist)) * radius_of(w, smaller)
