"""Free bodies that only hard bushings hold together."""

from itertools import product

import numpy as np

import freecad_mbd as mbd

GRAVITY = (0, 0, -9.81)


def _rates(lag, **stiffnesses):
    """Those of a bushing whose damping is `lag`, s, times its stiffness."""
    return {f"{way}_stiffness": k for way, k in stiffnesses.items()} | {
        f"{way}_damping": lag * k for way, k in stiffnesses.items()
    }


def cantilever(count, lag=1e-4, order=None):
    """Pieces of 40 mm and 0.5 kg along X, released under gravity. `order` is that of its bodies' list."""
    rates = _rates(lag, radial=1e8, axial=1e8, tilt=1e6, twist=1e6)
    names = ["ground", *(f"b{i}" for i in range(count))]
    bodies = [
        mbd.Body(names[i + 1], mass=0.5, com=(0.04 * (i + 0.5), 0, 0), inertia=2e-4 * np.eye(3))
        for i in order or range(count)
    ]
    forces = [
        mbd.Bushing(f"k{i}", bodies=names[i : i + 2], point=(0.04 * i, 0, 0), axis=(1, 0, 0), **rates)
        for i in range(count)
    ]
    return mbd.Model(bodies=bodies, forces=forces, gravity=GRAVITY)


def tower(width, storeys, pitch=0.1):
    """A square lattice of uneven masses, each tied to its neighbours, released under slanting gravity."""
    rates = _rates(2e-4, radial=2e7, axial=1e8, tilt=2e4, twist=1e4)
    names, bodies, forces = {}, [], []
    for place in product(range(width), range(width), range(storeys)):
        names[place], names[(*place[:2], -1)] = f"b{len(bodies)}", "ground"
        mass, com = 0.5 + 0.1 * ((place[0] + 2 * place[1]) % 3), pitch * np.array(place)
        bodies.append(mbd.Body(names[place], mass=mass, com=com, inertia=1e-3 * np.eye(3)))
        for axis in np.eye(3, dtype=int):
            if other := names.get(tuple(place - axis)):
                ends, point = (other, names[place]), com - pitch * axis / 2
                forces.append(mbd.Bushing(f"k{len(forces)}", bodies=ends, point=point, axis=axis, **rates))
    return mbd.Model(bodies=bodies, forces=forces, gravity=(3, 1, -9.81))


def compliant_four_bar():
    """A crank-rocker that swings under gravity, with a bushing for each pin."""
    rates = _rates(1e-4, radial=1e8, axial=1e8, tilt=1e5)
    pins = np.array([(0, 0, 0), (0, 0, 0.1), (0.3, 0, 0.25), (0.35, 0, 0)])
    names = ["ground", "b0", "b1", "b2", "ground"]
    bodies = [
        mbd.Body(names[i + 1], mass=1, com=pins[i : i + 2].mean(axis=0), inertia=0.005 * np.eye(3))
        for i in range(3)
    ]
    forces = [
        mbd.Bushing(f"k{i}", bodies=names[i : i + 2], point=pins[i], axis=(0, 1, 0), **rates)
        for i in range(4)
    ]
    return mbd.Model(bodies=bodies, forces=forces, gravity=GRAVITY, end_time=2)
