"""A gripper lifts a block by friction alone, and drops it when its grip fades."""

from __future__ import annotations

from ..document.session import App
from ..document.study import add, create_study, set_body, set_collision, set_joint
from ..model import Drive, Effort, Friction
from ..model.laws import Moves, Segment
from .building import BLUE, GREEN, ORANGE, PALE, Builder, Z, box, cylinder, fused

MASS = 1.0  # kg
_LIFT = Moves((Segment("dwell", duration=0.4), Segment("cycloidal", travel=50, duration=0.8)), unit="mm")

DESCRIPTION = """\
A jaw pushes a block of 1 kg against the hand's fixed finger with F = 20 N, and the hand lifts it by 50 mm. \
Nothing holds the block but friction, with mu = 0.4. From 1.5 s on the grip fades by 20 N a second.

Look at Block.z, and at the force and the slip of Jaw_Block. The two pads hold up to 2 mu F, so the block \
starts to slide at F = 12.26 N, which is at 1.887 s, and drops back on the table. In the study "Weak grip" \
F is 12 N: the pads slide up the block, and Lift.effort carries only 9.6 N of its weight."""


def build() -> App.Document:
    builder = Builder("Gripper")
    table = builder.part("Table", box((240, 190, 12), (0, 25, -6)), colour=PALE, grounded=True)
    column = builder.part("Column", cylinder(12, (0, 85, 0), (0, 85, 220)), grounded=True)
    rail = cylinder(5, (-32, 0, 112), (70, 0, 112))
    hand = builder.part(
        "Hand",
        fused(
            box((10, 30, 120), (-27, 0, 80)),
            box((112, 30, 14), (24, 0, 137)),
            box((10, 30, 40), (75, 0, 120)),
            box((36, 90, 30), (0, 60, 145)),
            rail,
            holes=[cylinder(12, (0, 85, 0), (0, 85, 220))],
        ),
        colour=BLUE,
    )
    finger = fused(box((10, 30, 104), (31, 0, 72)), box((24, 30, 24), (38, 0, 112)), holes=[rail])
    jaw = builder.part("Jaw", finger, colour=ORANGE)
    block = builder.part("Block", box((40, 40, 80), (0, 0, 40)), colour=GREEN)
    lift = builder.joint("Slider", "Lift", column, hand, (0, 85, 145), Z)
    builder.joint("Slider", "Close", hand, jaw, (38, 0, 112), (-1, 0, 0))
    document = builder.finish()

    fading = "20 N * (smoothstep(t, 0, 0.3) - clamp(t - 1.5, 0, 0.8))"
    for label, grip, end_time in (("Study", fading, 2.5), ("Weak grip", "12 N * smoothstep(t, 0, 0.3)", 1.4)):
        study = create_study(
            document, label=label, description=DESCRIPTION, end_time=end_time, step=0.005, tolerance=1e-7
        )
        set_body(study, [table, column, hand, jaw], density=2700)
        set_body(study, block, mass=MASS, support="free")
        set_joint(study, lift, drive=Drive(position=_LIFT))
        add(study, Effort("Grip", joint="Close", effort=grip))
        set_collision(study, friction=Friction(static=0.4))
    return builder.finish()
