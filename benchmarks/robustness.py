"""Run seeded random mechanisms with friction, stops and contacts, and count what goes wrong."""

import argparse
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from engine.narrow_features.cases import faults, narrow_case
from engine.random_mechanisms.comparison import compare
from engine.random_mechanisms.generator import random_mechanism
from engine.random_mechanisms.singular import finding, singular_case
from engine.random_mechanisms.trial import HANG, Outcome, attempt

import freecad_mbd as mbd

CRASH = "Crash"


def print_groups(title, groups):
    print(f"\n{title}: {len({seed for seeds in groups.values() for seed in seeds})}")
    for cause, seeds in sorted(groups.items(), key=lambda group: -len(group[1])):
        listed = ", ".join(map(str, seeds[:10])) + (", ..." if len(seeds) > 10 else "")
        print(f"{len(seeds):6}  {cause}\n        seeds {listed}")


def check_laws(seeds, budget):
    """Print each bad run, then the counts. Return whether none broke a law, hung or crashed."""
    errors, breaches, times, events = defaultdict(list), defaultdict(list), [], 0
    for seed in seeds:
        model = random_mechanism(seed)
        try:
            outcome = attempt(model, budget)
        except Exception as crash:
            outcome = Outcome(None, f"{CRASH}: {crash!r}", [], 0.0)
        times.append(outcome.seconds)
        events += len(outcome.result.events) if outcome.result else 0
        for fault in filter(None, (outcome.error, *outcome.violations)):
            print(f"seed {seed} ({model.name}): {fault}", flush=True)
        if outcome.error:
            errors[outcome.cause].append(seed)
        for law in {violation.law for violation in outcome.violations}:
            breaches[law].append(seed)
    print(f"\n{len(seeds)} mechanisms, with {events} events.")
    print(f"CPU time of a run: median {statistics.median(times):.3f} s, longest {max(times):.1f} s.")
    print_groups("Runs that end in an error", errors)
    print_groups("Runs that break a law", breaches)
    return not breaches and not any(cause.startswith((CRASH, HANG.rstrip("."))) for cause in errors)


def check_agreement(seeds, budget):
    """Print each run that differs from the time-stepper, then the counts. Return whether none does."""
    comparisons, errors = [], 0
    for seed in seeds:
        model = random_mechanism(seed, plain=True)
        try:
            comparisons.append(compare(model, seconds=budget))
        except (mbd.SolveError, mbd.InputError) as error:
            errors += 1
            print(f"seed {seed} ({model.name}): {error}", flush=True)
            continue
        if not comparisons[-1].agrees:
            print(f"seed {seed} ({model.name}): {comparisons[-1]}", flush=True)
    agreeing = sum(comparison.agrees for comparison in comparisons)
    unsettled = sum(not comparison.has_converged for comparison in comparisons)
    differing = len(comparisons) - agreeing - unsettled
    print(f"\nOf {len(seeds)} mechanisms, {agreeing} agree with the time-stepper and {differing} differ.")
    print(f"The time-stepper does not converge on {unsettled}, and the engine ends {errors} in an error.")
    if comparisons:
        difference, spread = map(statistics.median, zip(*comparisons, strict=True))
        print(f"Medians, in sizes of the mechanism: difference {difference:.1e}, spread {spread:.1e}.")
    return not differing


def check_branches(seeds, budget):
    """Print each bad run through singular positions, then the counts. Return whether there is none."""
    findings = defaultdict(list)
    for seed in seeds:
        case = singular_case(seed)
        if found := finding(case, budget):
            print(f"seed {seed} ({case.model.name}): {': '.join(found)}", flush=True)
            findings[f"{found[0]}: {case.model.name}"].append(seed)
    print(f"\n{len(seeds)} runs through singular positions.")
    print_groups("Runs that go wrong", findings)
    return not findings


def check_narrow_features(seeds, budget):
    """Print each run that differs from its closed form, then the counts. Return whether there is none."""
    wrong, failed = defaultdict(list), defaultdict(list)
    for seed in seeds:
        case = narrow_case(seed)
        try:
            found, group = list(faults(case)), wrong
        except (mbd.SolveError, mbd.InputError) as error:
            found, group = [str(error)], failed
        if found:
            print(f"seed {seed} ({case.model.name}): {'; '.join(found)}", flush=True)
            group[case.model.name].append(seed)
    print(f"\n{len(seeds)} models with narrow features, each at two end times.")
    print_groups("Wrong, and called a success", wrong)
    print_groups("Runs that end in an error", failed)
    return not (wrong or failed)


def check_solids(seeds, budget):
    """Print each bad run of a scene of solids, then the counts. Return whether none broke a law."""
    from engine.solid_scenes.invariants import breaches  # these need FreeCAD
    from engine.solid_scenes.scenes import random_scene

    errors, broken, times, twins = defaultdict(list), defaultdict(list), [], 0
    for seed in seeds:
        scene = random_scene(seed)
        outcome = attempt(
            scene.model, budget, check=lambda model, result, scene=scene: list(breaches(scene, result))
        )
        times.append(outcome.seconds)
        twins += scene.twin is not None
        for fault in filter(None, (outcome.error, *map(": ".join, outcome.violations))):
            print(f"seed {seed} ({scene.model.name}): {fault}", flush=True)
        if outcome.error:
            errors[outcome.cause].append(seed)
        for law, _ in outcome.violations:
            broken[law].append(seed)
    print(f"\n{len(seeds)} scenes of solids, {twins} of them also with simple contacts.")
    print(f"CPU time of a run: median {statistics.median(times):.3f} s, longest {max(times):.1f} s.")
    print_groups("Runs that end in an error", errors)
    print_groups("Runs that break a law", broken)
    return not broken


def main(argv=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.robustness", description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=1000, metavar="COUNT", help="how many (1000)")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed (0)")
    parser.add_argument("--budget", type=float, default=20, help="CPU seconds before a run is a hang (20)")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--compare", action="store_true", help="compare plainer ones with the time-stepper")
    kinds.add_argument("--singular", action="store_true", help="run linkages through singular positions")
    kinds.add_argument(
        "--narrow", action="store_true", help="compare narrow loads and hits with closed forms"
    )
    kinds.add_argument("--solids", action="store_true", help="run scenes of FreeCAD solids with joints")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="write the models there, as SEED.json")
    options = parser.parse_args(argv)
    mbd.compile_solver()
    if options.count < 1 or options.first < 0:
        parser.error("COUNT must be 1 or more, and --first 0 or more.")
    seeds = range(options.first, options.first + options.count)
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            case = singular_case if options.singular else narrow_case if options.narrow else None
            if options.solids:
                from engine.solid_scenes.scenes import random_scene as case
            model = case(seed).model if case else random_mechanism(seed, options.compare)
            mbd.save(model, options.save / f"{seed}.json")
    check = check_branches if options.singular else check_agreement if options.compare else check_laws
    check = check_narrow_features if options.narrow else check_solids if options.solids else check
    return 0 if check(seeds, options.budget) else 1


if __name__ == "__main__":
    sys.exit(main())
