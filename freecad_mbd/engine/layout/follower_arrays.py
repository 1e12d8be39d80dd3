"""The permanent higher pairs as the flat arrays of curve_parameters.py, and what goes wrong with them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import Any

from ...errors import InputError
from ...kernels import codes
from ...kernels.workspace import Workspace
from ...model.arc_length import Track, TrackPosition
from ...model.higher_pairs import Cam, HigherPair
from ...model.notices import Notice, WarningKind
from ...results.summary import Summary
from ...spatial.vec3 import ZERO, minus, norm
from ...units.formatting import format_quantity
from ..topology import Link, Topology
from .allocation import Fields
from .follower_guides import guide_freedom
from .span_arrays import add_span

# A step covers at most this fraction of a curve.
LONGEST_STRIDE = 0.1
MIN_EDGE = 1e-4  # as a fraction of the curve: a corner counts as this long, so that steps can pass it
RECENT = 1e-6  # as a fraction of the run: a follower that was lost earlier is not why the run has failed
# A cam pulls if its force is below zero by this fraction of its peak, and by this many N.
PULL_FRACTION, PULL_ROUND_OFF = 1e-6, 1e-12


def following_links(topology: Topology) -> list[tuple[Link, HigherPair]]:
    return [(link, link.element) for link in topology.links if isinstance(link.element, HigherPair)]


def _reaches(track: Track) -> list[float]:
    """From the start of each piece, the lengths back and on to the middles of the neighbouring edges."""
    numbers = range(len(track.pieces))
    runs = [list(run) for _, run in groupby(numbers, lambda number: track.pieces[number].edge)]
    ends = [(track.lengths[run[0]], track.lengths[run[-1] + 1]) for run in runs]
    halves = [max((end - start) / 2, MIN_EDGE * track.lengths[-1]) for start, end in ends]
    return [
        reach - track.lengths[number]
        for i, (run, (start, end)) in enumerate(zip(runs, ends, strict=True))
        for number in run
        for reach in (start - halves[i - 1], end + halves[(i + 1) % len(runs)])
    ]


def _add_track(f: Fields, position: TrackPosition) -> None:
    track, first = position.track, f["track_pieces"][-1]
    (number, u), (length, turning) = track.split(position.place), track.measures(position.place)
    for i, piece in enumerate(track.pieces):
        span = piece.span and piece.span._replace(origin=tuple(piece.span.origin + position.shift))
        f["track_piece_span"].append(add_span(f, span) if span else -1)
        f["piece_corner"] += minus(tuple((piece.start + position.shift).tolist()), f["middle"])
        f["piece_tangent"] += piece.tangent.tolist()
        f["piece_lengths"] += piece.lengths.tolist()
        f["piece_start"] += track.lengths[i] - length, track.turns[i] - turning
        f["piece_turn"].append(piece.kink if span else piece.turn)
    f["piece_reach"] += _reaches(track)
    real = track.lengths[-1] if track.is_closed else track.lengths[-2] - track.lengths[1]
    _end_track(f, first + number, u, track.is_closed, (track.lengths[-1], track.turns[-1]), real)


def _end_track(
    f: Fields, piece: int, u: float, is_closed: bool, lap: tuple[float, float], length: float
) -> None:
    f["track_pieces"].append(len(f["track_piece_span"]))
    f["track_piece"].append(piece)
    f["track_u"].append(float(u))
    f["track_is_closed"].append(int(is_closed))
    f["track_lap"] += lap
    f["track_stride"].append(LONGEST_STRIDE * length or 1.0)


def add_followers(f: defaultdict[str, Any], topology: Topology) -> None:
    """Add them to the fields of a structure that has its links."""
    pairs = following_links(topology)
    f["track_pieces"], f["motion_follower"] = [0], [-1] * len(f["motion_kind"])
    for index, (link, joint) in enumerate(pairs):
        if not joint.touches() and "gap" not in link.freedoms:
            raise InputError(
                f"Joint '{joint.name}': '{link.second}' is {format_quantity(norm(joint.gap), 'm')} from "
                "where it would touch the curve. Move it there."
            )
        motions = range(*f["link_motions"][link.index : link.index + 2])
        motion = next(m for m in motions if f["motion_kind"][m] in (codes.ALONG_CURVE, codes.SLIP))
        f["motion_follower"][motion] = index
        f["follower_motion"].append(motion)
        f["follower_link"].append(link.index)
        f["follower_tilts"].append(link.freedoms.get("tilt_x", 0))
        f["follower_guide"].append(guide_freedom(topology, link.second, joint.trace_point))
        f["follower_trace"] += minus(joint.trace_point, f["middle"]) if joint.trace_point else ZERO
        f["has_trace"].append(int(joint.trace_point is not None))
        for position in joint.closest_points.track_positions:
            _add_track(f, position)
        if not isinstance(joint, Cam):
            _end_track(f, 0, 0.0, True, (0.0, 0.0), 0.0)
    f |= {"follower_count": len(pairs), "lost_follower": -1}


def derailment(w: Workspace, topology: Topology, when: str) -> str | None:
    """The message if a follower could not be kept on its curve just now."""
    if w.lost_follower < 0 or w.time - w.lost_time > RECENT * w.end_time:
        return None
    link, joint = following_links(topology)[w.lost_follower]
    if w.lost_reason == codes.TILTED:
        return (
            f"The parts of joint '{joint.name}' leave their parallel planes {when}. Keep '{link.second}' "
            "in its plane with another joint, such as a planar one, or use a point_on_curve."
        )
    if w.lost_reason == codes.OFF_END:
        return (
            f"The contact of joint '{joint.name}' runs off the end of a curve {when}. "
            "Lengthen the curve or the follower's face, or shorten the travel."
        )
    return (
        f"The follower of joint '{joint.name}' does not fit its cam {when}: it meets a hollow that is "
        "tighter than itself, or lies flat on a flat. Make it smaller or rounder, or use a profile contact."
    )


def pulling_warnings(topology: Topology, summary: Callable[[], Summary]) -> list[str]:
    """Name each cam that holds its follower only by pulling it, also between the samples.

    The summary is asked for only if there is such a cam, since it may take as long as the run.
    """
    warnings: list[str] = []
    for _, joint in following_links(topology):
        if isinstance(joint, Cam) and (joint.radius or joint.curve2 or joint.curve.is_closed):
            normal = summary().statistics.get(f"{joint.name}.normal")
            if normal and normal.min < -PULL_FRACTION * abs(normal.peak.value) - PULL_ROUND_OFF:
                warnings.append(
                    Notice(
                        WarningKind.CAM_PULLS,
                        f"Joint '{joint.name}' pulls on its follower, with up to {-normal.min:.4g} N at "
                        f"{normal.min_time:.4g} s, so without a groove the follower would leave the cam.",
                        "Give it a stronger spring, or use a profile contact to see it jump.",
                    )
                )
    return warnings
