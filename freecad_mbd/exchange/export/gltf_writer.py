"""A run as binary glTF: a node for each body, with keys close enough for straight lines between them."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from ...errors import InputError
from ...model import Model
from ...model.parameters import GROUND
from ...results.pose_interpolation import Motion
from ...results.result import Result
from ...spatial import Array, Vec
from ...spatial.transforms import inverse, rotation_between, transform_points
from ...version import __version__
from .surfaces import Surface, normals_of

_ERROR = 5e-5  # of a point between two keys, as a share of the mechanism's size
SAMPLED_TURN = 0.5  # rad; a cubic then misses a circle by less than 0.0002 of its radius
_MOST_TURN = 1.0  # rad between keys; beyond pi a player would turn the wrong way
_MOST_HALVINGS, _MOST_KEYS = 12, 2_000_000  # of an interval; in a file
_FLOAT, _VERTEX_DATA = 5126, 34962


class _Binary:
    """The accessors of a file, and the buffer behind them."""

    def __init__(self) -> None:
        self.content = bytearray()
        self.accessors: list[dict[str, Any]] = []
        self.views: list[dict[str, int]] = []

    def add(self, rows: Array, **view: int) -> int:
        values = np.asarray(rows, "<f4").reshape(len(rows), -1)
        self.views.append({"buffer": 0, "byteOffset": len(self.content), "byteLength": values.nbytes, **view})
        self.content += values.tobytes()
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": _FLOAT,
                "count": len(values),
                "type": "SCALAR" if values.shape[1] == 1 else f"VEC{values.shape[1]}",
                "min": values.min(axis=0).tolist(),
                "max": values.max(axis=0).tolist(),
            }
        )
        return len(self.accessors) - 1


def glb_of(
    model: Model, result: Result, surfaces: dict[str, list[Surface]], report: Callable[[float], None]
) -> bytes:
    """Each body's node starts with the world's axes at its centre of mass, below a root that puts Y up."""
    binary, colours = _Binary(), dict[Vec, int]()
    corners = [surface.triangles.reshape(-1, 3) for own in surfaces.values() for surface in own]
    moving = [s.triangles.reshape(-1, 3) for body in model.bodies for s in surfaces[body.name]] or corners
    size = float(np.linalg.norm(np.ptp(np.vstack(moving), axis=0))) if moving else 1.0
    nodes: list[dict[str, Any]] = [{"name": model.name or "mechanism", "rotation": _upright(model.gravity)}]
    meshes, samplers, channels = (list[dict[str, Any]]() for _ in range(3))
    room = _MOST_KEYS
    for index, name in enumerate([GROUND, *(body.name for body in model.bodies)]):
        report(index / (len(model.bodies) + 1))
        if name == GROUND and not surfaces[name]:
            continue
        centre = np.array((0, 0, 0) if name == GROUND else model.body(name).com, float)
        nodes.append(node := dict[str, Any](name=name))
        if surfaces[name]:
            node["mesh"] = len(meshes)
            meshes.append(
                {"name": name, "primitives": [_primitive(binary, s, centre, colours) for s in surfaces[name]]}
            )
        if name != GROUND:
            reach = max(
                (np.linalg.norm(s.triangles - centre, axis=2).max() for s in surfaces[name]), default=size
            )
            times, centres, turns = _keys(model, result, name, reach, _ERROR * size, room)
            room, clock = room - len(times), binary.add(times)
            for path, values in (("translation", centres), ("rotation", turns)):
                node[path] = values[0].tolist()
                channels.append({"sampler": len(samplers), "target": {"node": len(nodes) - 1, "path": path}})
                samplers.append({"input": clock, "output": binary.add(values), "interpolation": "LINEAR"})
    nodes[0]["children"] = list(range(1, len(nodes)))
    document = {
        "asset": {"version": "2.0", "generator": f"freecad_mbd {__version__}"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": list(map(_material, colours)),
        "animations": [{"name": "run", "samplers": samplers, "channels": channels}],
        "accessors": binary.accessors,
        "bufferViews": binary.views,
        "buffers": [{"byteLength": len(binary.content)}],
    }
    text = json.dumps(
        {key: value for key, value in document.items() if value != []}, separators=(",", ":")
    ).encode()
    chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(binary.content))
    body = b"".join(struct.pack("<I4s", len(content), kind) + content for kind, content in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def greatest_turn(result: Result) -> float:
    """Of any body between two samples, rad. Beyond `SAMPLED_TURN` the poses between them are in doubt."""
    return max(float(_turns_in_steps(result, name).max(initial=0.0)) for name in result.bodies)


def _turns_in_steps(result: Result, name: str) -> Array:
    spin = np.nan_to_num(np.linalg.norm(result.motion(name).angular_velocity, axis=1), posinf=0.0)
    return np.maximum(spin[:-1], spin[1:]) * np.diff(result.time)


def _upright(gravity: Vec) -> list[float]:
    """The turn that takes to Y the axis that points most nearly against gravity, or else Z."""
    axis = int(np.argmax(np.abs(gravity))) if any(gravity) else 2
    up = np.eye(3)[axis] * (-1 if gravity[axis] > 0 else 1)
    return Rotation.from_matrix(rotation_between(up, np.eye(3)[1])).as_quat().tolist()


def _primitive(binary: _Binary, surface: Surface, centre: Array, colours: dict[Vec, int]) -> dict[str, Any]:
    arrays = {
        "POSITION": surface.triangles.reshape(-1, 3) - centre,
        "NORMAL": np.repeat(normals_of(surface.triangles), 3, axis=0),
    }
    return {
        "attributes": {name: binary.add(rows, target=_VERTEX_DATA) for name, rows in arrays.items()},
        "material": colours.setdefault(surface.colour, len(colours)),
    }


def _material(colour: Vec) -> dict[str, Any]:
    """glTF's colours are linear, and not sRGB."""
    linear = [c / 12.92 if c <= 0.04045 else min(1.0, ((c + 0.055) / 1.055) ** 2.4) for c in colour]
    finish = {"baseColorFactor": [*linear, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.6}
    return {"pbrMetallicRoughness": finish, "doubleSided": True}


def _keys(
    model: Model, result: Result, name: str, reach: float, error: float, room: int
) -> tuple[Array, Array, Array]:
    """The times, centres of mass and quaternions (x, y, z, w) of a body whose points lie within `reach`."""
    body, motion = model.body(name), Motion(result, name)

    def poses(times: Array) -> tuple[Array, Rotation]:
        moves = motion.at(times) @ inverse(body.closing_transform)
        return transform_points(moves, body.com), Rotation.from_matrix(moves[:, :3, :3])

    def require_room(count: float) -> None:
        if count > room:
            raise InputError(
                f"The run needs more than {_MOST_KEYS:,} keys, by '{name}'. Export a shorter one."
            )

    parts = np.maximum(1, np.ceil(_turns_in_steps(result, name) / _MOST_TURN))
    require_room(parts.sum())
    times = _stored(np.interp(np.arange(parts.sum() + 1), np.r_[0, np.cumsum(parts)], result.time))
    for _ in range(_MOST_HALVINGS):
        middles = (times[:-1] + times[1:]) / 2
        (centres, turns), (true_centres, true_turns) = poses(times), poses(middles)
        halfway = Rotation.from_rotvec((turns[1:] * turns[:-1].inv()).as_rotvec() / 2) * turns[:-1]
        shift = np.linalg.norm((centres[:-1] + centres[1:]) / 2 - true_centres, axis=1)
        is_off = shift + reach * (halfway * true_turns.inv()).magnitude() > error
        if not is_off.any():
            break
        times = _stored(np.r_[times, middles[is_off]])
        require_room(len(times))
    centres, turns = poses(times)
    quaternions = turns.as_quat()
    # Each is on the side of the one before, for players that blend them without looking.
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=1) < 0, -1.0, 1.0)
    return times, centres, quaternions * np.r_[1.0, np.cumprod(flips)][:, None]


def _stored(times: Array) -> Array:
    """In order, and distinct in the single precision of the file."""
    return np.unique(times.astype(np.float32)).astype(float)
