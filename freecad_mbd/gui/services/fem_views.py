"""Changes over between the design and an analysis of a part's loads, as the user shows or deletes that."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import FreeCAD
from PySide import QtCore

from ...document import fem_display
from .document_access import DocumentObserver, fit_view, views_of


class FemViews:
    def __init__(self) -> None:
        self._is_changing = False
        self._cameras: dict[str, str] = {}  # of the designs that are hidden, by document
        DocumentObserver(slotChangedObject=self._changed, slotDeletedObject=self._deleted).start()

    def show_analysis(self, analysis: FreeCAD.DocumentObject) -> None:
        name = analysis.Document.Name
        with self._changing():
            fem_display.show_alone(analysis)
        for view in views_of(name)[:1]:
            self._cameras.setdefault(name, view.getCamera())
            fit_view(view)

    def show_design(self, document: FreeCAD.Document | None) -> None:
        with self._changing():
            if document is not None and fem_display.show_design(document):
                self._put_camera_back(document)

    def _put_camera_back(self, document: FreeCAD.Document) -> None:
        camera = self._cameras.pop(document.Name, "")
        for view in views_of(document.Name)[:1]:
            view.setCamera(camera) if camera else fit_view(view)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._is_changing = True
        try:
            yield
        finally:
            self._is_changing = False

    def _changed(self, obj: FreeCAD.DocumentObject, name: str) -> None:
        if name != "Visibility" or self._is_changing or not fem_display.is_our_analysis(obj):
            return

        def follow(document: FreeCAD.Document, analysis: str = obj.Name) -> None:
            if (found := document.getObject(analysis)) is not None and fem_display.is_our_analysis(found):
                if found.Visibility:
                    self.show_analysis(found)
                elif fem_display.hidden_by(found):
                    self.show_design(document)

        if not obj.Document.Restoring:
            _later(obj.Document, follow)

    def _deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if fem_display.is_our_analysis(obj) and (names := fem_display.hidden_by(obj)):

            def show_again(document: FreeCAD.Document) -> None:
                fem_display.show_again(document, names)
                self._put_camera_back(document)

            _later(obj.Document, show_again)


def _later(document: FreeCAD.Document, action: Callable[[FreeCAD.Document], None]) -> None:
    """Once FreeCAD has finished its own change, if the document is still open."""
    name = document.Name

    def act() -> None:
        if (found := FreeCAD.listDocuments().get(name)) is not None:
            action(found)

    QtCore.QTimer.singleShot(0, act)


@cache
def fem_views() -> FemViews:
    return FemViews()
