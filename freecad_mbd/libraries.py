"""The libraries that a FreeCAD may lack, and what to say when it does."""

from __future__ import annotations

from importlib.util import find_spec

# By the name under which each is imported, that under which pip knows it.
PACKAGES = {
    "scipy": "scipy",
    "sympy": "sympy",
    "matplotlib": "matplotlib",
    "charset_normalizer": "charset-normalizer",
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "numba": "numba",
}
SLOW = 2.0  # s; from this long a run on, numba is worth a word
_NUMBA_GAIN = 50  # on the whole of a run; the kernels alone gain about twice as much


def is_installed(module: str) -> bool:
    return find_spec(module) is not None


def explain_missing(error: Exception) -> str | None:
    """A plain message, if it is one of these libraries that is missing."""
    name = error.name if isinstance(error, ModuleNotFoundError) else None
    package = PACKAGES.get((name or "").partition(".")[0])
    return (
        package and f"This needs the library {package}, which is missing. Install it: pip install {package}"
    )


def seconds_saved_by_numba(seconds: float) -> float:
    """Of a run that takes so long; 0 if numba is there, or the run is quick anyway."""
    return seconds * (1 - 1 / _NUMBA_GAIN) if seconds > SLOW and not is_installed("numba") else 0.0
