"""The values in URDF's elements, with errors that say where they stand."""

from __future__ import annotations

import re

import numpy as np

from ...errors import InputError
from ...spatial import Transform
from ...spatial.transforms import displacement
from ..xml_tree import Node

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_UNBOUNDED = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
LARGEST = 1e9  # in SI; a limit beyond it is none
XACRO = "Expand it first, as with: xacro robot.urdf.xacro > robot.urdf"


class Tag:
    """An element of the link, joint or material that `owner` names."""

    def __init__(self, node: Node, owner: str = "") -> None:
        self.node, self.owner = node, owner

    def error(self, message: str) -> InputError:
        place = f"<{self.node.tag}>{f' of {self.owner}' if self.owner else ''}"
        return InputError(f"line {self.node.line}, {place}: {message}")

    def children(self, name: str) -> list[Tag]:
        return [Tag(node, self.owner) for node in self.node if node.tag == name]  # type: ignore[arg-type]

    def child(self, name: str) -> Tag | None:
        """The first, as in ROS: published robots repeat some."""
        return next(iter(self.children(name)), None)

    def required(self, name: str) -> Tag:
        if (found := self.child(name)) is None:
            raise self.error(f"it has no <{name}>. Add one.")
        return found

    def text(self, key: str) -> str:
        if not (value := self.node.get(key, "").strip()):
            raise self.error(f'it has no {key}. Add {key}="...".')
        return value

    def numbers(self, key: str, count: int, default: tuple[float, ...] | None = None) -> tuple[float, ...]:
        if default is not None and not self.node.get(key, "").strip():
            return default
        text = self.text(key)
        words = text.split(maxsplit=count)
        if "${" in text or "$(" in text:
            raise self.error(f'{key}="{text:.60}" is a formula of xacro. {XACRO}')
        if len(words) != count or not all(_NUMBER.fullmatch(w) or _UNBOUNDED.fullmatch(w) for w in words):
            wanted = "a number" if count == 1 else f"{count} numbers with spaces between them"
            raise self.error(f'{key}="{text:.60}" must be {wanted}. Write decimal points, and no units.')
        values = tuple(map(float, words))
        if self.node.tag != "limit" and max(map(abs, values)) > LARGEST:
            raise self.error(f'{key}="{text:.60}" is beyond {LARGEST:g}. Give it in m, kg and rad.')
        return values

    def number(self, key: str, default: float | None = None) -> float:
        return self.numbers(key, 1, None if default is None else (default,))[0]

    def size(self, key: str, default: float | None = None) -> float:
        if (value := self.number(key, default)) < 0:
            raise self.error(f"{key} is {value:g}. Give a number that is not negative.")
        return value

    def origin(self) -> Transform:
        """Roll, pitch and yaw turn about the fixed x, y and z, in that order."""
        if (origin := self.child("origin")) is None:
            return np.eye(4)
        roll, pitch, yaw = map(displacement, np.diag(origin.numbers("rpy", 3, (0.0,) * 3)))
        frame = yaw @ pitch @ roll
        frame[:3, 3] = origin.numbers("xyz", 3, (0.0,) * 3)
        return frame
