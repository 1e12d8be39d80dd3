"""The kernels that the tests run on, which tests touch FreeCAD, and their order."""

import re
from functools import cache
from pathlib import Path

import gui  # noqa: F401  (before FreeCAD 26.3 puts a folder of that name ahead of ours on the path)
import pytest

from freecad_mbd.kernels.compilation import backends
from freecad_mbd.kernels.compilation.builds import FULL
from freecad_mbd.kernels.compilation.compiler import waiting_for_kernels

TESTS = Path(__file__).parent
IMPORT = re.compile(r"^\s*(?:from|import) ([\w.]+)(?: import (\w+(?:, \w+)*))?", re.MULTILINE)
TEST = re.compile(r"^ *def (test\w*)", re.MULTILINE)
# The ways to FreeCAD: its modules, the packages that may import them, its programs and its files.
FREECAD = re.compile(
    r"(from|import) FreeCAD|freecad_mbd(\.| import .*\b)(document|examples|gui)\b"
    r'|(?i:"freecad(cmd)?"|\.FCStd)'
)


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """From a cold cache too, tests run on the full build, which the first to need it waits for."""
    with waiting_for_kernels(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(backends, "build_for", lambda w: FULL)
        yield


@cache
def helpers_of(file):
    """The files of the tests that a file imports, and the conftest.py of its folders."""
    found = [folder / "conftest.py" for folder in file.parents if TESTS in folder.parents]
    for module, names in IMPORT.findall(file.read_text("utf-8")):
        for name in (module, *(f"{module}.{name}" for name in names.split(", "))):
            found += [folder / f"{name.replace('.', '/')}.py" for folder in (TESTS, file.parent)]
    return [helper for helper in found if helper.is_file()]


@cache
def tests_that_touch_freecad(file):
    """Their names. All do if a helper does, or anything in the file outside its tests."""
    files = [file]
    for user in files:
        files += [helper for helper in dict.fromkeys(helpers_of(user)) if helper not in files]
    blocks = [(TEST.findall(block), block) for block in file.read_text("utf-8").split("\n\n\n")]
    shared = [block for names, block in blocks if not names] + [each.read_text("utf-8") for each in files[1:]]
    all_do = any(map(FREECAD.search, shared))
    return {name for names, block in blocks if all_do or FREECAD.search(block) for name in names}


def pytest_itemcollected(item):
    if item.originalname in tests_that_touch_freecad(item.path):
        item.add_marker(pytest.mark.freecad)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start each half of the tests with runs in the GUI, so that neither of two processes ends on one."""
    long = [item for item in items if item.originalname == "test_in_the_gui"]
    rest = [item for item in items if item.originalname != "test_in_the_gui"]
    items[:] = [*long[::2], *rest[: len(rest) // 2], *long[1::2], *rest[len(rest) // 2 :]]
