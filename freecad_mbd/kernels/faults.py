"""Kernels cannot raise. One that fails leaves a code of codes.py in `fault`, and returns False."""

from .codes import OUT_OF_CAPACITY
from .workspace import Workspace


def fail(w: Workspace, fault: int) -> bool:
    """Record a fault and return False. A lack of capacity takes precedence, since the engine can mend it."""
    if w.fault != OUT_OF_CAPACITY:
        w.fault = fault
    return False
