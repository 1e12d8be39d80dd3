"""What the commands' options have in common: the model that they name, and the files that they write."""

from __future__ import annotations

import json
import math
import os
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import freecad_mbd as mbd

from ..api.sources import reading
from ..errors import InputError
from ..files import is_robot_file, require_no_design, require_not_input, same_file
from .amounts import amount_in
from .console import ProgressBar, say
from .motor_options import data_sheets, with_motors
from .path_options import add_path_option, with_tool_paths

if TYPE_CHECKING:
    from ..model import Model

AddOption = Callable[..., object]  # a parser's `add_argument`
# The Model's parameter for each option.
RUN_SETTINGS = {"analysis": "analysis", "end": "end_time", "step": "step", "tolerance": "tolerance"}
RESULT_SUFFIX = ".npz"
_CSV_SUFFIXES = ".csv", ".txt", ""  # a pipe or a device has none
_TABLE = _CSV_SUFFIXES, ".csv"
# For each command whose writer does not check them: the suffixes of --out, and those to recommend.
_OUT_SUFFIXES = {
    "run": ((*_CSV_SUFFIXES, RESULT_SUFFIX), ".csv for a table, or .npz for the whole result"),
    "example": ((".fcstd",), ".FCStd"),
} | dict.fromkeys(("linkage", "stress", "sweep", "optimise", "synthesise"), _TABLE)


class AddCommand(Protocol):
    """Adds the command that `NAME_command` does, with its docstring as help."""

    def __call__(self, action: Callable[[Namespace], None], reads_file: bool = True) -> AddOption: ...


class Answer(Protocol):
    """What a command has found. Its `str` is the report."""

    def to_json(self) -> object: ...


def add_run_settings(add: AddOption, has_tolerance: bool = True, has_step: bool = True) -> None:
    analyses = "dynamic", "kinematic", "static"
    add("--analysis", choices=analyses, help="what to solve (default: the file's, else dynamic)")
    add("--end", type=float, metavar="T", help="the end time in s (default: the file's, else 1)")
    if has_step:
        add("--step", type=float, metavar="DT", help="the output interval in s (default: to suit the motion)")
    if has_tolerance:
        add("--tolerance", type=float, metavar="X", help="the integrator's error per step (default: 1e-6)")


def add_drive_and_friction(add: AddOption, drive_help: str = 'such as "Crank=60 rpm * t"') -> None:
    add("--drive", action="append", default=[], metavar="JOINT=FORMULA", help=drive_help)
    add_path_option(add)
    add("--friction", type=float, metavar="MU", help="a friction coefficient for every joint and collision")


def add_json(add: AddOption) -> None:
    add("--json", action="store_true", help="print JSON alone")


def show(answer: Answer, options: Namespace, written_file: str | None = None) -> None:
    ending = f"\n\nWrote {written_file}" if written_file else ""
    say(json.dumps(answer.to_json(), indent=2) if options.json else f"{answer}{ending}")


def run_settings(options: Namespace) -> dict[str, Any]:
    """Those that are given, as keywords of `Model.replace`."""
    given = {name: getattr(options, option, None) for option, name in RUN_SETTINGS.items()}
    return {name: value for name, value in given.items() if value is not None}


def split_assignment(text: str, option: str, form: str, example: str) -> tuple[str, str]:
    """At the last equals sign, since a label may hold one."""
    name, equals, value = text.rpartition("=")
    if not equals:
        raise InputError(f"{option} '{text}' has no '='. Write {form}, as in \"{example}\".")
    return name.strip(), value


def load_model(options: Namespace) -> Model:
    with ProgressBar() as progress:
        model = mbd.load(options.file, **reading_choices(options), progress=progress)
    return with_settings(model, options)


def load_with_choices(options: Namespace) -> tuple[Model, dict[str, Any]]:
    """The model, and the keywords for `equations` that its study has saved."""
    with reading(options.file, **reading_choices(options)) as found:
        if found is None:
            return load_model(options), {}
        from ..document.working import equation_choices

        return load_model(options), equation_choices(found.study) | {"lenient": True}


def reading_choices(options: Namespace) -> dict[str, Any]:
    """The keywords of `load` that bear on how the file is read."""
    keys = "study", "assembly", "repair", "friction"
    choices: dict[str, Any] = {key: getattr(options, key, None) for key in keys}
    if options.density is not None:
        choices["density"] = amount_in(options.density, "kg/m^3", "--density")
    for text in options.mass:
        name, amount = split_assignment(text, "--mass", "PART=KG", "Arm=2.5")
        choices.setdefault("mass", {})[name] = amount_in(amount, "kg", f"The mass of '{name}'")
    if options.floating:
        if not is_robot_file(options.file):
            raise InputError("--floating is for a URDF file. In a document, free the part in the study.")
        choices["floating"] = True
    return choices | {
        key: parts for key in ("collide", "free", "fix", "flexible") if (parts := getattr(options, key))
    }


def _payload(text: str) -> dict[str, object]:
    name, value = split_assignment(text, "--payload", "PART=KG, PART=KG@X,Y,Z or PROBE=KG", "Hook=50")
    amount, at, place = value.partition("@")
    mass = amount_in(amount, "kg", f"The payload of '{name}'")
    if not at:
        return {name: mass}
    if len(entries := place.strip("() ").split(",")) != 3:
        raise InputError(f"--payload '{text}' needs three numbers after the '@', as in \"Arm=5@800mm,0,0\".")
    title = f"The point of the payload of '{name}'"
    return {name: (mass, [amount_in(entry, "m", title, -math.inf) for entry in entries])}


def with_settings(model: Model, options: Namespace) -> Model:
    """The model after --gravity, --payload, --drive, --tool-path, --gearbox, --motor, --set and --lock."""
    from ..model.overrides import gravity_vector, with_drive, with_payloads

    if options.gravity is not None:
        model = model.replace(gravity=gravity_vector(options.gravity))
    for text in options.payload:
        model = with_payloads(model, _payload(text))
    driven = {}
    for text in getattr(options, "drive", ()):
        name, formula = _split_setting(model, text, "--drive", "FORMULA", "60 rpm * t")
        model, driven[name] = with_drive(model, name, formula), text
    named_locks = [text for text in options.lock if text != "others"]
    model = with_tool_paths(model, options, lambda own: _with_locks(own, named_locks, driven))
    model = with_motors(model, options)
    if options.set:
        model = mbd.set_joints(
            model, dict(_split_setting(model, text, "--set", "VALUE", "30 deg") for text in options.set)
        )
    return _with_locks(model, options.lock, driven) if options.lock else model


def _with_locks(model: Model, texts: list[str], driven: dict[str, str]) -> Model:
    from ..analysis.locking import with_locks

    labels = {joint.name for joint in model.joints}
    names = [name.strip() for text in texts for name in ([text] if text in labels else text.split(","))]
    for name in names:
        for freedom, text in driven.items():
            if f"{freedom}.".startswith(f"{name}."):
                raise InputError(f"--lock {name} and --drive '{text}' contradict each other. Leave one out.")
    return with_locks(model, names)


def _split_setting(model: Model, text: str, option: str, noun: str, example: str) -> tuple[str, str]:
    """A label may itself hold an equals sign, and so may a formula."""
    split_assignment(text, option, f"JOINT={noun}", f"Crank={example}")
    splits = [(text[:i].strip(), text[i + 1 :]) for i, character in enumerate(text) if character == "="]
    for name, formula in splits:
        with suppress(InputError):
            return model.joint(name).name, formula
    return splits[0]


def check_outputs(options: Namespace) -> None:
    """Refuse before any work what would lose a file, or could only fail after it."""
    given = vars(options)
    inputs = [given[name] for name in ("file", "path") if given.get(name)] + data_sheets(options)
    plots = given.get("plot") or []
    outputs = [
        given.get("out"),
        given.get("apply"),
        given.get("motor_plot"),
        *([plots] if isinstance(plots, str) else plots),
    ]
    if options.command == "sweep":
        outputs.append(journal_of(options))
    seen: list[Path] = []
    for path in filter(None, outputs):
        target = Path(os.path.realpath(path))
        if path == given.get("apply") and same_file(path, options.file):
            raise InputError(
                f"--apply writes a copy, and leaves '{options.file}' as it is. Give another name."
            )
        if options.command in (
            "example",
            "fem",
            "joints",
        ):  # these write documents, and check the name themselves
            continue
        if target.is_dir() or not target.parent.is_dir():
            problem = "it is a folder" if target.is_dir() else "its folder does not exist"
            raise InputError(f"Cannot write '{path}': {problem}. Choose another file.")
        if path != given.get("apply") or not path.lower().endswith(".fcstd"):
            require_no_design(path)
        require_not_input(path, *inputs)
        if target in seen and (target.is_file() or not target.exists()):
            raise InputError(f"Two outputs would be written to '{path}'. Give each a file of its own.")
        seen.append(target)
    if given.get("out") and options.command in _OUT_SUFFIXES:
        suffixes, advice = _OUT_SUFFIXES[options.command]
        if Path(options.out).suffix.lower() not in suffixes:
            raise InputError(
                f"'{options.command}' cannot write '{options.out}'. Give a name that ends in {advice}."
            )


def journal_of(options: Namespace) -> Path | None:
    """Where a sweep keeps its finished runs. A pipe or a device has no folder for that."""
    keeps = options.out and (Path(options.out).is_file() or not Path(options.out).exists())
    return Path(f"{options.out}.journal") if keeps else None
