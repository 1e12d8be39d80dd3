"""The names by which the columns of a result are found."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count

from ..errors import InputError, suggest


class UnknownChannel(InputError, KeyError):
    def __str__(self) -> str:  # KeyError would put quotes round the text
        return str(self.args[0])


class Quantities:
    """The names and units of some consecutive columns. One without a name is no channel."""

    def __init__(self, quantities: Iterable[tuple[str, str]]) -> None:
        self.places = {name: (offset, unit) for offset, (name, unit) in enumerate(quantities) if name}
        self.width = max((offset + 1 for offset, _ in self.places.values()), default=0)


Columns = dict[str, tuple[int, str]]  # by a channel's name: its column and unit
Run = tuple[int, Quantities]  # with the first of their columns


class Channels:
    """A model has some forty for each body, and few are read, so their names are put together on demand."""

    def __init__(self, columns: Columns | None = None, aliases: dict[str, list[str]] | None = None) -> None:
        self._columns = {} if columns is None else columns
        self.aliases = {} if aliases is None else aliases  # an internal name: the labels it stands for
        self.added: list[tuple[str, Sequence[Run]]] = []  # by owner, in the order in which they are listed
        self._listed = 0  # how many of those are in `_columns`
        self._runs: dict[str, list[Run]] = {}
        self._has_dots = False  # in an owner's name, so that its channels may be another's

    @property
    def columns(self) -> Columns:
        if self._listed < len(self.added):
            self._columns = self._columns | {
                f"{owner}.{quantity}": (first + offset, unit)
                for owner, runs in self.added[self._listed :]
                for first, quantities in runs
                for quantity, (offset, unit) in quantities.places.items()
            }
            self._listed = len(self.added)
        return self._columns

    def add(self, owner: str, runs: Sequence[Run], alias: str = "") -> str:
        """Add channels `owner.quantity`. Returns the owner's name, with a suffix if one was taken."""
        name, self._has_dots = owner, self._has_dots or "." in owner
        if owner in self._runs or self._has_dots or self._columns:
            for number in count(2):
                if not any(self._find(f"{name}.{quantity}") for _, own in runs for quantity in own.places):
                    break
                name = f"{owner}_{number}"
        self.added.append((name, runs))
        self._runs[name] = [*self._runs.get(name, ()), *runs]  # copies share the old list
        if alias and alias != name:
            self.aliases.setdefault(alias, []).append(name)
        return name

    def _find(self, channel: str) -> tuple[int, str] | None:
        if found := self._columns.get(channel):
            return found
        dot = channel.find(".") if self._listed < len(self.added) and isinstance(channel, str) else -1
        while dot >= 0:
            quantity = channel[dot + 1 :]
            for first, quantities in self._runs.get(channel[:dot], ()):
                if place := quantities.places.get(quantity):
                    return first + place[0], place[1]
            dot = channel.find(".", dot + 1)
        return None

    def marked(self, marks: Sequence[int]) -> list[str]:
        """Those of the added channels whose columns have a mark."""
        return [
            f"{owner}.{quantity}"
            for owner, runs in (self.added if any(marks) else ())
            for first, quantities in runs
            if any(marks[first : first + quantities.width])
            for quantity, (offset, _) in quantities.places.items()
            if marks[first + offset]
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Channels) and (self.columns, self.aliases) == (other.columns, other.aliases)

    def copy(self) -> Channels:
        twin = Channels(dict(self._columns), {alias: list(names) for alias, names in self.aliases.items()})
        twin.added, twin._runs = list(self.added), dict(self._runs)
        twin._listed, twin._has_dots = self._listed, self._has_dots
        return twin

    def _look_up(self, channel: str) -> tuple[str, tuple[int, str]] | None:
        if found := self._find(channel):
            return channel, found
        alias, _, quantity = str(channel).partition(".")
        for owner in self.aliases.get(alias, ()):
            if found := self._find(f"{owner}.{quantity}"):
                return f"{owner}.{quantity}", found
        return None

    def _require(self, channel: str) -> tuple[str, tuple[int, str]]:
        if found := self._look_up(channel):
            return found
        raise UnknownChannel(f"There is no channel '{channel}'. {suggest(channel, self.columns)}")

    def resolve(self, channel: str) -> str:
        """The proper name of a channel that may be given by its owner's internal name."""
        return self._require(channel)[0]

    def __contains__(self, channel: str) -> bool:
        return self._look_up(channel) is not None

    def column(self, channel: str) -> int:
        return self._require(channel)[1][0]

    def unit(self, channel: str) -> str:
        return self._require(channel)[1][1]
