"""The column that says how the last run went, with its surprises and their remedies."""

from __future__ import annotations

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...results.display_units import summary_in
from ...results.summary import Summary
from ..panels.job_panel import JobPanel
from ..panels.numba_offer import NumbaOffer
from ..services.recording import Recording
from ..services.user_units import display_units
from ..session.motion_session import MotionSession
from ..widgets.card import BAD, GOOD, PLAIN, WARNING, Card
from ..widgets.controls import Label, button, combo_box, container, fill_combo, scrolling, vbox
from .surprise_list import SurpriseList

translate = FreeCAD.Qt.translate

_MOST_PEAKS = 6
_ROUND_OFF = 1e-10  # of the greatest load, in N or N m


class Verdict(QtWidgets.QWidget):
    remedy_chosen = QtCore.Signal(object)  # a function that changes the study
    refused = QtCore.Signal(str)

    def __init__(self, session: MotionSession) -> None:
        super().__init__(objectName="verdict_column")
        self._session = session
        self.job = JobPanel(translate("Multibody", "Cancel Run"), translate("Multibody", "Cannot go on"))
        self.job.setObjectName("running")
        self._status, self._details = Label("status", bold=True), Label("details")
        self._subject, self._peaks = Label("subject"), Label("drive_peaks")
        self._refusal, self._staleness = Label("refusal"), Label("staleness")
        self.mend = QtWidgets.QPushButton(translate("Multibody", "Mend"), objectName="mend")
        self.repair = QtWidgets.QPushButton(translate("Multibody", "Apply Repairs"), objectName="repair")
        self.repair.setToolTip(
            translate("Multibody", "Stores these repairs in the study and runs it; the design is not changed")
        )
        title = translate("Multibody", "Find Joints")
        self._find = button("find_joints", title, lambda: FreeCADGui.runCommand("Multibody_FindJoints"))
        self._motion = combo_box("motion")
        self._motion.activated.connect(self._choose_motion)
        self._surprises = SurpriseList()
        self._surprises.chosen.connect(self.remedy_chosen)

        self._headline = Card(self._status, self.mend, self.repair, self._details, self._find, self._motion)
        self._headline.setObjectName("headline_card")
        self._refused, self._stale = Card(self._refusal, tone=BAD), Card(self._staleness, tone=WARNING)
        self._found = container(vbox(self._stale, self._headline, self._surprises, self._peaks))
        self._found.layout().setSpacing(3)
        self.column = vbox(self._refused, self.job, self._found, NumbaOffer(self.job))
        self.column.addStretch()
        self.column.addWidget(self._subject)
        self.column.setSpacing(3)
        container(vbox(scrolling(self.column)), self)

        self.job.changed.connect(self._show_progress)
        session.findings_changed.connect(self._show_findings)
        session.checked.connect(self._show_staleness)
        self._show_findings()

    def refuse(self, reason: str) -> None:
        """Say why nothing was done. The verdict stays."""
        self._refusal.show_text(reason)
        self._refused.setVisible(bool(reason))
        self.refused.emit(reason)

    def _show_progress(self) -> None:
        self.refuse("")
        self._found.setVisible(not self.job.is_running)

    def _show_findings(self) -> None:
        session = self._session
        findings, recording = session.findings, session.recording
        self.refuse("")
        self._surprises.reset()
        self._peaks.show_text("")
        if findings.status:
            tone = BAD if findings.has_failed else PLAIN
            self._say(tone, findings.status, findings.details)
        elif recording is not None:
            self._show_stored(recording)
        else:
            hint = translate("Multibody", "Press Run, or the green triangle to run and play.")
            self._say(PLAIN, translate("Multibody", "Not run yet"), hint)
        self.mend.setVisible(bool(findings.to_mend))
        self.repair.setVisible(bool(findings.repairs))
        titles = dict(enumerate(motion.title for motion in findings.motions))
        fill_combo(
            self._motion, titles, findings.motions.index(recording) if recording in findings.motions else 0
        )
        self._motion.setVisible(len(titles) > 1)
        self._show_staleness()

    def _show_stored(self, recording: Recording) -> None:
        result = recording.result
        end = f"{result.time[-1]:.6g}"
        if recording.model is not None:
            self._surprises.show_for(recording.study, recording.model, result)
        if not result.success:
            kept = translate("Multibody", "The motion up to {} s is stored, and can be played.").format(end)
            self._say(BAD, translate("Multibody", "The run failed"), f"{result.message}\n\n{kept}")
            return
        accuracy, is_static = result.known_accuracy(), result.analysis == "static"
        status = translate("Multibody", "Solved") if is_static else translate("Multibody", "Solved to {} s")
        doubts = " ".join(accuracy.doubts()) if accuracy else ""
        self._say(WARNING if doubts or not self._surprises.isHidden() else GOOD, status.format(end), doubts)
        summary = summary_in(display_units(), result.summary)
        efforts = {
            name: summary.of(drive["effort"]) for name, drive in summary.drives.items() if "effort" in drive
        }
        real = _beyond_round_off(result.summary)
        lines = [
            translate("Multibody", "{}: peak {:.4g} {}").format(
                name, effort.peak.value if name in real else 0, effort.unit
            )
            for name, effort in efforts.items()
        ]
        lines += [str(check) for check in result.motors.values() if check.will_do]
        self._peaks.show_text("\n".join(lines) if len(efforts) <= _MOST_PEAKS else "")

    def _say(self, tone: str, status: str, details: str) -> None:
        self._headline.set_tone(tone)
        self._status.setText(status)
        self._details.show_text(details)

    def _show_staleness(self) -> None:
        session, text = self._session, ""
        study, recording = session.study, session.recording
        if recording is not None and recording.is_from_other_solver and not session.findings.status:
            text = translate("Multibody", "Out of date: another version solved this. Run it again.")
        elif not session.is_current:
            text = translate("Multibody", "Out of date: the design or the study has changed. Run it again.")
        self._staleness.show_text(text)
        self._stale.setVisible(bool(text))
        self._surprises.setEnabled(not text)  # their remedies are for the model that was solved
        model = session.model
        self._find.setVisible(
            model is not None and not (model.joints or model.contacts or model.collisions or model.forces)
        )
        self._subject.setText("" if study is None else f"{study.Label} ({study.Document.Label})")

    def _choose_motion(self, index: int) -> None:
        self._session.choose(self._session.findings.motions[index])
        self._session.player.play()


def _beyond_round_off(summary: Summary) -> set[str]:
    """The drives that have any effort. One that holds a balanced joint has none."""
    found = [
        summary.of(name) for group in summary.groups() for own in group.values() for name in own.values()
    ]
    greatest = max((abs(each.peak.value) for each in found if each.unit in ("N", "N m")), default=0.0)
    return {
        name
        for name, drive in summary.drives.items()
        if "effort" in drive and not abs(summary.of(drive["effort"]).peak.value) < _ROUND_OFF * greatest
    }
