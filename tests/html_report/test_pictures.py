"""The picture of a mechanism, and typesetting."""

import base64
import io
import re

import numpy as np
import pytest
from diagrams.problems import check_drawing, texts
from matplotlib.image import imread
from mechanisms import four_bar, moved, parallelogram, random_placement

import freecad_mbd as mbd
from freecad_mbd.html_report.html_writer import HtmlWriter
from freecad_mbd.html_report.mechanism_picture import MOST_LABELS, picture, view_of
from freecad_mbd.model.bodies import Move
from freecad_mbd.render.drawn_solids import nearest_triangles
from freecad_mbd.render.mathtext import split_terms, typeset


def test_each_pixel_shows_the_nearest_triangle_that_a_ray_hits():
    triangles = np.random.default_rng(1).uniform(-10, 50, (25, 3, 3))
    index, depth = nearest_triangles(triangles, 40, 30)
    to_weights = np.linalg.inv(np.dstack([triangles[..., :2], np.ones((25, 3))]).transpose(0, 2, 1))
    for row, column in np.ndindex(30, 40):
        weights = to_weights @ (column + 0.5, row + 0.5, 1)
        depths = np.where((weights >= 0).all(axis=1), (weights * triangles[..., 2]).sum(axis=1), -np.inf)
        assert index[row, column] == (depths.argmax() if np.isfinite(depths.max()) else -1)
        assert index[row, column] < 0 or depth[row, column] == pytest.approx(depths.max(), abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_a_planar_mechanism_is_seen_face_on_with_gravity_down(seed):
    rotation, shift = random_placement(seed)
    model = moved(four_bar().replace(gravity=(0, -9.81, 0)), rotation, shift)
    camera, is_flat = view_of(model)
    assert is_flat and np.linalg.det(camera.axes) == pytest.approx(1)
    assert abs(camera.axes[2] @ rotation[:, 2]) == pytest.approx(1)
    assert camera.axes[1] == pytest.approx(rotation[:, 1])


def test_a_disc_that_lies_flat_is_seen_from_above():
    disc = mbd.Body("disc", mass=1, com=(0, 0, 0.01), inertia=0.0025 * np.diag([1, 1, 2]))
    floor = mbd.Planar("floor", bodies=("ground", "disc"), point=(0, 0, 0), axis=(0, 0, 1))
    shown = texts(picture(mbd.Model(bodies=[disc], joints=[floor], gravity=(0, 0, -9.81)), {}))
    assert {"X", "Y"} <= set(shown) and "Z" not in shown


def test_parts_are_shown_where_the_run_starts():
    drawn = np.array([[(0, 0, 0), (1, 0, 0), (0, 0, 0.2)]], dtype=float)

    def shape(move):
        model = mbd.Model(bodies=[mbd.Body("bar", mass=1, closing_move=move)])
        data = re.search(r'base64,([^"]*)', picture(model, {"bar": drawn}))[1]
        return imread(io.BytesIO(base64.b64decode(data))).shape

    (low, wide, _), (tall, narrow, _) = shape(None), shape(Move(axis=(0, 1, 0), angle=np.pi / 2))
    assert wide > 2 * low and tall > 2 * narrow


@pytest.mark.parametrize("loops", [1, 6, 100])
def test_labels_lie_in_the_picture_and_clear_of_each_other(loops):
    model = parallelogram(loops)
    check_drawing(svg := picture(model, {}))
    names = {element.name for element in (*model.bodies, *model.joints)}
    assert 7 <= len(names & set(texts(svg))) <= MOST_LABELS


def test_formulas_are_cut_only_outside_brackets():
    latex = r"\left(I + m d^{2}\right) \ddot{\theta} - \frac{a - b}{c} = -F"
    assert split_terms(latex) == [r"\left(I + m d^{2}\right) \ddot{\theta}", r"- \frac{a - b}{c}", "= -F"]


def test_long_brackets_and_fractions_are_opened_so_that_they_wrap():
    long = " + ".join(rf"m_{{{i}}} \sin\left(\theta - {i}\right)" for i in range(12))
    latex = rf"x = k \frac{{2 \left({long}\right) y}}{{a - b}} z"
    assert max(term.width for term in typeset(latex)) < 2000
    joined = re.sub(r"\\left|\\right| ", "", "".join(split_terms(latex)))
    assert joined == re.sub(r"\\left|\\right| ", "", f"x = k [2 ({long}) y]/[a - b] z")


def test_what_cannot_be_typeset_is_shown_as_text():
    assert HtmlWriter().math(r"\nonsense{<b>}") == r"<code>\nonsense{&lt;b&gt;}</code>"
