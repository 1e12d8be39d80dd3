"""Small URDF files and meshes."""

import struct
from pathlib import Path

import numpy as np

ARM = Path(__file__).parent / "fixtures" / "gripper-arm.urdf"
# A tetrahedron with unit legs along the axes, whose faces look outwards.
CORNERS = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], float)
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
_POINTS = " ".join(map(str, CORNERS.ravel()))
MESHES = {
    "binary.stl": b"solid, though binary".ljust(80)
    + struct.pack("<I", 4)
    + b"".join(struct.pack("<12fH", 0, 0, 0, *CORNERS[list(face)].ravel(), 0) for face in FACES),
    "text.STL": (
        "solid t\n"
        + "".join(
            "facet normal 0 0 0\nouter loop\n"
            + "".join("  vertex {:e} {:e} {:e}\n".format(*CORNERS[i]) for i in face)
            + "endloop\nendfacet\n"
            for face in FACES
        )
        + "endsolid t\n"
    ).encode(),
    "part.obj": b"mtllib part.mtl\nv 0 0 0\nv 1 0 0 # x\nv 0 1 0\nv 0 0 1\nvn 0 0 1\nusemtl red\n"
    b"f 1//1 3//1 2//1\nf 1 2 4\nf -4 -1 -2\nf 2/1/1 3/1/1 4/1/1\n",
    # In cm, and scaled by its two nodes to the same size.
    "part.dae": f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">
<asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique><phong><diffuse><color>1 0 0 1</color></diffuse>
</phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array>{_POINTS}</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles material="s"><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>
<p>9 0 9 2 9 1 9 0 9 1 9 3</p></triangles>
<polylist material="s"><input semantic="VERTEX" source="#v"/><vcount>3 3</vcount><p>0 3 2 1 2 3</p></polylist>
</mesh></geometry></library_geometries>
<library_nodes><node id="n"><matrix>0 10 0 0 -10 0 0 0 0 0 10 -3 0 0 0 1</matrix><instance_geometry url="#g">
<bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common>
</bind_material></instance_geometry></node></library_nodes>
<library_visual_scenes><visual_scene id="w"><node><translate>0 0 30</translate><rotate>0 0 1 90</rotate>
<scale>10 10 10</scale><instance_node url="#n"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>""".encode(),
}


def write_meshes(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in (MESHES | {"part.mtl": b"newmtl red\nKd 1 0 0\n"}).items():
        (folder / name).write_bytes(data)


def changed_arm(folder, *changes):
    """The arm with each text replaced by the one after it."""
    text = ARM.read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "arm.urdf").write_text(text, "utf-8")
    return folder / "arm.urdf"


def meshed_arm(folder, address, scale="0.1 0.2 0.3"):
    """In the package `shop`, with the tetrahedron as the arm's visual and collision shape."""
    write_meshes(folder / "shop" / "meshes")
    mesh = f'<mesh filename="{address}" scale="{scale}"/>'
    return changed_arm(
        folder / "shop" / "urdf", '<sphere radius="0.1"/>', mesh, '<box size="0.5 0.04 0.04"/>', mesh
    )
