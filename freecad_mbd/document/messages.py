"""Helpers for error messages that name an object."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError


def described(value: object) -> str:
    """The quoted label of a document object, or the start of the repr of anything else."""
    return f"'{value.Label}'" if hasattr(value, "Label") else f"{value!r:.60}"


@contextmanager
def retitled(old: str, new: str) -> Iterator[None]:
    """An InputError that is raised within starts with `new` in place of a record's own title `old`."""
    try:
        yield
    except InputError as error:
        raise InputError(new + str(error).removeprefix(old)) from None
