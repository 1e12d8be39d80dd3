"""The Joints tab. While it is in front, the joints have dots in the 3D view, and the parts can be dragged."""

from __future__ import annotations

import math

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui

from ...analysis.posing.steering import Reach
from ...document.staleness import no_recompute
from ...document.study.study_reader import Reading, read_study
from ...errors import InputError, quoted
from ..services.design_context import DesignContext
from ..services.document_access import DocumentObserver
from ..services.tool_signals import signals
from ..services.user_units import display_units
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.card import BAD, Card
from ..widgets.controls import Label, bold_font, button, container, hbox, timer, vbox
from .jog_slider import JogSlider
from .joint_editor import JointEditor
from .joint_markers import JointMarkers
from .joint_rows import Column, Row, conflict_in, effort_texts, joint_rows
from .joint_table import JointTable
from .key_controls import KeyControls
from .shown_pose import ShownPose
from .view_mouse import ViewMouse

translate = FreeCAD.Qt.translate

_FIGURES_EVERY = 100  # ms; nobody reads them faster, and painting them would cost frames


class JointsTab(Tab):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.reading: Reading | None = None
        self.pose: ShownPose | None = None
        self._units, self._size, self._is_stale = display_units(), 0.0, True
        self.markers = JointMarkers(self.document.Name)
        self.mouse = ViewMouse(self.document.Name, self.markers, self)
        self.editor = JointEditor(session, self.say)
        self.table, self.jog, self.keys = JointTable(), JogSlider(), KeyControls(self.player, self.editor)
        self.hold = button("hold_them", "", self.editor.hold_others, icon="Multibody_Hold")
        self.hold.setFocusPolicy(QtCore.Qt.TabFocus)  # once it hides, Key Pose would get the focus
        self.hold.setFont(bold_font(self.hold.font()))
        self.hint, self.problem = Label("hint"), Label("problem")
        self.hint.setWordWrap(False)
        self._card = Card(self.problem, tone=BAD)
        tools = hbox(self.hold, self.hint, self.jog, self.keys, stretch=[self.hint, self.jog])
        container(vbox(tools, self._card, self.table, stretch=[self.table]), self)
        self.layout().setContentsMargins(4, 2, 4, 0)
        self.layout().setSpacing(2)
        self._figures = timer(_FIGURES_EVERY, self._show_figures, self)
        self._selection = DocumentObserver(FreeCADGui.Selection, addSelection=self._follow_selection)

        self.table.itemSelectionChanged.connect(self._row_chosen)
        self.table.cellClicked.connect(self._cell_clicked)
        self.table.cellDoubleClicked.connect(self._cell_double_clicked)
        self.table.customContextMenuRequested.connect(lambda _: self._open_menu(QtGui.QCursor.pos()))
        self.table.typed.connect(self._typed)
        self.jog.jogged.connect(self._jog)
        self.mouse.clicked.connect(self._dots_clicked)
        self.mouse.dropped.connect(self._show_travel)
        bar = self.transport.slider
        for signal, slot in (
            (session.checked, self._follow_design),
            (session.recording_changed, self._follow_player),
            (self.player.state_changed, self._follow_player),
            (self.player.posed, lambda _: self._show_pose()),
            (self.player.refused, self.say),
            (self.transport.previewed, self.keys.point_at),
            (bar.mark_clicked, self.keys.choose_mark),
            (bar.mark_moved, self.keys.move_mark),
        ):
            self.listen(signal, slot)

    def enter(self) -> None:
        self._is_stale |= self.session.model is None or self.session.model != self.model
        self._follow_design()
        self.mouse.set_on(True)
        self._selection.start()

    def leave(self) -> None:
        self.mouse.set_on(False)
        self._selection.stop()
        self._figures.stop()
        if self.player.is_lent:
            self.player.rest()
        self.player.preview(None)
        self.keys.show_marks(False)
        self.markers.remove()

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if self.reading and any(part.obj == obj for parts in self.reading.members.values() for part in parts):
            self._is_stale = True
            self.pose = self.mouse.pose = self.editor.pose = None
            self.keys.load(None)

    def say(self, problem: str) -> None:
        self.problem.setText(problem)
        self._card.setVisible(bool(problem))

    # What is shown.

    def _follow_design(self) -> None:
        if not self.is_in_front:
            return
        if self._is_stale or self.session.model != self.model:
            self._load()
        elif (units := display_units()).of("m") != self._units.of("m"):
            self._units = units
            self.table.fill(self.table.rows, units)
        self._follow_player()

    def _load(self) -> None:
        """A pose that the user has made outlasts the edit."""
        old = self.pose
        kept = {n: old.positions()[n] for n in old.poser.inputs} if old and old.is_by_hand else None
        was_changed, problem = bool(old and old.is_changed), ""
        self._is_stale, self.model, self._units = False, self.session.model, display_units()
        self.reading = self.pose = None
        if self.player.is_lent:
            self.player.rest()
        try:
            with no_recompute():  # edits may be under way
                self.reading = read_study(self.study)
            self._size = DesignContext(self.study).marker_size
            self.pose = ShownPose(self.player, self.reading)
            self.pose.moved.connect(self._show_move)
            problem = conflict_in(self.pose.model)
        except InputError as error:
            problem = str(error)
        poser, order = self.pose and self.pose.poser, [row.name for row in self.table.rows]
        self.table.fill(joint_rows(self.reading.model, poser, order) if self.reading else [], self._units)
        self.mouse.pose = self.editor.pose = self.pose
        self.editor.reading = self.reading
        self.keys.load(self.pose)
        self.say(problem)
        self._show_offer(poser.unpowered if poser else [])
        if self.pose and kept:
            self.pose.go_through({name: x for name, x in kept.items() if name in self.pose.poser.coordinates})
            self.pose.is_changed = was_changed
        self._show_travel()

    def _show_offer(self, undriven: list[str]) -> None:
        many = translate("Multibody", "{} freedoms are undriven: hold them?").format(len(undriven))
        self.hold.setText(many if undriven[1:] else translate("Multibody", "1 freedom is undriven: hold it?"))
        tip = translate("Multibody", "Locks {} as shown, so that a run reports what holding takes")
        self.hold.setToolTip(QtGui.Qt.convertFromPlainText(tip.format(quoted(undriven))))
        self.hold.setVisible(bool(undriven))

    def _has_present_result(self) -> bool:
        recording = self.session.recording
        return recording is not None and self.session.is_of_present_design(recording)

    def _follow_player(self) -> None:
        """The time bar is for keys, unless there is a run of this design to play."""
        if not self.is_in_front:
            return
        if self.pose:
            self.pose.follow_player()
        is_for_keys = self.player.is_lent or not (self.player.playback or self._has_present_result())
        self.player.preview(self.keys.times() if is_for_keys and self.pose else None)
        self.keys.show_marks(True)
        self._show_hint(Reach(True))
        self._show_pose()
        self._show_figures()

    def _show_move(self, reach: Reach) -> None:
        self._show_hint(reach)
        self._show_pose()

    def _show_hint(self, reach: Reach) -> None:
        row = self.table.chosen
        if reach.stops:
            text = translate("Multibody", "At the stop of {}").format(quoted(reach.stops))
        elif self.pose and self.pose.is_by_hand and self.pose.poser.is_immobile:
            text = translate("Multibody", "Locks hold every part")
        elif row and row.freedom:
            text = translate("Multibody", "Drag a part, or jog '{}':").format(row.name)
        else:
            text = translate("Multibody", "Drag a part, or pick a row")
        self.hint.setText(text)

    def _show_pose(self) -> None:
        if self.is_in_front:
            self.markers.show(
                self.table.rows, self.pose.moves() if self.pose else {}, self.table.chosen, self._size
            )
            if not self._figures.isActive():
                self._figures.start()

    def _show_figures(self) -> None:
        self._figures.stop()
        positions, table = self.pose.positions() if self.pose else {}, self.table
        rows = [row for row in table.rows if row.name in positions]
        table.show_column(
            Column.POSITION, {r.name: r.position_text(positions[r.name], self._units) for r in rows}
        )
        if table.chosen in rows:
            self.jog.show_position(positions[table.chosen.name])
        is_playing = self.player.playback is not None
        title = translate("Multibody", "Effort") if is_playing else translate("Multibody", "Peak effort")
        table.horizontalHeaderItem(Column.EFFORT).setText(title)
        recording, frame = self.session.recording, self.transport.frame if is_playing else None
        is_present = recording is not None and self._has_present_result()
        efforts = (
            effort_texts(table.rows, recording.result, frame, self._units) if recording and is_present else {}
        )
        table.show_column(Column.EFFORT, efforts)

    def _show_travel(self) -> None:
        row, pose = self.table.chosen, self.pose
        if row and row.freedom and pose:
            size = math.pi if row.unit == "rad" else pose.poser.scale(row.name)
            self.jog.set_travel(pose.poser.reach(row.name), pose.poser.positions[row.name], size)
        else:
            self.jog.set_travel(None)
        self._show_figures()

    # Choosing a joint.

    def _row_chosen(self) -> None:
        """The assembly's joint is not selected too: that takes the keyboard, and Delete would remove it."""
        FreeCADGui.Selection.clearSelection()
        self._show_choice()

    def _show_choice(self) -> None:
        self._show_hint(Reach(True))
        self._show_travel()
        self._show_pose()

    def _follow_selection(self, document: str, name: str, path: str, *_: object) -> None:
        alias = path.rpartition(".")[0].rpartition(".")[2] or name
        joint = self.reading and document == self.document.Name and self.reading.joint_names.get(alias)
        if self.table.chosen and self.table.chosen.joint.name == joint:
            return
        if row := next((row for row in self.table.rows if row.joint.name == joint), None):
            with QtCore.QSignalBlocker(self.table):
                self.table.choose(row.name)
            self._show_choice()

    def _dots_clicked(self, names: list[str]) -> None:
        """Another click takes the next of those that lie on each other."""
        chosen = self.table.chosen
        self.table.choose(
            names[(names.index(chosen.name) + 1) % len(names) if chosen and chosen.name in names else 0]
        )

    def _jog(self, position: float) -> None:
        if self.is_in_front and self.pose and (row := self.table.chosen):
            self.pose.set({row.name: position})

    def _typed(self, row: Row, column: int, text: str) -> None:
        if self.is_in_front:  # or else its document may have been closed meanwhile
            self.editor.take_typed(row, column, text)
            self._show_travel()

    def _cell_clicked(self, index: int, column: int) -> None:
        row, item = self.table.rows[index], self.table.item(index, column)
        if column == Column.MOTION and row.motion:
            self._open_menu(self.table.viewport().mapToGlobal(self.table.visualItemRect(item).bottomLeft()))
        elif column == Column.EFFORT and item.text():
            signals.plot_requested.emit([row.channel("effort")])

    def _cell_double_clicked(self, index: int, column: int) -> None:
        if column == Column.DRIVE and (row := self.table.rows[index]).drive and not row.is_editable(column):
            self.editor.open_panel(row, "Multibody_Drive")

    def _open_menu(self, place: QtCore.QPoint) -> None:
        if row := self.table.chosen:
            self.editor.menu(row, self).popup(place)
