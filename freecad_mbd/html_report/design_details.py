"""What a document has for a report beyond its model."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..files import PathLike
from ..spatial import Array


@dataclass(frozen=True)
class Design:
    origin: str = ""  # such as the file's name and the study's
    description: str = ""
    meshes: Mapping[str, Array] = field(default_factory=dict)  # triangles of bodies and ground, as drawn
    choices: Mapping[str, Any] = field(default_factory=dict)  # keywords of `equations`

    def save(self, path: PathLike) -> None:
        """Hand it to the solver's process. The file is never kept, so it has no version."""
        header = json.dumps([self.origin, self.description, list(self.meshes), self.choices])
        np.savez(path, *self.meshes.values(), header=np.array(header))

    @classmethod
    def load(cls, path: PathLike) -> Design:
        with np.load(path) as arrays:
            origin, description, names, choices = json.loads(str(arrays["header"]))
            meshes = {name: arrays[f"arr_{index}"] for index, name in enumerate(names)}
        return cls(origin, description, meshes, choices)
