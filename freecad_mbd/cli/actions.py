"""What each command does. A docstring here is the command's help."""

from __future__ import annotations

import json
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import freecad_mbd as mbd

from ..errors import InputError, SolveError
from .console import ProgressBar, say

if TYPE_CHECKING:
    from ..model import Model
    from ..results.result import Result


def dof_command(options: Namespace) -> None:
    """List the joints, and count and explain the freedoms."""
    mobility = mbd.mobility(_load(options))
    say(json.dumps(mobility.to_json(), indent=2) if options.json else str(mobility))


def run_command(options: Namespace) -> None:
    """Solve the motion, print a summary and write the results."""
    for path in filter(None, (options.out, options.plot)):
        _require_writable(path, options.file)
    if options.plot:
        from ..results.figures import check_format

        check_format(options.plot)
    model = _load(options)
    with closing(ProgressBar()) as progress:
        try:
            result = mbd.simulate(
                model,
                options.end,
                options.step,
                options.tolerance,
                analysis=options.analysis,
                progress=progress,
            )
        except SolveError as error:
            if error.result is not None:
                _deliver(error.result, options, progress)
            raise
        _deliver(result, options, progress)


def hold_command(options: Namespace) -> None:
    """Tell whether friction holds the pose, by what margin, and over what range of travel."""
    model = _load(options)
    with closing(ProgressBar()) as progress:
        holding = mbd.hold(model, options.joint, progress=progress)
    say(json.dumps(holding.to_json(), indent=2) if options.json else str(holding))


def linkage_command(options: Namespace) -> None:
    """Move one joint through its travel: ranges, dead points, transmission angles and curves."""
    from ..engine.linkage.report import LinkageReport

    if options.out:
        _require_writable(options.out, options.file)
    report = LinkageReport(_load(options), options.joint)
    if options.out:
        report.curves().to_csv(options.out)
    written = f"\n\nWrote {options.out}" if options.out else ""
    say(json.dumps(report.to_json(), indent=2) if options.json else f"{report}{written}")


def modes_command(options: Namespace) -> None:
    """List the natural frequencies, damping ratios and shapes about an equilibrium."""
    modes = mbd.modes(_load(options))
    say(json.dumps(modes.to_json(), indent=2) if options.json else str(modes))


def example_command(options: Namespace) -> None:
    """List the examples, or write one."""
    from .. import examples

    if options.name is None and options.out is None:
        width = max(map(len, examples.EXAMPLES))
        say("\n".join(f"{name:{width}}  {text}" for name, text in examples.EXAMPLES.items()))
        return
    if options.name is None:
        raise InputError("Name the example to write. Without --out, this command lists them.")
    path = options.out or f"{options.name}.FCStd"
    if options.out is None and Path(path).exists():
        raise InputError(f"'{path}' exists already. Give --out to replace it, or to write another file.")
    examples.write(options.name, path)
    say(f"Wrote {path}")


def _load(options: Namespace) -> Model:
    from ..model.overrides import with_drive

    friction = getattr(options, "friction", None)
    model = mbd.load(
        options.file, study=options.study, assembly=options.assembly, repair=options.repair, friction=friction
    )
    for text in getattr(options, "drive", ()):
        model = with_drive(model, *_split_setting(model, text, "--drive", "FORMULA", "60 rpm * t"))
    if options.set:
        model = mbd.set_joints(
            model, dict(_split_setting(model, text, "--set", "VALUE", "30 deg") for text in options.set)
        )
    return model


def _split_setting(model: Model, text: str, option: str, noun: str, example: str) -> tuple[str, str]:
    """A label may itself hold an equals sign, and so may a formula."""
    splits = [(text[:i].strip(), text[i + 1 :]) for i, character in enumerate(text) if character == "="]
    if not splits:
        raise InputError(f"{option} '{text}' has no '='. Write JOINT={noun}, as in \"Crank={example}\".")
    for name, formula in splits:
        with suppress(InputError):
            return model.joint(name).name, formula
    return splits[0]


def _require_writable(path: str, source: str) -> None:
    """Refuse before the run what could only fail after it."""
    target = Path(path).resolve()
    if target.is_dir() or not target.parent.is_dir():
        problem = "it is a folder" if target.is_dir() else "its folder does not exist"
        raise InputError(f"Cannot write '{path}': {problem}. Choose another file.")
    if target == Path(source).resolve() or target.suffix.lower() == ".fcstd":
        raise InputError(
            f"Results written to '{path}' would take the place of a design. Choose another file."
        )


def _deliver(result: Result, options: Namespace, progress: ProgressBar) -> None:
    written = []
    if options.out:
        result.to_csv(options.out, options.channel)
        written.append(options.out)
    if options.plot:
        result.plot(options.channel, options.plot)
        written.append(options.plot)
    result.summarise(progress)
    progress.close()
    say(str(result))
    if written:
        say(f"\nWrote {' and '.join(written)}")
