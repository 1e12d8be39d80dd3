import pytest

from freecad_mbd.document.session import import_freecad

App = import_freecad()


@pytest.fixture(autouse=True)
def close_documents():
    before = set(App.listDocuments())
    yield
    for name in set(App.listDocuments()) - before:
        App.closeDocument(name)


@pytest.fixture
def reopen(tmp_path):
    """Save a document, close it, and open it again."""

    def reopened(document):
        path = str(tmp_path / f"{document.Name}.FCStd")
        document.saveAs(path)
        App.closeDocument(document.Name)
        return App.openDocument(path)

    return reopened
