"""Small designs whose clashes and loads have closed forms. Shapes are in mm."""

import math

from freecad_mbd.document.session import import_freecad

App = import_freecad()

import freecad_mbd as mbd  # noqa: E402
from freecad_mbd.document.study import create_study, set_joint  # noqa: E402
from freecad_mbd.examples.building import ORIGIN, Builder, X, Z, box, cylinder, fused, turned  # noqa: E402
from freecad_mbd.examples.machine_parts import threaded_nut, threaded_rod  # noqa: E402

ARM, HALF_WIDTH, POST = 200.0, 5.0, 4.0
# The radial play along the normal of a flank, where the helix is steepest, m.
THREAD_CLEARANCE = 1e-4 / math.sqrt(4 + 3 * (1.5 / (math.tau * 4.288)) ** 2)


def post(x, y, radius=POST):
    return cylinder(radius, (x, y, -20), (x, y, 20))


def whirling_arm(obstacle, drive="60 rpm * t", pin=6.0, **settings):
    """An arm along x with a bore of radius 6, which turns about z on a pin and lies on a shoulder."""
    builder = Builder()
    stand = fused(cylinder(15, (0, 0, -30), (0, 0, -5)), cylinder(pin, (0, 0, -5), (0, 0, 10)))
    base = builder.part("Base", stand, grounded=True)
    eye, bore = (cylinder(radius, (0, 0, -5), (0, 0, 5)) for radius in (12, 6))
    arm = builder.part("Arm", fused(box((ARM, 2 * HALF_WIDTH, 10), (ARM / 2, 0, 0)), eye, holes=[bore]))
    if obstacle is not None:
        builder.part("Post", obstacle)
    hinge = builder.joint("Revolute", "Hinge", base, arm)
    study = create_study(builder.finish(), **{"analysis": "kinematic", "step": 0.02} | settings)
    set_joint(study, hinge, drive=mbd.Drive(position=drive))
    return study


def grazing_angle(distance, radius=POST):
    """By how much the arm's middle is short of a post when its side meets it."""
    return math.asin((radius + HALF_WIDTH) / distance)


def shuttle(shape, obstacle, drive, **settings):
    """A part that slides along x past a fixed one."""
    builder = Builder()
    wall = builder.part("Wall", obstacle, grounded=True)
    guide = builder.joint("Slider", "Guide", wall, builder.part("Shuttle", shape), axis=X)
    study = create_study(builder.finish(), **{"analysis": "kinematic", "step": 0.1} | settings)
    set_joint(study, guide, drive=mbd.Drive(position=drive))
    return study


def nut_on_screw_joint(lowered=0.0, lead=1.5):
    """M10 x 1.5 with 0.1 mm of radial play, turned twice. Its flanks are THREAD_CLEARANCE apart."""
    builder = Builder()
    bolt = builder.part("Bolt", threaded_rod(10, 1.5, 14, -12), grounded=True)
    nut = builder.part("Nut", threaded_nut(10, 1.5, 16, 6, 0.1).translated(App.Vector(0, 0, -lowered)))
    thread = builder.joint("Cylindrical", "Thread", bolt, nut)
    builder.joint("Screw", "Lead", bolt, nut, Distance=lead)
    study = create_study(builder.finish(), analysis="kinematic", end_time=1)
    set_joint(study, thread, drive=mbd.Drive(position="-120 rpm * t"))
    return study


def hinged_bar(shape, angle=0.0, drive="100 * t", linked=False, **settings):
    """A bar on a hinge about z at its own origin, without gravity. A link stands in a placed assembly."""
    builder = Builder()
    at = (30, -20, 10) if linked else ORIGIN
    base = builder.part("Base", box((10, 10, 10), (0, 0, -50)), turned(at, Z, 0), grounded=True)
    if linked:
        source = builder.document.addObject("Part::Feature", "Source")
        source.Shape, source.Placement = shape, turned((500, 0, 0), (1, 2, 3), 40)
        bar = builder.assembly.newObject("App::Link", "Link")
        bar.LinkedObject, bar.Label, bar.Placement = source, "Bar", turned(at, Z, angle)
    else:
        bar = builder.part("Bar", shape, turned(at, Z, angle))
    pin = builder.joint("Revolute", "Pin", base, bar, at, angle=angle)
    builder.assembly.Placement = turned((0, 70, 0) if linked else ORIGIN, Z, 0)
    settings = {"analysis": "kinematic", "gravity": ORIGIN, "end_time": 0.01, "step": 0.005} | settings
    study = create_study(builder.finish(), **settings)
    set_joint(study, pin, drive=mbd.Drive(position=drive))
    return study


def bolted_disc(count, with_ring=False, drive="10 * t"):
    """A disc on a hinge about z, with fixed joints on a circle of radius 4 mm * count, or 40 at least.

    Each holds a bolt whose head has a radius of 6.5, or all hold one ring.
    """
    builder, radius = Builder(), max(4 * count, 40)
    places = [
        (radius * math.cos(a), radius * math.sin(a)) for a in (math.tau * n / count for n in range(count))
    ]
    holes = [cylinder(4, (x, y, -1), (x, y, 21)) for x, y in places]

    def annulus(bore, z):
        return cylinder(radius + 15, (0, 0, z), (0, 0, z + 10)).cut(
            [*holes, post(0, 0, bore).translated((0, 0, 5))]
        )

    base = builder.part("Base", post(0, 0, 20), grounded=True)
    disc = builder.part("Disc", annulus(20, 0))
    hub = builder.joint("Revolute", "Hub", base, disc)
    ring = builder.part("Ring", annulus(radius - 15, 10)) if with_ring else None
    bolt = fused(cylinder(4, (0, 0, -5), (0, 0, 10)), cylinder(6.5, (0, 0, 10), (0, 0, 15)))
    for number, (x, y) in enumerate(places):
        held = ring or builder.part(f"Bolt{number}", bolt, turned((x, y, 0), Z, 0))
        builder.joint("Fixed", f"Held{number}", disc, held, (x, y, 10))
    study = create_study(builder.finish(), analysis="kinematic", end_time=0.1, step=0.05)
    set_joint(study, hub, drive=mbd.Drive(position=drive))
    return study


def design_of(document):
    """All that a check must leave as it is."""
    return [(obj.Name, obj.Content, "Touched" in obj.State) for obj in document.Objects]
