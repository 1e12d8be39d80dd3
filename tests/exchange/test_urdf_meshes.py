"""Finding and reading the meshes of a robot."""

import numpy as np
import pytest
from robots import CORNERS, MESHES, meshed_arm, write_meshes

import freecad_mbd as mbd
from freecad_mbd.exchange.meshes import read_mesh
from freecad_mbd.exchange.urdf.mesh_addresses import mesh_file


@pytest.mark.parametrize("name", MESHES)
def test_each_format_gives_the_tetrahedron(tmp_path, name):
    write_meshes(tmp_path)
    (surface,) = read_mesh(tmp_path / name)
    assert sorted(surface.vertices.round(12).tolist()) == sorted(CORNERS.tolist())
    assert np.linalg.det(surface.vertices[surface.triangles]).sum() == pytest.approx(1)
    assert surface.colour == ((1, 0, 0, 1) if name.startswith("part") else None)


@pytest.mark.parametrize(
    "address",
    [
        "package://shop/meshes/part.obj",
        "package:///shop/meshes/part.obj",
        "package://renamed/meshes/part.obj",
        "$(find shop)/meshes/part.obj",
        "../meshes/part.obj",
        "..\\meshes\\part.obj",
        "meshes/part.obj",
        "file://FOLDER/shop/meshes/p%61rt.obj",
    ],
)
def test_a_mesh_is_found_and_scaled(tmp_path, address):
    path = meshed_arm(tmp_path, address.replace("FOLDER", tmp_path.as_posix()), "-0.1 0.2 0.3")
    solid = mbd.load(path, collide="all").solid("arm")
    assert solid.shape.bounds == pytest.approx(np.array([(-0.1, 0, 0), (0, 0.2, 0.3)]))
    assert solid.as_body(1).mass == pytest.approx(0.001)


def test_another_package_is_found_by_the_variables_of_ros(tmp_path, monkeypatch):
    write_meshes(tmp_path / "install/share/parts")
    urdf = tmp_path / "a/b/robot.urdf"
    with pytest.raises(mbd.InputError, match="ROS_PACKAGE_PATH"):
        mesh_file("package://parts/part.obj", urdf)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "install"))
    assert mesh_file("package://parts/part.obj", urdf) == tmp_path / "install/share/parts/part.obj"


@pytest.mark.parametrize("start", ["https://", "file://", "//", "\\\\"])
def test_an_address_on_a_network_is_refused(tmp_path, start):
    with pytest.raises(mbd.InputError, match="nothing is fetched"):
        mesh_file(f"{start}example.invalid/part.stl", tmp_path / "robot.urdf")


def test_an_open_collision_mesh_is_replaced_by_its_hull(tmp_path):
    path = meshed_arm(tmp_path, "../meshes/part.obj")
    (tmp_path / "shop/meshes/part.obj").write_bytes(MESHES["part.obj"].replace(b"f 1 2 4\n", b""))
    model = mbd.load(path, collide="all")
    assert model.solid("arm").as_body(1).mass == pytest.approx(0.001)
    assert "convex hulls" in model.warnings[-1]


@pytest.mark.parametrize(
    ("name", "old", "new", "error"),
    [
        ("part.obj", b"f 1 2 4", b"f 1 2 9", "damaged"),
        ("part.obj", b"v 0 0 1", b"v 0 0 nan", "not finite"),
        ("binary.stl", b"binary", b"", "no triangles"),
        (
            "part.dae",
            b'<instance_geometry url="#g">',
            b'<instance_node url="#n"/><instance_geometry url="#g">',
            "hold each other",
        ),
        ("part.dae", b"<COLLADA", b'<!DOCTYPE a [<!ENTITY a "b">]><COLLADA', "never fetched or expanded"),
    ],
)
def test_a_damaged_mesh_is_refused(tmp_path, name, old, new, error):
    (tmp_path / name).write_bytes(MESHES[name].replace(old, new))
    with pytest.raises(mbd.InputError, match=error):
        read_mesh(tmp_path / name)
