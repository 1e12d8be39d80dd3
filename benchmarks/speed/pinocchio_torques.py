"""Pinocchio's `rnea`, looped from Python over a motion. It runs among the peers; see tests/peers.py."""

import json
import sys
import time

import numpy as np
import pinocchio as pin

RUNS = 15


def answer(path, names, motion):
    """`motion` is the joints' positions, rates and accelerations at each sample."""
    model = pin.buildModelFromUrdf(path)
    data, rnea = model.createData(), pin.rnea
    order = [names.index(name) for name in model.names[1:]]
    states = list(zip(*(np.ascontiguousarray(np.array(part)[:, order]) for part in motion), strict=True))
    torques, seconds = np.empty((len(states), model.nv)), []
    for _ in range(RUNS):
        start = time.process_time()
        for sample, (q, v, a) in enumerate(states):
            torques[sample] = rnea(model, data, q, v, a)
        seconds.append(time.process_time() - start)
    return torques[:, np.argsort(order)].tolist(), min(seconds)


if __name__ == "__main__":
    json.dump(answer(**json.load(sys.stdin)), sys.stdout)
