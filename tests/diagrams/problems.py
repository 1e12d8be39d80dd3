"""The textbook problems, and checks that hold for any roadmap and any drawing. Planar ones move in XY."""

import itertools
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, bar, block, pin, slider

import freecad_mbd as mbd

SVG = "{http://www.w3.org/2000/svg}"


def whirling_bar(m=1.5, L=0.6, b=0.7, W=3.0):
    tip = (L * math.sin(b), 0, -L * math.cos(b))
    return mbd.Model(
        bodies=[mbd.Body("support", mass=0), bar("bar", ORIGIN, tip, m)],
        joints=[
            pin("spin", "ground", "support", drive=mbd.Drive(velocity=W)),
            pin("hinge", "support", "bar", axis=Y),
        ],
        contacts=[mbd.PointPlane("tip", body="bar", point=tip, plane_point=tip, plane_normal=Z)],
        gravity=(0, 0, -G),
    )


def disc_on_wall(mu, m=2.0, R=0.1, F=3.0, b=0.5):
    wall = {"plane_point": (0, -R, 0), "plane_normal": Y, "friction": mbd.Friction(static=mu)}
    return mbd.Model(
        bodies=[mbd.Body("disc", mass=m, inertia=m * R * R / 4 * np.diag([1, 1, 2]))],
        joints=[mbd.Planar("floor", bodies=("ground", "disc"), point=ORIGIN, axis=Z)],
        contacts=[mbd.CirclePlane("rim", body="disc", point=ORIGIN, axis=Z, radius=R, **wall)],
        forces=[mbd.Force("push", body="disc", point=ORIGIN, vector=(F * math.cos(b), -F * math.sin(b), 0))],
    )


def skidding_ring(mu=0.3, R=0.2, v=2.0):
    floor = {"plane_point": (0, -R, 0), "plane_normal": Y, "friction": mbd.Friction(static=mu)}
    return mbd.Model(
        bodies=[mbd.Body("ring", mass=1, inertia=R * R / 2 * np.diag([1, 1, 2]), velocity=(v, 0, 0))],
        contacts=[mbd.CirclePlane("tread", body="ring", point=ORIGIN, axis=Z, radius=R, **floor)],
        gravity=DOWN,
    )


def hanging_plate(a=0.6, L=0.4):
    x, y = L * math.sin(a), -L * math.cos(a)
    return mbd.Model(
        bodies=[block("plate", 4, (x + 0.15, y - 0.07)), mbd.Body("left", mass=0), mbd.Body("right", mass=0)],
        joints=[
            pin("a", "ground", "left"),
            pin("b", "left", "plate", (x, y)),
            pin("c", "plate", "right", (x + 0.3, y)),
            pin("d", "ground", "right", (0.3, 0)),
        ],
        gravity=DOWN,
    )


def disc_in_drum(q=0.3, m=1.5, R=0.2, r=0.07, mu=0.3):
    out = np.array([math.sin(q), -math.cos(q), 0])
    drum = {"cylinder_point": ORIGIN, "cylinder_axis": Z, "cylinder_radius": R + r, "inside": True}
    inertia = m * r * r / 4 * np.diag([1, 1, 2])
    return mbd.Model(
        bodies=[
            mbd.Body("disc", mass=m, com=R * out, inertia=inertia, angular_velocity=(0, 0, -25)),
            mbd.Body("arm", mass=0),
        ],
        joints=[
            mbd.PinSlot("slot", bodies=("arm", "ground"), point=ORIGIN, axis=out, axis2=(0, 0, -1)),
            pin("motor", "arm", "disc", R * out, drive=mbd.Drive(velocity=-25)),
        ],
        contacts=[
            mbd.CircleCylinder(
                "rim", body="disc", point=R * out, axis=Z, radius=r, friction=mbd.Friction(static=mu), **drum
            )
        ],
        gravity=DOWN,
    )


def towed_boat():
    springs = [
        mbd.SpringDamper(name, bodies=("ship", "arm"), points=((1, y, 0), (1, 0, 0)), stiffness=10)
        for name, y in (("port", 0.5), ("starboard", -0.5))
    ]
    return mbd.Model(
        bodies=[block("ship", 20, (2, 0)), mbd.Body("arm", mass=0), block("boat", 2, moment=0.03)],
        joints=[
            slider("course", "ground", "ship", (2, 0), drive=mbd.Drive(velocity=0.3)),
            slider("sway", "ship", "arm", (1, 0), Y),
            pin("yaw", "arm", "boat", initial=0.5),
        ],
        forces=[
            *springs,
            mbd.TorsionSpring("yaw spring", joint="yaw", stiffness=0.2, rest_angle=0),
            mbd.Drag("drag", body="boat", point=(0.1 * math.cos(0.5), 0.1 * math.sin(0.5), 0), damping=4),
        ],
    )


def door():
    balls = [
        mbd.Spherical(name, bodies=("ground", "door"), point=(0, 0, z))
        for name, z in (("top", 0.8), ("bottom", -0.8))
    ]
    return mbd.Model(bodies=[block("door", 20, 0.4 * np.array(X), 1.0)], joints=balls, gravity=(0, 0, -G))


def check_roadmap(found, result, index):
    """Each equation holds, and uses only what is found by then. Values are those of the channels."""
    values = {}
    for step in found.steps:
        values |= {name: value for name, (value, _) in step.values.items()}
    largest = max(map(abs, values.values()), default=0.0)
    known = set()
    for step in found.steps:
        known |= set(step.values)
        for equation in step.equations:
            assert set(equation.terms) <= known | set(step.eliminates), equation.numbers
            if known >= set(equation.terms):
                terms = [equation.constant, *(f * values[name] for name, f in equation.terms.items())]
                noise = 1e-7 * largest * max(map(abs, equation.terms.values())) + 1e-9
                assert abs(sum(terms)) <= 1e-6 * max(map(abs, terms)) + noise, equation.numbers
    for name, value in values.items():
        if name in result and (".acceleration" in name or ".effort" in name or name.endswith(".normal")):
            assert value == pytest.approx(result[name][index], rel=1e-6, abs=1e-7 * largest), name


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def check_drawing(svg):
    """It is SVG Tiny, and its texts, as measured in a real font, lie inside it and apart."""
    root = ElementTree.fromstring(svg)
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags <= {"svg", "title", "g", "rect", "circle", "path", "polyline", "text"}
    assert not any({"class", "style", "id"} & set(element.attrib) for element in root.iter())
    assert "nan" not in svg and "inf" not in svg
    left, top, width, height = map(float, root.get("viewBox").split())
    boxes = []
    for text in root.iter(f"{SVG}text"):
        x, y, font = (float(text.get(key)) for key in ("x", "y", "font-size"))
        properties = FontProperties(family="DejaVu Sans", size=font, weight=text.get("font-weight"))
        half = TextToPath().get_text_width_height_descent(text.text, properties, False)[0] / 2
        boxes.append((x - half, x + half, y - 0.8 * font, y + 0.22 * font, text.text))
        assert left < x - half and x + half < left + width and top < y - font and y < top + height
    for a, b in itertools.combinations(boxes, 2):
        assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2], (a[4], b[4])
