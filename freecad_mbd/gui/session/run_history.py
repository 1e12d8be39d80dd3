"""A study's earlier runs, which the plot compares. They are kept whichever tab is in front."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD
import numpy as np

if TYPE_CHECKING:
    from ...results.result import Result

translate = FreeCAD.Qt.translate

_MOST_EARLIER = 5


class RunHistory:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.earlier: dict[str, Result] = {}  # by title
        self._latest: Result | None = None
        self._count = 0

    def add(self, result: Result) -> None:
        """The run that it replaces becomes an earlier one, unless they are alike."""
        replaced, self._latest = self._latest, result
        if replaced is not None and not np.array_equal(replaced.table, result.table, equal_nan=True):
            self._count += 1
            self.earlier[translate("Multibody", "run {}").format(self._count)] = replaced
            self.earlier = dict(list(self.earlier.items())[-_MOST_EARLIER:])
