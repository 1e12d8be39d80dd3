"""--gearbox and --motor, which put those behind a drive."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from ..errors import InputError, prefixed, quoted, suggest

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model import Model
    from ..model.parameters import Kind

_EXAMPLES = {
    "gearbox": 'Crank ratio=20 efficiency=0.9 "rotor_inertia=1.2 kg cm^2"',
    "motor": 'Crank peak=sheet.csv "continuous=1.3 N m" "top_speed=3000 rpm"',
}
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def add_motor_options(add: Callable[..., object]) -> None:
    for key, example in _EXAMPLES.items():
        add(
            f"--{key}",
            action="append",
            nargs="+",
            default=[],
            metavar=("JOINT", "KEY=VALUE"),
            help=f"such as {example}",
        )


def with_motors(model: Model, options: Namespace) -> Model:
    """Keys that are not given keep the values that the file has."""
    from ..model import Gearbox, MotorRating
    from ..model.overrides import with_drive_train
    from ..model.parameters import parameters

    for option, record in (("gearbox", Gearbox), ("motor", MotorRating)):
        for name, *texts in getattr(options, option, ()):
            declared, values = parameters(record), {}
            if not texts or not all("=" in text for text in texts):
                raise InputError(f"Write a joint and then KEY=VALUE, as in --{option} {_EXAMPLES[option]}.")
            for text in texts:
                key, _, value = map(str.strip, text.partition("="))
                if key not in declared:
                    raise InputError(f"--{option} has no key '{key}'. {suggest(key, declared)}")
                with prefixed(f"--{option} {name}: {key}"):
                    values[key] = _value(value, declared[key].kind)
            model = with_drive_train(model, name, option, values)
    return model


def _value(text: str, kind: Kind) -> object:
    """A number with its unit; or for a curve a formula, FILE.csv, or FILE.csv:COLUMN."""
    from ..model.laws import Table
    from ..model.laws.table_sheet import OpenChoice
    from ..model.parameters import Number

    if isinstance(kind, Number):
        return kind.clean(text)
    path, column = _file_and_column(text)
    if not path:
        return text
    try:
        table = Table.from_csv(path, y=int(column) if column.isdecimal() else column or None, of="velocity")
    except OpenChoice as error:
        if error.argument != "y":
            raise
        raise InputError(
            f"needs a column: write {path}:N, with N from {quoted(error.choices.values())}."
        ) from None
    if not table.x_unit:  # read as rad/s, a sheet's rpm would make the motor ten times as fast
        raise InputError(
            f"has speeds without a unit in '{path}'. Head their column 'speed [rpm]' or 'speed [rad/s]'."
        )
    return table


def _file_and_column(text: str) -> tuple[str, str]:
    """Each is empty if the text names none."""
    splits = (text, ""), text.rpartition(":")[::2]
    return next(
        ((path, column) for path, column in splits if path.lower().endswith(_TABLE_SUFFIXES)), ("", "")
    )


def data_sheets(options: Namespace) -> list[str]:
    """The files that --motor reads."""
    values = (text.partition("=")[2].strip() for texts in getattr(options, "motor", ()) for text in texts[1:])
    return [path for path, _ in map(_file_and_column, values) if path]
