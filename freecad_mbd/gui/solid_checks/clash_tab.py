"""The Clashes tab: its settings, what it finds, and the motion with the clashes marked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document.clashes import clashes, stored_clashes
from ...document.clashes.clash_report import Clash, ClashReport, Clearance
from ...document.objects.clash_settings import ClashCheck, PartPair
from ...errors import InputError
from ..services import macro_recording
from ..services.document_access import undo_step
from ..services.user_units import display_units, in_user_units
from ..session.motion_session import MotionSession
from ..widgets.controls import Label, bold_font, button, container, hbox, vbox
from ..widgets.item_views import add_row, row_data, tree_list
from .solid_check_tab import SolidCheckTab

translate = FreeCAD.Qt.translate

_MOST_ROWS = 500


class ClashTab(SolidCheckTab):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(session, translate("Multibody", "Check"))
        self._check = ClashCheck()
        with suppress(InputError):  # a part has gone, and the next check replaces the settings
            self._check = stored_clashes.saved_settings(self.study)

        unit, self._factor = display_units().of("m")
        self.tolerance = QtWidgets.QDoubleSpinBox(objectName="tolerance", suffix=f" {unit}")
        self.tolerance.setDecimals(next(n for n in range(9) if 0.1**n < 1.001e-6 * self._factor))
        self.tolerance.setSpecialValueText(translate("Multibody", "Automatic"))
        self.tolerance.setSingleStep(1e-5 * self._factor)
        self.tolerance.setValue((self._check.tolerance or 0.0) * self._factor)
        self.tolerance.setToolTip(translate("Multibody", "Sets the depth below which an overlap may pass"))
        self.pairs = QtWidgets.QListWidget(objectName="pairs")
        self.pairs.setMaximumHeight(5 * self.pairs.fontMetrics().lineSpacing())
        self.remove = button("remove", translate("Multibody", "Remove"), self._remove)
        tip = translate("Multibody", "Finds the least distance of the two selected parts")
        clearance = button(
            "clearance", translate("Multibody", "Clearance"), lambda: self._add("clearance"), tip
        )
        tip = translate("Multibody", "Lets the two selected parts overlap, or one part overlap any")
        ignore = button("ignore", translate("Multibody", "Ignore"), lambda: self._add("ignore"), tip)
        self.settings.add(translate("Multibody", "Tolerance"), self.tolerance)
        self.settings.add(
            Label("hint", translate("Multibody", "Select two parts to measure or ignore them."))
        )
        self.settings.add(hbox(clearance, ignore, self.remove))
        self.settings.add(self.pairs)
        self._list_pairs()

        headings = [
            translate("Multibody", "Parts"),
            translate("Multibody", "Time, s"),
            translate("Multibody", "Size"),
        ]
        self.found = tree_list("found", headings)
        self.found.itemClicked.connect(self._jump)
        self.found.currentItemChanged.connect(self._jump)
        self.warnings = Label("warnings")
        tip = translate("Multibody", "Has the two parts of this clash touch by their solids from now on")
        self.to_contact = button(
            "to_contact", translate("Multibody", "Make Contact"), self._make_contact, tip
        )
        self._clashing: list[tuple[str, ...]] = []  # the parts of each row of the first group
        self.to_contact.hide()
        self.column.addWidget(self.warnings)
        self.column.addStretch()
        self.lay_out(self.column, container(vbox(self.found, self.to_contact)))
        self._report = stored_clashes.saved_report(self.study, self.recording.result)
        if self._report:
            self.job.say(self._list(self._report))

    def show_or_check(self) -> None:
        if self._report:
            self._show_first()
        else:
            self.begin()

    def _show_first(self) -> None:
        if self.found.topLevelItemCount():
            first = self.found.topLevelItem(0).child(0)
            self.found.setCurrentItem(first)
            self._jump(first)

    def _entries(self) -> list[tuple[str, PartPair]]:
        return [(key, pair) for key in ("clearance", "ignore") for pair in getattr(self._check, key)]

    def _list_pairs(self) -> None:
        self.pairs.clear()
        for key, pair in self._entries():
            if key == "clearance":
                text = translate("Multibody", "Clearance of {0} and {1}")
            elif pair.first == pair.second:
                text = translate("Multibody", "Ignore {0}")
            else:
                text = translate("Multibody", "Ignore {0} with {1}")
            self.pairs.addItem(text.format(pair.first, pair.second))
        self.pairs.setCurrentRow(self.pairs.count() - 1)
        self.pairs.setVisible(bool(self.pairs.count()))
        self.remove.setEnabled(bool(self.pairs.count()))

    def _add(self, key: str) -> None:
        names = [member.name for member in self.selected_parts()]
        if not (len(names) == 2 or (len(names) == 1 and key == "ignore")):
            self.job.say(translate("Multibody", "First select two parts, in the view or in the tree."))
            return
        pairs = dict.fromkeys([*getattr(self._check, key), PartPair(first=names[0], second=names[-1])])
        self._change(key, list(pairs))

    def _remove(self) -> None:
        key, gone = self._entries()[self.pairs.currentRow()]
        self._change(key, [pair for pair in getattr(self._check, key) if pair != gone])

    def _change(self, key: str, pairs: list[PartPair]) -> None:
        self._check = self._check.replace(**{key: pairs})
        self._list_pairs()
        self.job.say(translate("Multibody", "Check again to apply this."))

    def work(self, progress: Callable[[float, str], bool]) -> str:
        check = self._check.replace(tolerance=self.tolerance.value() / self._factor or None)
        settings: dict[str, Any] = {
            "clearance": [(pair.first, pair.second) for pair in check.clearance],
            "ignore": [(pair.first, pair.second) for pair in check.ignore],
            "tolerance": check.tolerance or 0,
        }
        result = self.recording.result
        report = clashes(self.study, result, **settings, progress=progress)
        with undo_step(self.document, translate("Multibody", "Check clashes")):
            stored_clashes.store(self.study, check, report, result)
        macro_recording.record_call("clashes", self.study, **settings, store=True)
        self.player.rest()  # it takes up the new marks when it moves again
        self._report, headline = report, self._list(report)
        if self.is_in_front:
            self._show_first()
        return headline

    def _list(self, report: ClashReport) -> str:
        """Show the findings, and return their headline."""
        gaps = [(gap, f"{gap.time:.4g}", in_user_units(gap.distance, "m", 4)) for gap in report.clearances]
        groups: dict[str, Sequence[tuple[Clash | Clearance, str, str]]] = {
            translate("Multibody", "Clashes"): list(map(self._row, report.clashes[:_MOST_ROWS])),
            translate("Multibody", "Least Clearances"): gaps,
            translate("Multibody", "Overlaps as Drawn"): list(map(self._row, report.as_drawn[:_MOST_ROWS])),
        }
        self.found.clear()
        self._clashing = [clash.parts for clash in report.clashes[:_MOST_ROWS]]
        self.to_contact.setVisible(bool(self._clashing))
        for title, rows in groups.items():
            if rows:
                group = add_row(self.found, [title])
                group.setFont(0, bold_font(group.font(0)))
                group.setFirstColumnSpanned(True)
                for finding, *texts in rows:
                    add_row(group, [", ".join(finding.parts), *texts], finding.time)
        self.found.expandAll()
        self.warnings.setText("\n\n".join(report.warnings))
        if report.clashes:
            text = translate("Multibody", "Clashes: {1}, to a tolerance of {0}. Click one to see it.")
        elif report.resolved:
            text = translate("Multibody", "No clash, to a tolerance of {0}")
        else:
            text = translate("Multibody", "No clash seen, but the samples are too far apart to be sure")
        return text.format(in_user_units(report.tolerance, "m", 4), len(report.clashes))

    def _row(self, clash: Clash) -> tuple[Clash, str, str]:
        unit, factor = display_units().of("m")
        volume = "" if clash.volume is None else f"{float(f'{clash.volume * factor**3:.3g}'):g} {unit}³"
        return clash, f"{clash.start:.4g} \N{EN DASH} {clash.end:.4g}", volume

    def _chosen_clash(self) -> tuple[str, ...] | None:
        item = self.found.currentItem()
        row = self.found.topLevelItem(0).indexOfChild(item) if item and self._clashing else -1
        return self._clashing[row] if row >= 0 else None

    def _make_contact(self) -> None:
        if self.job.is_running or not (parts := self._chosen_clash()):
            return
        line = macro_recording.call("set_solid_contact", self.study, *parts)
        macro_recording.run_as_step(self.document, translate("Multibody", "Add contact"), [line])
        text = translate("Multibody", "'{0}' and '{1}' now collide. Run the study again to see that.")
        self.job.say(text.format(*parts))

    def _jump(self, item: QtWidgets.QTreeWidgetItem | None, _: object = None) -> None:
        self.to_contact.setEnabled(self._chosen_clash() is not None)
        if item is not None and (time := row_data(item)) is not None:
            self.player.show_time(time)
