import pytest

from freecad_mbd.document.session import import_freecad

App = import_freecad()


@pytest.fixture(autouse=True)
def freecad_left_as_found():
    """A recompute must not solve, which would move what a test has placed."""
    before = set(App.listDocuments())
    settings = App.ParamGet("User parameter:BaseApp/Preferences/Mod/Assembly")
    solving = settings.GetBool("SolveOnRecompute", True)
    settings.SetBool("SolveOnRecompute", False)
    yield
    settings.SetBool("SolveOnRecompute", solving)
    for name in set(App.listDocuments()) - before:
        App.closeDocument(name)


@pytest.fixture
def rig():
    from document.readers.rigs import Rig

    return Rig()
