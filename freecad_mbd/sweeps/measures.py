"""Measures: formulas that make one number of a run, such as `max(abs(crank.effort))`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError, suggest
from ..model import Model
from ..model.colliding_pairs import with_named_pairs
from ..model.crowds import with_crowd_as_solids
from ..model.laws import Expression, variable
from ..model.laws.formula import Parser
from ..model.laws.functions import FUNCTIONS
from ..model.laws.terms import Basis, Term, UnitClash, check_comparable, measured
from ..model.path_motors import with_path_motors
from ..results.channel_names import Channels
from ..results.event_log import DRIVE_SWITCH, FORCE_SWITCH, JOINT_SWITCH, STOP_HITS, EventKind
from ..results.motor_check import MEASURES, NEED_A_MOTOR
from ..units.tokens import Token, Tokens, read_unit
from ..units.unit_table import SECOND, Unit
from .parameter_paths import GROUPS, locate, unquoted, words_of

USAGE = {
    "max": "max(x): the greatest value; max(x, t > 1 s) counts only while the comparison holds",
    "min": "min(x): the least value",
    "peak": "peak(x): the value of greatest size, with its sign",
    "range": "range(x): the greatest less the least",
    "mean": "mean(x): the average over time",
    "rms": "rms(x): the root of the mean square",
    "integral": "integral(x): the integral over time",
    "time_of_max": "time_of_max(x): when x is first greatest",
    "time_of_min": "time_of_min(x): when x is first least",
    "initial": "initial(x): the value at the start",
    "final": "final(x): the value at the end",
    "at": "at(x, 0.5 s): the value at a time",
    "time_of": "time_of(pin.sticks) or time_of(x > 5 mm): when it first happens; with -1 after it, last",
    "count": "count(floor.hits) or count(x > 5 mm): how often it happens",
    "duration": "duration(x > 5 mm): for how long it holds in all",
    "hold_margin": "hold_margin: the factor by which friction could be divided and still hold the pose",
    "frequency": "frequency(1): the lowest natural frequency that is not zero; 2 for the next",
}
OVER_TIME = ("max", "min", "peak", "range", "mean", "rms", "integral", "time_of_max", "time_of_min")
_SWITCHES = JOINT_SWITCH, DRIVE_SWITCH, FORCE_SWITCH
# The kinds of event that each word of a measure stands for.
EVENTS: dict[str, set[EventKind]] = {
    **{kind.value: {kind} for kind in EventKind if not any(kind in switch for switch in _SWITCHES)},
    "hits": {EventKind.HITS, *STOP_HITS},
    "switches on": {switch.on for switch in _SWITCHES},
    "switches off": {switch.off for switch in _SWITCHES},
}
CHANNEL, PARAMETER, MOTOR = "channel", "parameter", "motor"
WAYS = ("_forward", "_backward")
_SYNONYMS = {"first": "initial", "last": "final", "avg": "mean", "average": "mean"}
_NAMED_UNITS = ("1", "N", "J", "W", "N s", "N m s", "N/m", "N s/m")

# A dotted name's sort, CHANNEL, PARAMETER or MOTOR, and its unit.
Lookup = Callable[[str], tuple[str, str]]


class Reduction(NamedTuple):
    """A number that is taken from a run or its model. It stands in expressions as a variable."""

    function: str  # a key of USAGE, or PARAMETER or MOTOR
    of: Expression | None = None
    second: Expression | None = None  # the window, the time, or which one in order
    name: str = ""  # of a parameter, or of the element that has an event
    event: str = ""  # a key of EVENTS; empty for any event


@dataclass(frozen=True)
class Measure:
    text: str
    term: Term
    reductions: dict[str, Reduction]  # by variable; each comes after those that it uses
    names: dict[str, tuple[str, str]]  # what the Lookup said of each dotted name

    @property
    def channels(self) -> list[str]:
        return [name for name, (sort, _) in self.names.items() if sort == CHANNEL]

    @property
    def unit(self) -> str:
        """Empty where a bare factor leaves it open, as in 1000 * max(tip.x)."""
        if self.term.basis is Basis.FREE:
            return ""
        powers = self.term.unit.powers
        names = [unit for _, unit in self.names.values()] + list(_NAMED_UNITS)
        names += ["Hz"] * any(reduction.function == "frequency" for reduction in self.reductions.values())
        return next((name for name in names if read_unit(name).powers == powers), _spelled(self.term.unit))


def _spelled(unit: Unit) -> str:
    def part(sign: int) -> list[str]:
        powers = zip(("kg", "m", "rad", "s"), (unit.mass, unit.length, unit.angle, unit.time), strict=True)
        return [name if sign * n == 1 else f"{name}^{sign * n:g}" for name, n in powers if sign * n > 0]

    return "/".join([" ".join(part(1)) or "1", *part(-1)])


class _MeasureParser(Parser):
    def __init__(self, text: str, lookup: Lookup, model: Model | None) -> None:
        super().__init__(text, {})
        self.lookup, self.model = lookup, model
        self.reductions: dict[str, Reduction] = {}
        self.found: dict[str, tuple[str, str]] = {}

    def varies(self, term: Term) -> bool:
        return bool(term.expression.variables - self.reductions.keys())

    def _reduction(self, reduction: Reduction, like: Term) -> Term:
        key = f"#{len(self.reductions)}"
        self.reductions[key] = reduction
        return like.with_expression(variable(key))

    def _atom(self) -> Term:
        token, is_call = self.tokens.peek(), self.tokens.peek(1).text == "("
        function = _SYNONYMS.get(token.text, token.text)
        if token.kind != "name" or token.text in self.names:
            return super()._atom()
        if function in USAGE and (is_call or function == "hold_margin"):
            self.tokens.take()
            return self._function(token, function)
        if is_call or token.text in FUNCTIONS:
            if token.text not in FUNCTIONS:
                advice = suggest(token.text.lower(), [*USAGE, *FUNCTIONS])
                raise self.tokens.error(f"the function '{token.text}' is unknown. {advice}")
            return super()._atom()
        name = unquoted(token.text)
        try:
            sort, unit = self.found[name] = self.lookup(name)
        except InputError as error:
            raise self.tokens.error(str(error)) from None
        self.tokens.take()
        term = measured(variable(name), Basis.VARIABLE, read_unit(unit))
        return term if sort == CHANNEL else self._reduction(Reduction(sort, name=name), term)

    def _function(self, token: Token, function: str) -> Term:
        event, terms = None, []
        if self.tokens.accept("(") and not self.tokens.accept(")"):
            is_alone = self.tokens.peek().kind == "name" and self.tokens.peek(1).text in (",", ")")
            if function in ("time_of", "count") and is_alone:
                event = self._event(self.tokens.take())
            else:
                terms.append(self._disjunction())
            while self.tokens.accept(","):
                terms.append(self._disjunction())
            if not self.tokens.accept(")"):
                raise self._unexpected()
        if function in FUNCTIONS and len(terms) > 1 and not (len(terms) == 2 and terms[1].is_test):
            return self._combine(token, FUNCTIONS[function].build, *terms)  # the greater of several
        shape = "e" * bool(event) + "".join(
            "c" if t.is_test else "x" if self.varies(t) else "n" for t in terms
        )
        first, second = (*[None] * bool(event), *(term.expression for term in terms), None, None)[:2]
        reduction, time = (
            Reduction(function, first, second, *(event or ())),
            Term(variable("time"), unit=SECOND),
        )
        if function in OVER_TIME and shape[1:] in ("", "c") and shape:
            like = time if function.startswith("time_of") else terms[0]
            unit = like.unit * SECOND if function == "integral" else like.unit
            return self._reduction(reduction, replace(like, unit=unit))
        if function in ("initial", "final") and len(shape) == 1:
            return self._reduction(reduction, terms[0])
        if function == "at" and shape[1:] == "n" and terms[1].unit in (SECOND, Unit()):
            return self._reduction(reduction, terms[0])
        if (function, shape) in (("duration", "c"), *(("time_of", s) for s in ("e", "c", "en", "cn"))):
            return self._reduction(reduction, time)
        if (function, shape) in (("count", "e"), ("count", "c"), ("hold_margin", "")):
            return self._reduction(reduction, replace(time, unit=Unit()))
        if (function, shape) == ("frequency", "n"):
            return self._reduction(Reduction(function, second=first), replace(time, unit=SECOND**-1))
        raise self.tokens.error(f"write {USAGE[function]}.", token)

    def _event(self, token: Token) -> tuple[str, str]:
        """An element's name, and what happens to it; with only a name, anything."""
        *owner, last = words_of(token.text)
        name, what = ".".join(owner), last.replace("_", " ")
        if not owner or what not in EVENTS:
            name, what = ".".join([*owner, last]), ""
        if self.model is None:
            return name, what
        known = [
            n for group in GROUPS[1:5] for e in getattr(self.model, group) for n in (e.name, e.alias) if n
        ]
        if name in known or with_named_pairs(self.model, [name]) is not self.model:
            return name, what
        if not what and ".".join(owner) in known:
            advice = suggest(last, [event.replace(" ", "_") for event in EVENTS])
            raise self.tokens.error(f"'{last}' is no event and no comparison. {advice}", token)
        advice = suggest(".".join(owner) or last, known)
        raise self.tokens.error(
            f"there is no joint, contact or force '{'.'.join(owner) or last}'. {advice}", token
        )


def read_measure(text: str, lookup: Lookup, model: Model | None = None) -> Measure:
    """With a model, the names of events are checked too."""
    try:
        parser = _MeasureParser(text, lookup, model)
        term = parser.parse()
    except InputError as error:
        raise InputError(f"The measure {error}") from None
    if parser.varies(term):
        name = min(term.expression.variables - parser.reductions.keys())
        raise InputError(
            f"The measure \"{text:.80}\" must be one number, but '{name}' varies in time. "
            f"Write max(...), min(...), mean(...), rms(...) or final(...) round it."
        )
    return Measure(text, term, parser.reductions, parser.found)


def channels_of(model: Model) -> dict[str, str]:
    """The unit of each channel that a run of the model has."""
    return {name: unit for name, (_, unit) in _channels(model).columns.items()}


def _channels(model: Model, read: Sequence[str] = ()) -> Channels:
    from ..engine.flexible.flexible_results import add_flexible_channels
    from ..engine.mesh_play import topology_for
    from ..engine.system import System

    model = with_path_motors(with_crowd_as_solids(model, read) if model.analysis == "dynamic" else model)
    system = System(model, compiled=False, topology=topology_for(model, model.analysis))
    add_flexible_channels(channels := system.channels.copy(), model, system.columns.count)
    return channels


def motor_measures(model: Model) -> dict[str, list[str]]:
    """For each drive with a gearbox or a motor, what may follow its name and `.motor.` in a measure."""
    from ..engine.layout.channel_columns import freedom_suffix

    return {
        joint.name + freedom_suffix(joint, freedom): [
            name for name in MEASURES if drive.motor or name not in NEED_A_MOTOR
        ]
        for joint in model.joints
        for freedom, drive in joint.drives.items()
        if drive.gearbox or drive.motor
    }


def lookup_in(model: Model, varied: Mapping[str, str] | None = None) -> Lookup:
    """Channels come first, then the varied paths, given with their units, then the model's other numbers."""
    channels = _channels(model)
    units = {unquoted(path): unit for path, unit in (varied or {}).items()}

    motors = motor_measures(model)

    def lookup(name: str) -> tuple[str, str]:
        drive, is_of_motor, quantity = name.rpartition(f".{MOTOR}.")
        if quantity in motors.get(drive, ()):
            return MOTOR, MEASURES[quantity]
        if is_of_motor and drive in motors:
            raise InputError(
                f"the motor of '{drive}' has no '{quantity}'. {suggest(quantity, motors[drive])}"
            )
        try:
            return CHANNEL, channels.unit(plain_effort(name) if model.analysis == "static" else name)
        except InputError:
            owners = [name.rsplit(".", n)[0] for n in (1, 2)]
            if (named := with_named_pairs(model, owners)) is not model:
                return CHANNEL, _channels(named).unit(name)
            is_of_contact = any(own.name in owners or own.alias in owners for own in model.contacts)
            if is_of_contact and name in (with_contact := _channels(model, owners)):  # one of a crowd
                return CHANNEL, with_contact.unit(name)
            if name in units:
                return PARAMETER, units[name]
            with suppress(InputError):
                return PARAMETER, locate(model, name).unit
            if "." in name:
                raise
            raise InputError(
                f"'{name}' is not a channel. Write name.quantity, such as crank.effort or 'my pin'.force."
            ) from None

    return lookup


def plain_effort(channel: str) -> str:
    """A static analysis has efforts for both ways only if there is friction; otherwise they are alike."""
    for way in WAYS:
        channel = channel.replace(f".effort{way}", ".effort")
    return channel


class Comparison(NamedTuple):
    """The texts of two measures, of which the first must not be the greater."""

    lesser: str
    greater: str
    is_equation: bool
    text: str


def read_constraint(text: str, lookup: Lookup) -> list[Comparison]:
    """Such as `max(pin.force) <= 200 N`, or a chain such as `1 < hold_margin < 2`."""
    try:
        items = Tokens(text).items
    except InputError as error:
        raise InputError(f"The constraint {error}") from None
    depth, start, sides, signs = 0, 0, [], []
    for token, after in pairwise(items):
        depth += (token.text == "(") - (token.text == ")")
        if depth == 0 and token.text in ("<", "<=", ">", ">=", "==", "!=", "and", "or", "not"):
            sides.append(text[start : token.place].strip())
            signs.append(token.text)
            start = after.place
    sides.append(text[start:].strip())
    if not signs or not all(sides) or {"!=", "and", "or", "not"} & set(signs):
        raise InputError(
            f'The constraint "{text:.80}" must be one comparison, such as max(pin.force) <= 200 N.'
        )
    comparisons = []
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        try:
            check_comparable(*(read_measure(side, lookup).term for side in (left, right)))
        except UnitClash as clash:
            raise InputError(f'In the constraint "{text:.80}", {clash}') from None
        lesser, greater = (right, left) if sign[0] == ">" else (left, right)
        comparisons.append(Comparison(lesser, greater, sign == "==", text))
    return comparisons
