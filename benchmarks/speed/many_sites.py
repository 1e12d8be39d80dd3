"""How the cost of an event grows with the number of contacts, and of joints with friction."""

from engine.many_sites import rubbing_chain, sliding_boxes

import freecad_mbd as mbd

from .rows import Row, cpu_time, duration, figure

MOST_GROWTH = 13  # for ten times the size


def seconds_an_event(model):
    """With no samples but the last, whose cost would hide that of the events."""
    model, results = model.replace(step=model.end_time), []
    seconds = cpu_time(lambda: results.append(mbd.simulate(model)))
    return seconds / len({event.time for event in results[-1].events})


def growth(work, small, large):
    first, second = seconds_an_event(small), seconds_an_event(large)
    measured = f"{figure(second / first)} times: {duration(first)}; {duration(second)}"
    return Row(work, f"{MOST_GROWTH} times", measured, second <= MOST_GROWTH * first)


def boxes():
    for count in (10, 20):
        work = f"{count} and {10 * count} boxes slide to rest on a floor: an event"
        yield growth(work, sliding_boxes(count), sliding_boxes(10 * count))


def chains():
    for count, end in ((10, 0.3), (30, 0.15)):
        work = f"Chains of {count} and {10 * count} joints with friction: an event"
        yield growth(work, rubbing_chain(count, end), rubbing_chain(10 * count, end))


MEASUREMENTS = boxes, chains
