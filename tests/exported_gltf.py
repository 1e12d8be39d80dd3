"""A reader and player of binary glTF, written from its specification."""

import json
import struct
from pathlib import Path

import numpy as np
from peers import ask_peer
from scipy.spatial.transform import Rotation, Slerp


def validator_findings(*paths):
    """Errors, warnings and hints alike."""
    return [
        found
        for own in ask_peer(Path(__file__).parent / "exchange" / "validate_gltf.js", paths)
        for found in own
    ]


class Glb:
    def __init__(self, path):
        data = Path(path).read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self._buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
        self._root, *self._nodes = self.json["nodes"]

    def rows(self, index):
        accessor = self.json["accessors"][index]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        start = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"]
        return (
            np.frombuffer(self._buffer, "<f4", accessor["count"] * width, start)
            .reshape(-1, width)
            .astype(float)
        )

    def node(self, name):
        return next(node for node in self._nodes if node["name"] == name)

    def track(self, name, path):
        (animation,) = self.json["animations"]
        target = {"node": self.json["nodes"].index(self.node(name)), "path": path}
        (sampler,) = [
            animation["samplers"][own["sampler"]] for own in animation["channels"] if own["target"] == target
        ]
        assert sampler["interpolation"] == "LINEAR"
        return self.rows(sampler["input"])[:, 0], self.rows(sampler["output"])

    def points(self, name, local, times):
        """Where a point of a node is in the scene."""
        keys, places = self.track(name, "translation")
        shifts = np.column_stack([np.interp(times, keys, column) for column in places.T])
        keys, turns = self.track(name, "rotation")
        turned = Slerp(keys, Rotation.from_quat(turns))(np.clip(times, keys[0], keys[-1])).apply(local)
        return Rotation.from_quat(self._root["rotation"]).apply(turned + shifts)

    def primitives(self, name):
        return self.json["meshes"][self.node(name)["mesh"]]["primitives"]

    def vertices(self, name):
        return np.vstack([self.rows(own["attributes"]["POSITION"]) for own in self.primitives(name)])

    def colours(self, name):
        materials = (self.json["materials"][own["material"]] for own in self.primitives(name))
        return [material["pbrMetallicRoughness"]["baseColorFactor"][:3] for material in materials]
