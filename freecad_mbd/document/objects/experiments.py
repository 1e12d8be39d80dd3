"""The saved sweeps and optimisations."""

from __future__ import annotations

from ...model.parameters import Record

RECORDS: dict[str, type[Record]] = {}
