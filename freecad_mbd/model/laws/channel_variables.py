"""The channels that a force's law reads, as far as their names tell. The engine knows which exist."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...errors import InputError
from .expression import Expression, variable

# Gives a channel's unit, or None if that is not known yet. It raises InputError for one that cannot be read.
UnitOf = Callable[[str], str | None]
NO_CHANNELS = "Only the law of a force can read channels."

_QUOTES = re.compile(r"""'([^']+)'|"([^"]+)\"""")
_OF_FREEDOM = re.compile(r"(.+)\.(position|velocity)(\.\w+)?", re.DOTALL)
_LOADS = re.compile(
    r".+\.(force|moment|torque|tension|effort|power|normal|friction\w*|stop|impulse)(\.\w+)?", re.DOTALL
)
_ACCELERATIONS = re.compile(r".+\.(acceleration(\.\w+)?|a[xyz]|alpha[xyz])", re.DOTALL)
_RATES = {"x": "vx", "y": "vy", "z": "vz", "length": "velocity", "travel": "velocity"}


def is_channel(name: str) -> bool:
    """Whether a variable is a channel, and not time or a force's own position or velocity."""
    return "." in name


def without_quotes(channel: str) -> str:
    return _QUOTES.sub(lambda match: match[1] or match[2], channel)


def channels_in(law: Expression) -> list[str]:
    return sorted(filter(is_channel, law.variables))


def require_motion(channel: str) -> None:
    """Refuse a load or an acceleration. It serves as the `unit_of` of a law whose model is not known."""
    if _OF_FREEDOM.fullmatch(channel):
        return
    for pattern, noun in ((_LOADS, "follows from the loads"), (_ACCELERATIONS, "is an acceleration")):
        if pattern.fullmatch(channel):
            raise InputError(
                f"'{channel}' {noun}, so it is known only after all forces are, this one included. "
                "Use a channel of position or velocity, or a switch, whose condition may read any."
            )


def rate_channel(channel: str) -> str | None:
    """The channel of velocity that is the rate of a channel of position."""
    if match := _OF_FREEDOM.fullmatch(channel):
        return f"{match[1]}.velocity{match[3] or ''}" if match[2] == "position" else None
    owner, _, quantity = channel.rpartition(".")
    return f"{owner}.{_RATES[quantity]}" if quantity in _RATES else None


def total_derivative(law: Expression) -> Expression:
    """The rate of a law of time and of channels of position, by the chain rule."""
    rate = law.derivative()
    for channel in channels_in(law):
        if (velocity := rate_channel(channel)) is None:
            raise InputError(f"the rate of '{channel}' is no channel of velocity")
        rate = rate + law.derivative(channel) * variable(velocity)
    return rate
