"""The signals by which one tool starts or follows another without importing it."""

from __future__ import annotations

from PySide import QtCore


class ToolSignals(QtCore.QObject):
    """The package `commands` answers the requests."""

    # An object of a study, and None or what to call once its lost picks are made again.
    edit_requested = QtCore.Signal(object, object)
    set_up_requested = QtCore.Signal(object)  # a sweep, an optimisation or a synthesis
    experiment_requested = QtCore.Signal(object)  # one of those, to be run
    plot_requested = QtCore.Signal(list)  # channels of the result that is shown
    editing_started = QtCore.Signal()  # a task panel is about to open, and needs the parts as drawn
    editing_ended = QtCore.Signal()  # it has closed


signals = ToolSignals()
