"""Seeded linkages with friction in their joints, hung on springs so that they have an equilibrium."""

import numpy as np
from analysis.mobility import linkages
from engine.random_mechanisms import generator
from engine.random_mechanisms.parts import Dice
from mechanisms import DOWN

import freecad_mbd as mbd

DRAWN = (generator.planar_chain, generator.spatial_chain, generator.crank_rocker, generator.crank_slider)
FIXED = (linkages.rssr, linkages.freed_four_bar, lambda: linkages.rope_ladder(2))


def rough_linkage(seed):
    dice, kind = Dice(seed, plain=False), seed % (len(DRAWN) + len(FIXED))
    if kind < len(DRAWN):
        parts = DRAWN[kind](dice)
        joints = [joint.replace(drive=None) for joint in parts["joints"]]
        return mbd.Model(bodies=parts["bodies"], joints=joints, gravity=DOWN)
    model = FIXED[kind - len(DRAWN)]()
    joints = [j.replace(friction={"static": dice.between(0.02, 0.5), "radius": 0.03}) for j in model.joints]
    return model.replace(joints=joints, gravity=DOWN)


def sprung_linkage(seed):
    """A load on its last part swells and reverses once in the second that it runs."""
    model, random = rough_linkage(seed), np.random.default_rng(seed)
    size = np.ptp([*(j.point for j in model.joints), *(b.com for b in model.bodies)], axis=0).max()
    weight, last = 9.81 * sum(body.mass for body in model.bodies), model.bodies[-1]
    forces = [
        mbd.SpringDamper(
            bodies=("ground", body.name),
            points=body.com + size * random.normal(size=(2, 3)) * [[1], [0.2]],
            stiffness=weight / size * 10 ** random.uniform(-0.5, 2.5),
        )
        for body in model.bodies
    ]
    law = f"{weight * random.uniform(0.2, 2)} * sin(2*pi*t)"
    forces.append(mbd.Force(body=last.name, point=last.com, vector=random.normal(size=3), magnitude=law))
    return model.replace(forces=forces, end_time=1)
