"""Assemblies for the readers' tests, in FreeCAD's mm and degrees, and checks on what is read."""

import zipfile

import FreeCAD as App
import JointObject
import numpy as np
import Part
import pytest

from freecad_mbd.document.readers import read_assembly

VERSION = tuple(int(number) for number in App.Version()[:2])
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def since(*version):
    return pytest.mark.skipif(version > VERSION, reason=f"needs FreeCAD {'.'.join(map(str, version))}")


def at(position=(0, 0, 0), axis=Z, angle=0):
    return App.Placement(App.Vector(*position), App.Rotation(App.Vector(*axis), angle))


def along(position, z):
    return App.Placement(App.Vector(*position), App.Rotation(App.Vector(*Z), App.Vector(*z)))


ASKEW = at((31, -17, 53), (1, 2, 3), 40)
ELSEWHERE = at((-70, 25, 11), (3, -1, 2), 115)


def in_metres(vector):
    return np.array([*vector]) / 1000


def set_density(obj, density):
    material = obj.ShapeMaterial
    material.addPhysicalModel("454661e5-265b-4320-8e6f-fcf6223ac3af")  # FreeCAD's model "Density"
    material.setPhysicalValue("Density", f"{density} kg/m^3")
    obj.ShapeMaterial = material


def cube(document, name="Cube", size=10, placement=None, density=None):
    """A cube with a corner at its own origin."""
    obj = document.addObject("Part::Box", name)
    obj.Length = obj.Width = obj.Height = size
    obj.Placement = placement or at()
    if density:
        set_density(obj, density)
    obj.recompute()
    return obj


def link_to(source, name="Link", placement=None, document=None):
    link = (document or source.Document).addObject("App::Link", name)
    link.LinkedObject = source
    link.Placement = placement or at()
    return link


def container(document, name, *children, placement=None):
    obj = document.addObject("App::Part", name)
    obj.addObjects(list(children))
    obj.Placement = placement or at()
    return obj


class Rig:
    def __init__(self, document=None, name="Assembly"):
        self.document = document or App.newDocument("Rig")
        self.assembly = self.document.addObject("Assembly::AssemblyObject", name)
        self.assembly.Type = "Assembly"
        self.joints = self.assembly.newObject("Assembly::JointGroup", "Joints")

    def add(self, obj, grounded=False):
        self.assembly.addObject(obj)
        if grounded:
            self.ground(obj)
        return obj

    def part(self, name, shape=None, placement=None, grounded=False):
        obj = self.document.addObject("Part::Feature", name)
        obj.Shape = Part.makeBox(10, 10, 10) if shape is None else shape
        obj.Placement = placement or at()
        return self.add(obj, grounded)

    def pair(self):
        return self.part("base", grounded=True), self.part("arm")

    def ground(self, obj):
        ground = self.joints.newObject("App::FeaturePython", "Ground")
        JointObject.GroundedJoint(ground, obj)
        return ground

    def sub_assembly(self, source, name="Sub", placement=None, rigid=True):
        link = self.assembly.newObject("Assembly::AssemblyLink", name)
        link.LinkedObject = source.assembly
        link.Placement = placement or at()
        link.recompute(True)
        if not rigid:
            link.Rigid = False
        self.document.recompute()
        return link

    def _new_joint(self, kind, name, properties):
        joint = self.joints.newObject("App::FeaturePython", name)
        JointObject.Joint(joint, JointObject.JointTypes.index(kind))
        for key, value in properties.items():  # before the references, or FreeCAD starts to solve
            setattr(joint, "Distance" if key == "Angle" and VERSION < (1, 1) else key, value)
        return joint

    def _refer(self, joint, side, part, subname):
        if VERSION >= (1, 1):
            setattr(joint, f"Reference{side}", (part, [subname] * 2))
            return
        while part != self.assembly:
            subname = f"{part.Name}.{subname}"
            arrays = [user for user in part.InList if part in getattr(user, "ElementList", ())]
            part = arrays[0] if arrays else part.getParentGeoFeatureGroup()
        setattr(joint, f"Reference{side}", (self.assembly, [subname] * 2))

    def picked(self, kind, first, second, name="Joint", **properties):
        """A joint between two (part, sub-name) picks, with the frames that FreeCAD derives."""
        self.document.recompute()
        joint = self._new_joint(kind, name, properties)
        self._refer(joint, 1, *first)
        self._refer(joint, 2, *second)
        joint.Proxy.updateJCSPlacements(joint)
        return joint

    def placed(self, kind, first, second, frame=None, frame2=None, name="Joint", **properties):
        """A joint with detached frames, given in the assembly's axes."""
        joint = self._new_joint(kind, name, {"Detach1": True, "Detach2": True, **properties})
        frame = frame or at()
        joint.Placement1 = first.Placement.inverse() * frame
        joint.Placement2 = second.Placement.inverse() * (frame2 or frame)
        self._refer(joint, 1, first, "")
        self._refer(joint, 2, second, "")
        return joint

    def read(self, **options):
        return read_assembly(self.document, self.assembly, **options)

    def save(self, path):
        self.document.recompute()
        self.document.saveAs(str(path))
        return path

    def close(self):
        App.closeDocument(self.document.Name)


def switch_off(joint):
    if VERSION < (1, 1):
        joint.Activated = False
    else:
        joint.Suppressed = True


def copy_in(sub_assembly, label):
    """A flexible sub-assembly's copy of a part."""
    return next(
        obj
        for obj in sub_assembly.Group
        if getattr(obj, "LinkedObject", None) and obj.LinkedObject.Name == label
    )


def rewrite(path, change):
    """Edit the XML of a saved document."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries["Document.xml"] = change(entries["Document.xml"].decode()).encode()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


def bodies(description):
    return {part.body.alias: part.body for part in description.parts}


def grounded(description):
    return {part.body.alias for part in description.parts if part.grounded}


def warning(description, words):
    """The one warning that has these words."""
    (found,) = (text for text in description.warnings if words in text)
    return found


def gap(constraint):
    """How far the drawn pose is from what DrawnConstraint says of the relation, in m or rad."""
    relative = np.linalg.solve(*constraint.frames)
    r, z, value = relative[:3, 3], relative[:3, 2], constraint.value
    tilt, off_axis, twist = np.hypot(*z[:2]), np.hypot(*r[:2]), relative[1, 0]
    misses = {
        "fixed": [*r, tilt, twist],
        "revolute": [*r, tilt],
        "slider": [off_axis, tilt, twist],
        "cylindrical": [off_axis, tilt],
        "ball": r,
        "parallel": [tilt],
        "same_orientation": [tilt, twist],
        "angle": [np.arctan2(tilt, z[2]) - value],
        "planar": [tilt, r[2] - value],
        "point_distance": [np.linalg.norm(r) - value],
        "point_line": [off_axis - value],
        "point_plane": [r[2] - value],
        "line_plane": [r[2] - value, z[2]],
        "axis_distance": [tilt, off_axis - value],
    }
    return np.abs(misses[constraint.relation]).max()


def snapshot():
    """All that the open documents would save, and their marks of change."""
    return {
        (name, obj.Name): (obj.Content, obj.State)
        for name, document in App.listDocuments().items()
        for obj in document.Objects
    }
