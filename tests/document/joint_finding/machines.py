"""Small machines as plain parts, drawn as their makers would. Each gives its shapes by name, in mm.

The names tell nothing that Find Joints reads, unless that is what is tested.
"""

import math

from freecad_mbd.document.session import App, Part
from freecad_mbd.examples.building import box, cylinder, fused, pin, polygon, sphere, vector


def document_of(shapes, placement=None):
    document = App.newDocument("Machine")
    for name, shape in shapes.items():
        part = document.addObject("Part::Feature", name)
        part.Shape = Part.makeCompound([shape])
        part.Placement = placement or App.Placement()
    document.recompute()
    return document


def ring(outer, inner, x, z, y):
    return pin(outer, x, z, y).cut(pin(inner, x, z, y))


def bar(start, end, y, bores=(5, 5), width=20):
    """A link in the XZ plane with round ends. A bore of 0 is none."""
    (x0, z0), (x1, z1) = start, end
    scale = width / 2 / math.dist(start, end)
    dx, dz = (z0 - z1) * scale, (x1 - x0) * scale
    corners = [(x0 + dx, z0 + dz), (x1 + dx, z1 + dz), (x1 - dx, z1 - dz), (x0 - dx, z0 - dz)]
    web = polygon([(x, y[0], z) for x, z in corners]).extrude(vector((0, y[1] - y[0], 0)))
    holes = [pin(radius, *at, y) for radius, at in zip(bores, (start, end), strict=True) if radius]
    return fused(web, pin(width / 2, *start, y), pin(width / 2, *end, y), holes=holes)


def wall(*holes, y=(-10, 0), length=300):
    """An upright plate on a foot. Each hole is its radius, x and z."""
    plate, foot = box((length, y[1] - y[0], 200), (50, sum(y) / 2, 0)), box((length, 120, 10), (50, 0, -105))
    return fused(plate, foot, holes=[pin(*hole, y) for hole in holes])


def screw(radius, x, z, y):
    """Its head is at y[1]."""
    return fused(pin(radius, x, z, y), pin(1.7 * radius, x, z, (y[1], y[1] + 1.5 * radius)))


def four_bar(pin_radius=4.9):
    a, b, c, d = (0, 0), (20, 35), (120, 70), (130, 0)
    return {
        "A": wall((5, *a), (5, *d)),
        "B": bar(a, b, (1, 9)),
        "C": bar(b, c, (10, 18)),
        "D": bar(d, c, (1, 9)),
        **{f"P{i}": pin(pin_radius, *at, (-10, 9)) for i, at in enumerate((a, d))},
        **{f"Q{i}": pin(pin_radius, *at, (1, 18)) for i, at in enumerate((b, c))},
    }


def four_bar_without_pins():
    return {name: shape for name, shape in four_bar().items() if len(name) == 1}


def four_bar_with_a_tight_stud():
    """The stud is part of its link, and is drawn a little larger than its bore."""
    shapes = four_bar_without_pins()
    return shapes | {"B": fused(bar((0, 0), (20, 35), (1, 9), (5, 0)), pin(5.1, 20, 35, (9, 18)))}


def bolted_bracket(bolts=((-20, 0), (20, 0))):
    """A lever on a shoulder bolt with a washer and a nut, on a bracket that is screwed to a wall."""
    plate = fused(box((70, 8, 90), (0, 4, 30)), holes=[*(pin(3.3, *at, (0, 8)) for at in bolts)])
    shapes = {
        "A": wall(*((2.5, *at) for at in bolts)),
        "B": fused(plate, pin(4, 0, 60, (8, 28))),
        "C": bar((0, 60), (90, 60), (9, 17), (4.1, 0)),
        "W": ring(8, 4.2, 0, 60, (17.2, 18.8)),
        "N": ring(7, 3.4, 0, 60, (18.8, 25)),
    }
    return shapes | {f"S{i}": screw(3, *at, (-8, 8)) for i, at in enumerate(bolts)}


def bracket_in_slots():
    """Slots in which screws clamp a bracket are for adjusting it."""
    slots = [bar((x - 8, 0), (x + 8, 0), (0, 8), (0, 0), 6.6) for x in (-20, 20)]
    shapes = bolted_bracket()
    shapes["B"] = fused(box((70, 8, 90), (0, 4, 30)), pin(4, 0, 60, (8, 28)), holes=slots)
    return {name.replace("S", "Screw"): shape for name, shape in shapes.items()}


def keyed_crank():
    key = box((4, 10, 4), (0, 7, 8))
    return {
        "A": wall((8.05, 0, 0), y=(-30, 0)),
        "B": fused(pin(8, 0, 0, (-45, 12)), holes=[key, box((4, 10, 4), (0, -37, 8))]),
        "C": fused(bar((0, 0), (70, 0), (1, 12), (8.05, 0), 30), holes=[box((4, 11, 4.4), (0, 6.5, 8))]),
        "D": fused(ring(60, 8.05, 0, 0, (-43, -31)), holes=[box((4, 12, 4.4), (0, -37, 8))]),
        "K0": key,
        "K1": box((4, 10, 4), (0, -37, 8)),
    }


def cross_pinned_crank():
    dowel = cylinder(1.5, (0, 6, -15), (0, 6, 15))
    return {
        "A": wall((8, 0, 0), y=(-30, 0)),
        "B": fused(pin(8, 0, 0, (-30, 12)), holes=[dowel]),
        "C": fused(bar((0, 0), (70, 0), (1, 12), (8, 0), 30), holes=[dowel]),
        "P": dowel,
    }


def shaft_in_bushes():
    return {
        "A": wall((11, 0, 0), y=(-40, 0)),
        "B": fused(bar((0, 0), (70, 0), (1, 12), (0, 0), 30), pin(8, 0, 0, (-40, 1))),
        "U0": ring(11, 8, 0, 0, (-40, -28)),
        "U1": ring(11, 8, 0, 0, (-12, 0)),
    }


def shaft_in_a_ball_bearing():
    """The rings and the balls are parts of their own."""
    groove = Part.makeTorus(15, 3, vector((0, -5, 0)), vector((0, 1, 0)))
    turns = [i * math.tau / 7 for i in range(7)]
    return {
        "A": wall((21, 0, 0)),
        "B": fused(bar((0, 0), (70, 0), (1, 12), (0, 0), 30), pin(9, 0, 0, (-10, 1))),
        "O": ring(21, 17, 0, 0, (-10, 0)).cut(groove),
        "I": ring(13, 9, 0, 0, (-10, 0)).cut(groove),
        **{
            f"R{i}": sphere(3, (15 * math.cos(turn), -5, 15 * math.sin(turn))) for i, turn in enumerate(turns)
        },
    }


def ram():
    """A boom that is lifted by a cylinder, whose piston is a part of its own."""

    def along(radius, start, end):
        return cylinder(radius, (start, 16, -60), (end, 16, -60))

    def eye(x):
        return pin(10, x, -60, (10, 22))

    return {
        "A": fused(wall((5, 160, 60), length=400), pin(5, -60, -60, (0, 22))),
        "B": fused(
            bar((160, 60), (160, -60), (1, 9), (0, 0)), pin(5, 160, 60, (-10, 1)), pin(5, 160, -60, (9, 22))
        ),
        "C": fused(
            along(14, -52, 80),
            eye(-60),
            holes=[along(11, -45, 70), along(5, 70, 80), pin(5, -60, -60, (0, 30))],
        ),
        "D": fused(along(5, 10, 152), eye(160), holes=[pin(5, 160, -60, (0, 30))]),
        "E": along(11, 0, 24).cut(along(5, 10, 24)),
    }


def carriage_on_rods():
    """The blocks at the rods' ends merely stand on the plate."""
    rods = [cylinder(5, (-150, y, 30), (150, y, 30)) for y in (-25, 25)]
    return {
        "A": box((320, 100, 10), (0, 0, -5)),
        "B": fused(box((60, 80, 30), (20, 0, 30)), holes=rods),
        "E0": fused(box((15, 80, 45), (-142.5, 0, 22.5)), holes=rods),
        "E1": fused(box((15, 80, 45), (142.5, 0, 22.5)), holes=rods),
        "R0": rods[0],
        "R1": rods[1],
    }


def dovetail():
    def prism(grow, start, length):
        corners = [(-10 - grow, 0), (10 + grow, 0), (16 + grow, 10), (-16 - grow, 10)]
        return polygon([(start, y, z) for y, z in corners]).extrude(vector((length, 0, 0)))

    return {
        "A": fused(box((300, 80, 20), (0, 0, -10)), prism(0, -150, 300)),
        "B": box((60, 60, 25), (0, 0, 12.5)).cut(prism(0.1, -150, 300)),
    }


def square_drive():
    """A handle on the square end of a spindle."""
    square = box((10, 14, 10), (0, 7, 0))
    return {
        "A": wall((8, 0, 0), y=(-30, 0)),
        "B": fused(pin(8, 0, 0, (-30, 0)), square, pin(40, 0, 0, (-40, -30.5))),
        "C": fused(bar((0, 0), (70, 0), (2, 13), (0, 0), 30), holes=[square]),
    }


def ball_and_socket():
    return {
        "A": box((100, 100, 30), (0, 0, -10)).cut(sphere(12.1)),
        "B": fused(sphere(12), cylinder(4, (0, 0, 0), (30, 0, 80))),
    }


def turntable():
    """An arm as it is sketched: round faces on each other, and no pins."""
    return {
        "A": fused(box((200, 200, 10), (0, 0, -25)), cylinder(50, (0, 0, -20), (0, 0, 0))),
        "B": fused(cylinder(50, (0, 0, 0), (0, 0, 20)), box((220, 30, 30), (80, 0, 35))),
    }


def scotch_yoke():
    slot = bar((25, -45), (25, 45), (10, 18), (0, 0), 10)
    yoke = fused(box((30, 8, 120), (25, 14, 0)), cylinder(4, (40, 14, 0), (220, 14, 0)), holes=[slot])
    guide = box((30, 24, 30), (140, 12, 0)).cut(cylinder(4, (0, 14, 0), (220, 14, 0)))
    return {
        "A": fused(wall((6, 0, 0)), guide),
        "B": fused(pin(45, 0, 0, (1, 9)), pin(6, 0, 0, (-10, 1)), pin(5, 25, 20, (9, 18))),
        "C": yoke,
    }


def servo_arm():
    """The servo is one solid. Its case is bolted to the wall, and the arm to its horn."""
    case, horn = ((-10, -30), (10, -30)), [(5 * x, 5 * z) for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    holes = [*(pin(1.5, *at, (0, 8)) for at in case), *(pin(1, *at, (24, 40)) for at in horn)]
    return {
        "A": wall(*((1.5, *at) for at in case)),
        "Servo": fused(box((30, 24, 50), (0, 12, -12)), pin(9, 0, 0, (24, 27)), holes=holes),
        "B": fused(bar((0, 0), (80, 0), (27, 30), (0, 0)), holes=holes),
    }


def wheel_behind_a_spacer():
    """No axle is drawn."""
    return {"A": wall((3, 0, 0)), "S": ring(10, 3, 0, 0, (0, 15)), "B": ring(60, 3, 0, 0, (15, 25))}


def chain(links):
    """A long arm, whose every link has a cover with four screws."""
    shapes = {"A": wall((5, 0, 0))}
    for i in range(links):
        x, y = 100 * i, (1 + 20 * i, 9 + 20 * i)
        spots = [(x + dx, dz) for dx in (35, 65) for dz in (-5, 5)]
        link = bar((x, 0), (x + 100, 0), y, (0, 5))
        stud = pin(5, x, 0, (y[0] - 20 if i else -10, y[0]))
        shapes[f"L{i}"] = fused(link, stud, holes=[pin(1.25, *at, y) for at in spots])
        cover = box((45, 2, 18), (x + 50, y[1] + 1, 0))
        shapes[f"C{i}"] = fused(cover, holes=[pin(1.7, *at, (y[1], y[1] + 2)) for at in spots])
        shapes |= {f"S{i}_{k}": screw(1.5, *at, (y[0] + 2, y[1] + 2)) for k, at in enumerate(spots)}
    return shapes
