"""The saved choices for showing the working."""

from __future__ import annotations

from ...model.parameters import Record

RECORDS: dict[str, type[Record]] = {}
