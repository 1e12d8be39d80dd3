"""Nothing is lost in silence: not a parameter of the model, and not a file."""

from dataclasses import dataclass

import numpy as np
import pytest
from export_cases import ROUGH, SMOOTH, arm, piled
from flexible_cases import cantilever
from mechanisms import ORIGIN, X, Z

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.exchange.export import mesh_folder
from freecad_mbd.exchange.export.mjcf.convex_pieces import convex_pieces
from freecad_mbd.model.forces import Load
from freecad_mbd.model.parameters import Number, Record, declare, parameters

SUFFIXES = ("urdf", "xml")


@dataclass(frozen=True)
class Magnet(Load):
    strength: float = declare(Number(), "")


@dataclass(frozen=True)
class WornPin(mbd.Revolute):
    wear: float = declare(Number(), "", 0.0)


@dataclass(frozen=True)
class SoftLimits(mbd.Limits):
    give: float = declare(Number(), "", 0.0)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_parameters_that_no_writer_knows_are_named(tmp_path, suffix):
    worn = WornPin(
        "elbow", bodies=("upper", "fore"), point=X, axis=Z, wear=1, limits=SoftLimits(max=1, give=2)
    )
    notes = mbd.export(arm().replace(joints=[arm().joints[0], worn]), tmp_path / f"arm.{suffix}").notes
    assert {"Joint 'elbow': its wear is left out.", "Joint 'elbow': its limits.give is left out."} <= set(
        notes
    )


def test_a_type_that_no_writer_knows_is_named(tmp_path):
    notes = mbd.export(arm(Magnet("pull", strength=1)), tmp_path / "arm.urdf").notes
    assert "Force 'pull': left out, since the format has no such force." in notes


def variants(record):
    """The record with each number or flag changed in turn, at any depth, and that one's path."""
    for name, parameter in parameters(type(record)).items():
        value = getattr(record, name)
        if isinstance(value, Record):
            changes = [(f"{name}.{path}", new) for path, new in variants(value)]
        elif isinstance(value, bool):
            changes = [(name, not value)]
        elif isinstance(parameter.kind, Number):
            changes = [(name, 0.9 * value if value else 0.3)]
        elif isinstance(value, tuple) and value and not isinstance(value[0], str | Record):
            changes = [(name, (np.array(value) * 1.1 + 0.01).tolist())]
        else:
            changes = []
        for path, new in changes:
            try:
                yield path, record.replace(**{name: new})
            except mbd.InputError:
                continue


def is_the_same_run(one, other):
    first, second = (mbd.simulate(model, 0.3, 0.1, 1e-8) for model in (one, other))
    return all(np.allclose(first.displacements(b), second.displacements(b), atol=1e-6) for b in first.bodies)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_parameter_that_changes_the_motion_changes_the_file_or_is_named(tmp_path, suffix):
    """For one element of each type among the cases."""
    seen, silent = set(), []
    for model in (SMOOTH | ROUGH).values():
        for group in ("bodies", "joints", "forces", "contacts"):
            for element in getattr(model, group):
                kind = (
                    type(element),
                    *(bool(getattr(element, own, None)) for own in ("drive", "limits", "friction")),
                )
                if kind not in seen:
                    seen.add(kind)
                    silent += silent_losses(model, group, element, tmp_path / f"model.{suffix}")
    assert len(seen) > 40 and silent == []


def silent_losses(model, group, element, path):
    old = mbd.export(model, path, drop_joints=True)
    text, is_named = path.read_bytes(), any(f"'{element.name}'" in n and "left out" in n for n in old.notes)
    for parameter, changed in variants(element):
        new = model.replace(**{group: [changed if own is element else own for own in getattr(model, group)]})
        try:
            mbd.export(new, path, drop_joints=True)
            if path.read_bytes() == text and not is_named and not is_the_same_run(model, new):
                yield element.type, parameter
        except (mbd.InputError, mbd.SolveError):
            continue


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_joint_on_a_curve_is_refused(tmp_path, suffix):
    wire = mbd.Curve([mbd.Line(start=(-1, 0, 0), end=X)])
    joint = mbd.PointOnCurve("bead", bodies=("ground", "upper"), point=ORIGIN, curve=wire)
    with pytest.raises(mbd.InputError, match=r"Cannot export 'bead'.*has no such joint.*drop_joints"):
        mbd.export(arm().replace(joints=[joint, arm().joints[1]]), tmp_path / f"arm.{suffix}")


def test_convex_pieces_fill_a_hollow_shape_exactly():
    from scipy.spatial import ConvexHull

    hole = [(1, 1), (1, 2), (2, 2), (2, 1)]
    shape = mbd.Shape.extruded([(0, 0), (5, 0), (5, 1), (3, 1), (3, 3), (0, 3)], 2, [hole])
    pieces = convex_pieces(shape.vertices[shape.triangles])
    assert sum(ConvexHull(piece).volume for piece in pieces) == pytest.approx(2 * (9 + 2 - 1))


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("arm.step", "Give it the suffix"),
        ("none/arm.urdf", "folder does not exist"),
        ("package.xml", "is not an earlier export"),
    ],
)
def test_bad_targets_are_refused(tmp_path, name, problem):
    (tmp_path / "package.xml").write_text("<package/>")
    with pytest.raises(mbd.InputError, match=problem):
        mbd.export(arm(), tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["<package/>"]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_neither_the_input_nor_another_mesh_is_replaced(tmp_path):
    first = mbd.export(arm(), tmp_path / "arm.urdf")
    (tmp_path / "link.urdf").symlink_to(first.path)
    for target in ("arm.urdf", "link.urdf"):
        with pytest.raises(mbd.InputError, match="would take the place"):
            mbd.export(first.path, tmp_path / target)
    first.meshes[0].write_text("edited")
    second = mbd.export(arm(), first.path)
    assert first.meshes[0].read_text() == "edited" and second.meshes[0] != first.meshes[0]
    assert second.meshes[1:] == first.meshes[1:]


@pytest.mark.parametrize(("name", "text"), [("arm.urdf", "<robot/>"), ("arm.xml", "<mujoco/>")])
def test_a_robot_that_someone_else_wrote_is_not_replaced(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(mbd.InputError, match="not an earlier export"):
        mbd.export(arm(), tmp_path / name)
    assert list(contents(tmp_path).values()) == [text.encode()]


@pytest.mark.slow
def test_a_flexible_body_is_said_to_be_rigid(tmp_path):
    model = cantilever().replace(end_time=0.01)
    for suffix, note in (("urdf", "rigid in the file"), ("xml", "rigid in the file"), ("glb", "deflection")):
        assert note in " ".join(mbd.export(model, tmp_path / f"bar.{suffix}").notes)


def test_a_failure_leaves_the_earlier_export_whole(tmp_path, monkeypatch):
    mbd.export(arm(), tmp_path / "arm.urdf")
    before, writes, replacing = contents(tmp_path), [], mesh_folder.replacing

    def until_the_disk_is_full(path):
        writes.append(path)
        if len(writes) == 3:
            raise OSError(28, "No space left on device")
        return replacing(path)

    monkeypatch.setattr(mesh_folder, "replacing", until_the_disk_is_full)
    with pytest.raises(mbd.InputError, match="No space left"):
        mbd.export(piled(mbd.Shape.sphere(0.1), 0.1), tmp_path / "arm.urdf")
    assert contents(tmp_path) == before


def test_the_command_prints_what_was_left_out(tmp_path, capsys):
    mbd.save(arm(), tmp_path / "arm.json")
    words = [
        "export",
        str(tmp_path / "arm.json"),
        "--out",
        str(tmp_path / "arm.urdf"),
        "--drive",
        "elbow=2 * t",
    ]
    assert main(words) == 0
    assert "Joint 'elbow': its drive is left out." in capsys.readouterr().out
