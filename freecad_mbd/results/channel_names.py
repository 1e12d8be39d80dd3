"""The names by which the columns of a result are found."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from ..errors import InputError, suggest


class UnknownChannel(InputError, KeyError):
    def __str__(self) -> str:  # KeyError would put quotes round the text
        return str(self.args[0])


@dataclass
class Channels:
    columns: dict[str, tuple[int, str]] = field(default_factory=dict)  # name: column and unit
    aliases: dict[str, list[str]] = field(default_factory=dict)  # an internal name: the labels it stands for

    def add(self, owner: str, quantities: Iterable[tuple[str, str, int]], alias: str = "") -> str:
        """Add channels `owner.quantity`. Returns the owner's name, with a suffix if one was taken."""
        quantities = list(quantities)
        for number in count(1):
            name = owner if number == 1 else f"{owner}_{number}"
            added = {f"{name}.{quantity}": (column, unit) for quantity, unit, column in quantities}
            if self.columns.keys().isdisjoint(added):
                break
        self.columns |= added
        if alias and alias != name:
            self.aliases.setdefault(alias, []).append(name)
        return name

    def copy(self) -> Channels:
        return Channels(dict(self.columns), {alias: list(names) for alias, names in self.aliases.items()})

    def resolve(self, channel: str) -> str:
        """The proper name of a channel that may be given by its owner's internal name."""
        if (name := self._find(channel)) is None:
            raise UnknownChannel(f"There is no channel '{channel}'. {suggest(channel, self.columns)}")
        return name

    def _find(self, channel: str) -> str | None:
        if channel in self.columns:
            return channel
        alias, _, quantity = str(channel).partition(".")
        names = (f"{owner}.{quantity}" for owner in self.aliases.get(alias, ()))
        return next((name for name in names if name in self.columns), None)

    def __contains__(self, channel: str) -> bool:
        return self._find(channel) is not None

    def column(self, channel: str) -> int:
        return self.columns[self.resolve(channel)][0]

    def unit(self, channel: str) -> str:
        return self.columns[self.resolve(channel)][1]
