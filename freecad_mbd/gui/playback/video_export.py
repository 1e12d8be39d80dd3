"""Exporting a motion as it looks in the 3D view, a frame at a time so that the window stays alive."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import FreeCAD
import FreeCADGui

from ...errors import InputError
from ...render.video.encoding import write_video
from ...render.video.video_plan import Video
from ..services.background_jobs import Job, Progress

translate = FreeCAD.Qt.translate


class VideoExport(Job):
    interval = 1

    def __init__(self, view: FreeCADGui.View3DInventor, show: Callable[[float], None], video: Video) -> None:
        """`show` poses the parts at a time."""
        self._view, self._show, self._video, self._times = view, show, video, video.times
        self._folder = Path(tempfile.mkdtemp(prefix="freecad_mbd-"))
        self._pictures: list[Path] = []
        self._writing: Future[None] | None = None
        self._is_cancelled = False

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._writing is None:
            shutil.rmtree(self._folder, ignore_errors=True)

    def poll(self, progress: Progress) -> bool:
        if self._is_cancelled:
            raise InputError(translate("Multibody", "The export was cancelled."))
        try:
            if len(self._pictures) < len(self._times):
                self._capture()
                progress(len(self._pictures) / len(self._times), "")
            elif self._writing is None:
                self.interval = Job.interval
                threads = ThreadPoolExecutor(1)
                self._writing = threads.submit(self._encode)
                threads.shutdown(wait=False)
            elif self._writing.done():
                self._writing.result()
                return True
        except (OSError, RuntimeError) as error:  # the last is FreeCAD's, as for a closed view
            self.cancel()
            raise InputError(str(error)) from None
        return False

    def _capture(self) -> None:
        index = len(self._pictures)
        picture = self._folder / f"{index}.png"
        self._show(float(self._times[index]))
        self._view.saveImage(str(picture), *self._video.size, "Current")
        self._pictures.append(picture)

    def _encode(self) -> None:
        try:
            write_video(self._pictures, self._video.path, self._video.fps, lambda: self._is_cancelled)
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)
