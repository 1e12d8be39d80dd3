"""The drawings and the commands."""

import copy
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from diagrams import problems
from diagrams.problems import SVG, check_drawing, texts
from mechanisms import DOWN, ORIGIN, X, bar, block, pin
from scipy.spatial import ConvexHull

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.render.drawn_solids import Solids
from freecad_mbd.render.palette import COLOURS


def cube(centre, half):
    corners = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) * half
    faces = corners[ConvexHull(corners).simplices]
    inwards = np.linalg.det(faces) < 0
    faces[inwards] = faces[inwards, ::-1]
    return faces + centre


@pytest.mark.parametrize("model", [problems.disc_in_drum(), problems.towed_boat(), problems.whirling_bar()])
@pytest.mark.slow
def test_every_element_is_labelled_and_no_labels_overlap(model):
    diagram, free = mbd.interactions(model), mbd.free_body(model, None, [body.name for body in model.bodies])
    for found in (diagram, free, mbd.roadmap(model, diagram.names[0], symbolic=False)):
        check_drawing(found.svg("dark", background=True))
        assert copy.deepcopy(found).tables() == found.tables()
        assert json.loads(json.dumps(found.to_json())) == found.to_json()
    assert {*diagram.nodes, *(edge.name for edge in diagram.edges)} <= set(texts(diagram.svg()))
    assert all(action.label in " ".join(texts(free.svg())) for action in free.loads if action.source)


@pytest.mark.slow
def test_a_crowd_of_long_and_hostile_names_stays_apart_and_stays_text():
    name = "<script>&\"' a very long name indeed \x01"
    forces = [
        mbd.Force(f"{name} {i}", body=name, point=(0.01 * i, 0, 0), vector=(1, i % 3, 0)) for i in range(9)
    ]
    model = mbd.Model(bodies=[bar(name, ORIGIN, X, 1)], joints=[pin("pin", "ground", name)], forces=forces)
    for found in (mbd.interactions(model), mbd.free_body(model, None, name)):
        check_drawing(found.svg())
        assert sum(text.startswith("<script>&") for text in texts(found.svg())) >= 9


@pytest.mark.slow
def test_outlines_move_with_their_body():
    model = mbd.Model(bodies=[bar("rod", ORIGIN, X, 1)], joints=[pin("pin", "ground", "rod")], gravity=DOWN)
    result = mbd.simulate(model, 0.3, 0.3)
    svg = mbd.free_body(model, result, "rod", 0.3, outlines={"rod": [[ORIGIN, X]]}).svg()
    outline = next(ElementTree.fromstring(svg).iter(f"{SVG}path")).get("d")
    x0, y0, x1, y1 = map(float, re.findall(r"-?[\d.]+", outline))
    assert np.arctan2(y0 - y1, x1 - x0) == pytest.approx(result["pin.position"][1], abs=1e-3)
    check_drawing(mbd.free_body(model, result, "rod", 0.3, outlines={"rod": cube((0.5, 0, 0), 0.5)}).svg())
    with pytest.raises(mbd.InputError, match="outline of 'rod'"):
        mbd.free_body(model, result, "rod", outlines={"rod": [1, 2, 3]})


def test_a_slanted_cube_shows_nine_edges():
    view = np.linalg.qr([[1.0, 2, 3], [-2, 1, 1], [1, -1, 2]])[0]
    assert len(Solids([cube(ORIGIN, 100.0) @ view], 1.5).visible_edges()) == 9


def test_one_solid_hides_the_edges_of_another():
    near, far = cube((0, 0, 200), 50.0), cube((50, 0, 0), 20.0)
    edges = Solids([near, far], 1.5).visible_edges()
    lengths = np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1)
    # Face on, each line of a cube's outline is two edges. Half of the far cube shows.
    assert lengths.sum() == pytest.approx(2 * (400 + 40 + 2 * 20), abs=8)


@pytest.mark.slow
def test_a_body_with_nothing_on_it_is_drawn():
    model = mbd.Model(bodies=[block("lone", 1)])
    for found in (mbd.interactions(model), mbd.free_body(model, None, "lone"), mbd.roadmap(model)):
        check_drawing(found.svg())


@pytest.mark.parametrize("colours", COLOURS.values())
def test_colours_read_against_the_paper(colours):
    def luminance(colour):
        linear = ((np.array(list(bytes.fromhex(colour[1:]))) / 255 + 0.055) / 1.055) ** 2.4
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    for name in colours.keys() - {"paper", "fill", "marked"}:
        ratio = luminance(colours[name]) / luminance(colours["paper"])
        assert max(ratio, 1 / ratio) >= 4.5, name


def test_the_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mbd.save(problems.disc_in_drum(), "drum.json")

    def answer(*arguments):
        assert main([arguments[0], "drum.json", *arguments[1:], "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert answer("planarity")["dynamics"] is True
    assert answer("interactions", "--dimensions", "3", "--out", "a.svg")["equations"] == 12
    assert answer("roadmap", "--unknown", "motor.effort", "--numbers", "--out", "b.svg")["steps"][1][
        "bodies"
    ] == ["disc"]
    free = answer("freebody", "--body", "disc", "--body", "arm", "--time", "0.02", "--out", "c.svg")
    assert (free["time"], free["balanced"]) == (0.02, True)
    for name in "abc":
        check_drawing(Path(f"{name}.svg").read_text(encoding="utf-8"))
    assert (
        main(["interactions", "drum.json"]) == 0 and "6 equations for 6 unknowns" in capsys.readouterr().out
    )
    for wrong in (
        ["--body", "disk"],
        ["--body", "disc", "--out", "c.png"],
        ["--body", "disc", "--time", "-1"],
    ):
        assert main(["freebody", "drum.json", *wrong]) == 2
