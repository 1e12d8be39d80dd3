import pytest

from freecad_mbd.kernels.compilation import backends
from freecad_mbd.kernels.compilation.builds import FULL
from freecad_mbd.kernels.compilation.compiler import waiting_for_kernels


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """From a cold cache too, tests run on the full build, which the first to need it waits for."""
    with waiting_for_kernels(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(backends, "build_for", lambda w: FULL)
        yield


def pytest_collection_modifyitems(items):
    """Start each half of the tests with runs in the GUI, so that neither of two processes ends on one."""
    long = [item for item in items if item.originalname == "test_in_the_gui"]
    rest = [item for item in items if item.originalname != "test_in_the_gui"]
    items[:] = [*long[::2], *rest[: len(rest) // 2], *long[1::2], *rest[len(rest) // 2 :]]
