"""The saved checks of the solids."""

from __future__ import annotations

from ...model.parameters import Record

RECORDS: dict[str, type[Record]] = {}
