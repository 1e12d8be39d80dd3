"""A cable that is picked, edited and played, and a payload."""

import numpy as np
import pytest
from gui_driver import click, command, pause_at, run, screenshot
from gui_editing import choose, double_click, markers, ok, pick, refused, select, tick, type_in
from gui_hoist import hoist
from gui_results import drawn_lines

import freecad_mbd as mbd
from freecad_mbd.document.objects.catalogue import children
from freecad_mbd.gui.playback.overlays import SPRING_COLOUR


def test_a_cable_is_picked_from_end_to_end_and_drawn_in_playback():
    made = hoist()
    select(made.picks[0])
    command("Multibody_Cable")
    assert "two ends" in refused()
    for item in (made.picks[2], made.picks[1]):
        pick(item)
    tick("RoutePick")
    tick("Route3Up")
    screenshot("cable")
    ok()
    (line,) = next(glyph for glyph in markers() if glyph.icon == "Multibody_Cable").lines
    assert line[[0, -1]] == pytest.approx(np.array([(-0.05, 0, -0.3), (0.05, 0, -0.4)]))
    assert line[:, 2].max() == pytest.approx(0.05, abs=1e-3)

    obj, steps = list(children(made.study))[-1], made.document.UndoCount
    double_click(obj)
    ok()
    assert made.document.UndoCount == steps
    double_click(obj)
    tick("Route2More")
    choose("Route2Grips", "No")
    ok()
    assert mbd.load(made.study).forces[0].route[1].grips is False
    assert obj.Route2Pick[0] == made.sheave

    select(made.picks[2])
    command("Multibody_Payload")
    type_in("Mass", "5 kg")
    tick("More")
    for entry, value in (("XX", 2), ("YY", 2), ("XY", 1)):
        type_in(f"Inertia{entry}", f"{value} kg*m^2")
    ok()
    assert mbd.load(made.study).forces[1].inertia[1] == pytest.approx((1, 2, 0))
    result = mbd.simulate(mbd.load(made.study))
    assert result["Cable.tension"] == pytest.approx(15 * 9.81)
    run()
    click("play")
    pause_at(0.5)
    (line,) = drawn_lines(SPRING_COLOUR)
    assert line[-1] == pytest.approx(
        (50, 0, -400 + 1000 * np.ptp(result["Load.z"]) * np.sign(result["Load.vz"][0]))
    )
    screenshot("play-cable")
    click("rest")
