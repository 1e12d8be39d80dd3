"""Exporting a motion as it looks in the 3D view, a frame at a time so that the window stays alive."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import FreeCAD
from PySide import QtCore

from ...errors import InputError
from .encoding import write_gif, write_mp4

translate = FreeCAD.Qt.translate

_FORMATS = {".gif": (write_gif, 720), ".mp4": (write_mp4, 1920)}  # with the most pixels of the longer side


class Filming(QtCore.QObject):
    advanced = QtCore.Signal(int)  # per cent
    ended = QtCore.Signal(str)  # what to tell the user

    def __init__(self, view: Any, show: Callable[[int], None], frames: Sequence[int], path: str) -> None:
        super().__init__()
        self._view, self._show, self._frames, self._path = view, show, frames, path
        self._write, longest = _FORMATS[Path(path).suffix.lower()]
        size = view.getSize()
        self._size = [max(2, 2 * round(side * min(1, longest / max(size)) / 2)) for side in size]
        self._folder = Path(tempfile.mkdtemp(prefix="freecad_mbd-"))
        self._pictures: list[Path] = []
        self._writing: Future[None] | None = None
        self._timer = QtCore.QTimer(interval=1)
        self._timer.timeout.connect(self._step)
        self._timer.start()

    def stop(self) -> None:
        """Give up. A file that is already being written is finished."""
        self._timer.stop()
        if self._writing is None:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _step(self) -> None:
        try:
            if self._writing is not None:
                if self._writing.done():
                    self._writing.result()
                    self._end(translate("Multibody", "Exported to {}").format(self._path))
            elif len(self._pictures) < len(self._frames):
                self._take()
            else:
                self._timer.setInterval(50)
                threads = ThreadPoolExecutor(1)
                self._writing = threads.submit(self._encode)
                threads.shutdown(wait=False)
        except (InputError, OSError, RuntimeError) as error:  # the last is FreeCAD's, as for a closed view
            self._end(str(error))

    def _take(self) -> None:
        index = len(self._pictures)
        picture = self._folder / f"{index}.png"
        if index and self._frames[index] == self._frames[index - 1]:
            shutil.copyfile(self._pictures[-1], picture)
        else:
            self._show(self._frames[index])
            self._view.saveImage(str(picture), *self._size, "Current")
        self._pictures.append(picture)
        self.advanced.emit(100 * index // len(self._frames))

    def _encode(self) -> None:
        try:
            self._write(self._pictures, self._path)
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _end(self, message: str) -> None:
        self.stop()
        self.ended.emit(message)
