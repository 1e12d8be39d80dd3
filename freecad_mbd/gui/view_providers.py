"""How a study's objects appear in the tree. Documents name this module and its class: never move them."""

from __future__ import annotations

import zipfile
from contextlib import suppress

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ..document import object_tree
from ..document.object_tree import is_document
from ..document.objects import links, proxy
from ..document.objects.catalogue import children
from ..document.parts import top_level
from ..document.study.study_objects import assembly_of, studies
from ..errors import InputError
from . import icon_file
from .services.appearance import icon_of
from .services.document_access import fit_view, views_of

translate = FreeCAD.Qt.translate

_DECIDE_THE_ICON = ("UseDrive", "UseFriction", "UseLimits", "InitialVelocity", "Support", "Suppressed")


class ViewProvider:
    """For every kind of object. The package `markers` draws them, since some builds lack a working pivy."""

    def attach(self, view: FreeCADGui.ViewProviderDocumentObject) -> None:
        self.obj = view.Object

    def getIcon(self) -> str:
        obj = getattr(self, "obj", None)
        return icon_file("Multibody_Orphan" if links.all_lost_labels(obj) else icon_of(obj))

    def updateData(self, obj: FreeCAD.DocumentObject, name: str) -> None:
        is_link = hasattr(obj, name) and obj.getTypeIdOfProperty(name) in (links.LINK, links.LINK_LIST)
        if obj.ViewObject is not None and (is_link or name in (*_DECIDE_THE_ICON, links.NOTES)):
            obj.ViewObject.signalChangeIcon()

    def isShow(self) -> bool:
        """The tree greys out what is not shown."""
        obj = getattr(self, "obj", None)
        return getattr(obj, "Visibility", True) and not getattr(obj, "Suppressed", False)

    def doubleClicked(self, view: FreeCADGui.ViewProviderDocumentObject) -> bool:
        # Not at once: FreeCAD wraps a double click in an undo step of its own.
        QtCore.QTimer.singleShot(0, lambda: _edit(view.Object))
        return True

    def setupContextMenu(self, view: FreeCADGui.ViewProviderDocumentObject, menu: QtWidgets.QMenu) -> bool:
        from .commands.tree_actions import add_tree_actions

        menu.addAction(translate("Multibody", "Edit"), lambda: self.doubleClicked(view))
        add_tree_actions(menu, view.Object)
        return True

    def dumps(self) -> None:
        return None

    def loads(self, state: None) -> None:
        return None


def _edit(obj: FreeCAD.DocumentObject) -> None:
    from .commands.editing_commands import Edit

    if (command := Edit(obj)).IsActive():
        FreeCADGui.activateWorkbench("MultibodyWorkbench")
        command.Activated()


def adopt(document: FreeCAD.Document) -> None:
    """Give view providers to the objects that lack them, without marking the document as modified."""
    view = FreeCADGui.getDocument(document.Name)
    was_modified = view.Modified
    found = studies(document)
    is_new_here = any(not isinstance(study.ViewObject.Proxy, ViewProvider) for study in found)
    proxy.restore(document)
    if is_new_here and _was_saved_headless(document):
        _show_design(found)
        for window in views_of(document.Name):
            fit_view(window)
    if view.Modified and not was_modified:
        view.Modified = False


def _was_saved_headless(document: FreeCAD.Document) -> bool:
    try:
        with zipfile.ZipFile(document.FileName) as archive:
            return "GuiDocument.xml" not in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def _show_design(found: list[FreeCAD.DocumentObject]) -> None:
    """FreeCAD opens such a file with everything hidden."""
    for study in found:
        for obj in (study, *children(study)):
            obj.ViewObject.Visibility = True
        with suppress(InputError):
            assembly = assembly_of(study.Document, None, study)
            _show(top_level(assembly) if is_document(assembly) else [assembly])


def _show(objects: list[FreeCAD.DocumentObject]) -> None:
    """The finished shapes, and not the steps that made them."""
    for obj in object_tree.final_features(objects):
        obj.ViewObject.Visibility = True
        if tip := object_tree.own_property(obj, "Tip"):
            tip.ViewObject.Visibility = True
        elif object_tree.is_container(obj):
            _show(object_tree.children_of(obj))


def _attach(obj: FreeCAD.DocumentObject) -> None:
    view = obj.ViewObject
    if not isinstance(view.Proxy, ViewProvider):
        provider = ViewProvider()
        provider.attach(view)  # FreeCAD calls this only for an object's first provider
        view.Proxy = provider
        view.signalChangeIcon()


proxy.set_view_hook(_attach)
