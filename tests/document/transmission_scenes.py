"""Two wheels in bearings 'Input' and 'Output', with the coupling 'Mesh'. Shapes are about z, in mm."""

from document.documents import App

from freecad_mbd.examples.building import Builder, X, Y, Z, box, cylinder, frame, fused, revolved, turned


def shafted(wheel):
    return fused(wheel, cylinder(4, (0, 0, -40), (0, 0, 40)))


def pulley(*outline):
    """From its radii and levels."""
    return revolved([(r, 0, z) for r, z in ((0, outline[0][1]), *outline, (0, outline[-1][1]))], Z)


def geared(kind, first, second, end, end2, typed, placements=(None, None), labels=("First", "Second"), way=1):
    """Each end is a point and an axis. With `way` -1 the coupling names the second wheel first."""
    builder = Builder("Drive")
    base = builder.part("Base", box((5, 5, 5), (0, 0, -80)), grounded=True)
    wheels = [builder.part(*each) for each in zip(labels, (first, second), placements, strict=True)]
    for name, wheel, place in zip(("Input", "Output"), wheels, (end, end2), strict=True):
        builder.joint("Revolute", name, base, wheel, *place)
    (end, end2), (radius, radius2) = (end, end2)[::way], typed[::way]
    builder.joint(
        kind, "Mesh", *wheels[::way], *end, at2=end2[0], axis2=end2[1], Distance=radius, Distance2=radius2
    )
    return builder.finish()


def gear_pair(first, second, distance, typed, picked=0, kind="Gears"):
    ends = ((0, 0, picked), Z), ((distance, 0, picked), Z)
    return geared(kind, first, second, *ends, typed, (App.Placement(), turned((distance, 0, 0), Z, 0)))


def belt_drive(first, second, typed):
    return gear_pair(first, second, 200, typed, kind="Belt")


def worm_drive(worm, wheel, teeth, is_wheel_first=False):
    """The worm lies along x, 40 mm above its wheel, which turns about y."""
    ends, places = (((-30, 0, 40), X), ((0, 5, 0), Y)), (frame((0, 0, 40), X), frame((0, 0, 0), Y))
    return geared(
        "Gears", worm, wheel, *ends, (1, teeth), places, ("Worm", "Wheel"), -1 if is_wheel_first else 1
    )
