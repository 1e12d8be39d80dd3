"""Making a part flexible in the body's settings, and running it, as a user does."""

import random
import re

import FreeCAD as App
import pytest
from gui_driver import (
    click,
    command,
    dock,
    page,
    pause_at,
    run,
    screenshot,
    spin,
    tab,
    verdict,
    wait_until,
    widget,
)
from gui_editing import choose, double_click, face, message, ok, plain_document, select, tick, type_in
from gui_results import scene_text

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, result_is_current, set_body, stored_result
from freecad_mbd.document.study.study_reader import read_study
from freecad_mbd.examples.building import box, cylinder


def test_a_tick_and_a_picked_seat_give_a_run_with_stress():
    document = plain_document(
        "Beam", Wall=box((20, 80, 80), (-10, 0, 0)), Bar=box((400, 20, 10), (200, 0, 0))
    )
    study = create_study(document, analysis="static", gravity=(0, 0, 0))
    add(study, mbd.Fixed("Clamp", bodies=("ground", "Bar"), point=(0, 0, 0)))
    add(study, mbd.Torque("Twist", body="Bar", vector=(0, 10, 0)))
    select(document.Bar)
    command("Multibody_Body")
    tick("Flexible")
    assert "steel" in widget("Stiffness").text()
    click("FlexibleMore")
    tick("UseElementSize")
    tick("UseModes")
    click("Seat2Pick")
    select(face(document.Wall, lambda each: each.BoundBox.XMin > -1))
    assert "face of 'Bar'" in message()
    select(face(document.Bar, lambda each: each.BoundBox.XMin > 399))
    assert widget("Seat2Faces").text().startswith("Face")
    click("Seat2Pick")
    screenshot("flexible_panel")
    ok()
    (obj,) = document.getObjectsByLabel("Flexible: Bar")
    assert read_study(study).model.flexible[0].mesh is None
    double_click(obj)
    type_in("ElementSize", "20 mm")
    ok()
    assert read_study(study).model.flexible[0].element_size == pytest.approx(0.02)
    run()
    stress = stored_result(study).flexible["Bar"].stress_at((0.2, 0, 0.005))[-1]
    assert stress == pytest.approx(10 / (0.02 * 0.01**2 / 6), rel=0.01) and result_is_current(study)


def test_a_material_that_is_chosen_gives_all_its_elastic_constants():
    document = plain_document("Link", Bar=box((400, 20, 10), (200, 0, 0)))
    study = create_study(document)
    add(study, mbd.Fixed("Clamp", bodies=("ground", "Bar"), point=(0, 0, 0)))
    select(document.Bar)
    command("Multibody_Body")
    tick("Flexible")
    choose("Material", "PA6-Generic")
    ok()
    (part,) = read_study(study).model.flexible
    assert (part.modulus, part.poisson, part.yield_strength) == pytest.approx((2.93e9, 0.39, 70.5e6))


def test_a_run_is_cancelled_while_its_part_is_reduced():
    length = random.uniform(800, 900)  # so that it is not in the cache
    document = plain_document("Shaft", Rod=cylinder(10, (0, 0, 0), (length, 0, 0)))
    study = create_study(document, analysis="static")
    add(study, mbd.Fixed("Clamp", bodies=("ground", "Rod"), point=(0, 0, 0)))
    set_body(study, "Rod", flexible=True)
    command("Multibody_Run")
    job = dock().runner.job
    wait_until(lambda: "Reducing 'Rod'" in job.status.text() and job.progress.value() >= 5)
    spin(1.5)
    job.cancel.click()
    assert verdict() == "Cancelled" and stored_result(study) is None


def test_two_flexible_parts_run_play_and_vibrate_in_imperial_units():
    document = plain_document(
        "Beams", Inner=box((200, 20, 10), (100, 0, 0)), Outer=box((200, 20, 10), (300, 0, 0))
    )
    study = create_study(document, analysis="static", gravity=(0, 0, 0))
    add(study, mbd.Fixed("Clamp", bodies=("ground", "Inner"), point=(0, 0, 0)))
    add(study, mbd.Fixed("Weld", bodies=("Inner", "Outer"), point=(0.2, 0, 0)))
    add(study, mbd.Force("Push", body="Outer", point=(0.4, 0, 0), vector=(0, 0, -100)))
    for name in ("Inner", "Outer"):
        set_body(study, name, flexible=True, element_size=0.02)
    schema = App.Units.getSchema()
    App.Units.setSchema(int(App.Units.Scheme.ImperialDecimal))
    try:
        run()
        stress = tab("stress")
        assert "von Mises stress, psi" in scene_text()
        table = page("summary").split("Flexible bodies")[1]
        assert "Inner" in table and "Outer" in table and "psi" in table and "MPa" not in table
        stress = tab("stress")
        widget("flexible_body").setCurrentIndex(1)
        click("peak")
        figures = widget("point_figures").text()
        found = float(re.search(r"Peak von Mises stress\D*([\d.]+) psi", figures)[1])
        assert stress.found.body == "Outer" and found == pytest.approx(60e6 / 6894.757, rel=0.05)
        screenshot("two_flexible_parts")
        command("Multibody_Modes")
        assert "lowest frequency" in verdict()
        first, second, *_ = (motion.result for motion in dock().session.findings.motions)
        assert 1 / first.time[-1] == pytest.approx(52.22, rel=0.01)
        assert second.flexible["Outer"].part is first.flexible["Outer"].part
        pause_at(0.25 * first.time[-1])
        assert "von Mises" in scene_text()
    finally:
        App.Units.setSchema(schema)
