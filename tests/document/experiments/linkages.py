"""Assemblies whose parts follow a spreadsheet, a variable set or a sketch. They lie in XY, in mm."""

import cmath
import math
import re

import FreeCAD as App
import JointObject
import Part
import Sketcher

from freecad_mbd import Drive, Probe
from freecad_mbd.document.staleness import solver_off
from freecad_mbd.document.study import add, create_study, set_joint
from freecad_mbd.examples.building import Builder

FOUR_BAR = {"frame": 100, "crank": 40, "coupler": 120, "rocker": 80}
WIDTH = 10


def elbow(frame, crank, coupler, rocker, angle=math.pi / 2, branch=1):
    """The crank's pin and the rocker's, as complex numbers."""
    knee = cmath.rect(crank, angle)
    diagonal = frame - knee
    opening = math.acos((coupler**2 + abs(diagonal) ** 2 - rocker**2) / (2 * coupler * abs(diagonal)))
    return knee, knee + cmath.rect(coupler, cmath.phase(diagonal) + branch * opening)


def tracer(frame, crank, coupler, rocker, angle):
    """The far upper corner of the coupler."""
    knee, pin = elbow(frame, crank, coupler, rocker, angle)
    return pin + (pin - knee) / coupler * 1j * WIDTH


def laid(start, end):
    turn = App.Rotation(App.Vector(0, 0, 1), math.degrees(cmath.phase(end - start)))
    return App.Placement(App.Vector(start.real, start.imag, 0), turn)


def corner(part, x):
    """The name of the vertex at (x, 0, 0) in a part's own axes."""
    places = [vertex.Point for vertex in Part.getShape(part, transform=False).Vertexes]
    return f"Vertex{1 + min(range(len(places)), key=lambda i: (places[i] - App.Vector(x, 0, 0)).Length)}"


class Linkage(Builder):
    def sheet(self, **cells):
        sheet = self.document.addObject("Spreadsheet::Sheet", "Sizes")
        for row, (alias, content) in enumerate(cells.items(), start=1):
            sheet.set(f"A{row}", alias)
            sheet.set(f"B{row}", content)
            sheet.setAlias(f"B{row}", alias)
        sheet.recompute()
        return sheet

    def bar(self, name, length, start, end):
        """A box along its own x, whose length is a number or an expression."""
        bar = self.assembly.newObject("Part::Box", name)
        bar.Width, bar.Height, bar.Placement = WIDTH, 5, laid(start, end)
        if isinstance(length, str):
            bar.setExpression("Length", length)
        else:
            bar.Length = length
        bar.recompute()
        return bar

    def padded(self, name, length, start, end):
        """The same as a link to a body, whose sketch has the constraint `length`."""
        body = self.document.addObject("PartDesign::Body", f"{name}Body")
        sketch = body.newObject("Sketcher::SketchObject", f"{name}Sketch")
        corners = [App.Vector(*p, 0) for p in ((0, 0), (length, 0), (length, WIDTH), (0, WIDTH))]
        for side in range(4):
            sketch.addGeometry(Part.LineSegment(corners[side], corners[(side + 1) % 4]))
        for side in range(4):
            sketch.addConstraint(Sketcher.Constraint("Coincident", side, 2, (side + 1) % 4, 1))
            sketch.addConstraint(Sketcher.Constraint("Vertical" if side % 2 else "Horizontal", side))
        sketch.addConstraint(Sketcher.Constraint("Coincident", 0, 1, -1, 1))
        sketch.addConstraint(Sketcher.Constraint("Distance", 1, WIDTH))
        sketch.renameConstraint(sketch.addConstraint(Sketcher.Constraint("Distance", 0, length)), "length")
        pad = body.newObject("PartDesign::Pad", f"{name}Pad")
        pad.Profile, pad.Length = sketch, 5
        body.recompute(True)
        link = self.assembly.newObject("App::Link", name)
        link.LinkedObject, link.Placement = body, laid(start, end)
        return link

    def pinned(self, kind, label, first, x1, second, x2):
        """A joint between two corners, whose frames follow them."""
        joint = self.joints.newObject("App::FeaturePython", label)
        JointObject.Joint(joint, JointObject.JointTypes.index(kind))
        if joint.ViewObject:
            JointObject.ViewProviderJoint(joint.ViewObject)
        for side, part, x in (("1", first, x1), ("2", second, x2)):
            name = corner(part, x)
            old_form = self.assembly, [f"{part.Name}.{name}"] * 2
            setattr(
                joint, f"Reference{side}", old_form if hasattr(joint, "Activated") else (part, [name] * 2)
            )
        joint.Proxy.updateJCSPlacements(joint)
        return joint

    def finish(self):
        with solver_off():
            self.document.recompute()
        return self.document


def four_bar(branch=1, driven=True, sketched=False, **lengths):
    """The study of a four-bar with its crank at 90 degrees. `Sizes` has the four lengths."""
    sizes = FOUR_BAR | lengths
    frame, crank, coupler, rocker = sizes.values()
    knee, pin = elbow(**sizes, branch=branch)
    rig = Linkage("FourBar")
    rig.sheet(**{name: f"={size} mm" for name, size in sizes.items()})
    base = rig.bar("Frame", "Sizes.frame", 0, frame)
    rig.ground(base)
    arm = rig.bar("Crank", "Sizes.crank", 0, knee)
    rod = rig.bar("Coupler", "Sizes.coupler", knee, pin)
    lever = (
        rig.padded("Rocker", rocker, frame, pin)
        if sketched
        else rig.bar("Rocker", "Sizes.rocker", frame, pin)
    )
    motor = rig.pinned("Revolute", "Motor", base, 0, arm, 0)
    rig.pinned("Revolute", "Knee", arm, crank, rod, 0)
    rig.pinned("Revolute", "Elbow", rod, coupler, lever, rocker)
    rig.pinned("Revolute", "Pivot", base, frame, lever, 0)
    study = create_study(rig.finish(), analysis="kinematic" if driven else "dynamic", step=1 / 36)
    if driven:
        set_joint(study, motor, drive=Drive(position="60 rpm * t"))
    tip = (pin + (pin - knee) / coupler * 1j * WIDTH) / 1000
    add(study, Probe("Tip", body="Coupler", point=(tip.real, tip.imag, 0)))
    rig.finish()
    return study


def pendulum():
    """The study of a bar that hangs level from the end of a beam. `Variables` has both their lengths."""
    rig = Linkage("Pendulum")
    variables = rig.document.addObject("App::VarSet", "Variables")
    for name, value in (("Reach", 50), ("Arm", 200)):
        variables.addProperty("App::PropertyLength", name)
        setattr(variables, name, value)
    beam = rig.bar("Beam", "Variables.Reach", 0, 50)
    rig.ground(beam)
    rig.pinned("Revolute", "Hinge", beam, 50, rig.bar("Bar", "Variables.Arm", 50, 250), 0)
    study = create_study(rig.finish(), gravity=(0, -9.81, 0), end_time=0.05, step=0.01)
    rig.finish()
    return study


def state(document):
    """All that a document would save, and what FreeCAD knows of its changes."""
    saved = {}
    for obj in document.Objects:
        shape = obj.Shape.exportBrepToString() if obj.isDerivedFrom("Part::Feature") else ""
        content = re.sub(r' status="\d+"| [fF]ile="[^"]*"', "", obj.Content + shape)
        # The third flag of each element of a shape only says whether it has been checked.
        # The tree view unfolds new groups from a timer of its own.
        flags = [flag for flag in obj.State if flag != "Expanded"]
        saved[obj.Name] = re.sub(r"(?m)^([01]{2})[01]([01]{4})$", r"\1\2", content), flags
    return saved, document.UndoNames, document.UndoMode, document.HasPendingTransaction


def sketch_through(document, points):
    """A closed spline through complex numbers."""
    spline = Part.BSplineCurve()
    spline.interpolate([App.Vector(point.real, point.imag, 0) for point in points], PeriodicFlag=True)
    sketch = document.addObject("Sketcher::SketchObject", "Wanted")
    sketch.addGeometry(spline)
    sketch.recompute()
    return sketch
