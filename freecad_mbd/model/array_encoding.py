"""Arrays in files: as text in the model file, and as bytes that compress well in an archive."""

from __future__ import annotations

import base64

import numpy as np

DOUBLE, SINGLE, WHOLE = "<f8", "<f4", "<i4"
_BITS = 15  # of a coarse number, besides its sign
_LEAST_EXPONENT = -100


def to_text(array: np.ndarray, number: str) -> str:
    """The base64 of its little-endian bytes, so nothing is rounded."""
    return base64.b64encode(array.astype(number).tobytes()).decode()


def from_text(text: str, number: str) -> np.ndarray:
    """A flat array. Raises ValueError or TypeError."""
    return np.frombuffer(base64.b64decode(text, validate=True), number)


def to_planes(array: np.ndarray) -> np.ndarray:
    """The first bytes of all numbers, then the second and so on, since those are alike."""
    columns = np.ascontiguousarray(array.T)
    return np.ascontiguousarray(np.moveaxis(columns[..., None].view(np.uint8), -1, 0))


def from_planes(planes: np.ndarray, number: str) -> np.ndarray:
    """Raises ValueError."""
    if planes.dtype != np.uint8 or planes.shape[:1] != (np.dtype(number).itemsize,):
        raise ValueError
    return np.ascontiguousarray(np.moveaxis(planes, 0, -1)).view(number)[..., 0].T


def to_counts(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column, along the last axis, in whole multiples of a power of two; and those powers.

    Counts run 0, -1, 1, -2 and so on, so that small numbers leave the high byte empty.
    """
    largest = abs(array).max(axis=tuple(range(array.ndim - 1)), initial=0.0)
    powers = np.maximum(np.frexp(largest)[1] - _BITS, _LEAST_EXPONENT).astype("<i2")
    counts = np.rint(np.ldexp(array, -powers)).clip(1 - 2**_BITS, 2**_BITS - 1).astype(np.int32)
    return ((counts << 1) ^ (counts >> 31)).astype("<u2"), powers


def from_counts(counts: np.ndarray, powers: np.ndarray) -> np.ndarray:
    signed = (counts >> 1).astype(np.int32) ^ -(counts & 1).astype(np.int32)
    return np.ldexp(signed.astype(SINGLE), powers)
