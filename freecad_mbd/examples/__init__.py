"""The examples that ship with the package. Listing and copying them needs no FreeCAD."""

from __future__ import annotations

import importlib
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, suggest
from ..files import PathLike, replacing, require_not_input

if TYPE_CHECKING:
    import FreeCAD as App

__all__ = ["EXAMPLES", "create", "path", "write"]

EXAMPLES = {
    "falling-rod": "A rod topples on a slider that sticks and slips in a rough guide",
    "slider-crank": "Sizing the motor of a slider-crank at 600 rpm",
    "engine": "The gas force and the shaking forces of a single-cylinder engine",
    "four-bar": "A crank-rocker linkage and its coupler curve",
    "scissor-lift": "The force in the ram of a loaded scissor lift",
    "planetary-gear": "Speeds and torques in a planetary gear with a fixed ring",
    "whirling-bar": "A bar is swept round on a smooth floor until its tip lifts off",
    "disc-on-wall": "A disc that is pushed along a rough wall rolls or slips",
    "leaning-bar": "A hanging bar slides down a rough guide without swinging",
    "skidding-ring": "A ring that is thrown without spin skids until it rolls",
    "hanging-plate": "A plate on two parallel bars swings once its thread is cut",
    "disc-in-drum": "A driven disc slips and climbs inside a rough drum",
    "towed-boat": "A towed boat sways and yaws, and veers off above a critical speed",
    "toggle-clamp": "A clamp holds by friction short of centre, and by its stop beyond it",
    "screw-jack": "The torques that raise and lower a self-locking screw",
    "woodpecker": "The toy bird pecks its way down a pole, by impacts and jamming",
    "cam-follower": "A cam lifts a sprung roller by its designed law, through contact or as a pair",
    "geneva": "A pin turns a wheel of four slots by a quarter, and a disc locks it",
    "ratchet": "A pawl clicks over a winch's teeth, and then holds its load",
    "involute-gears": "Two gears keep their ratio by tooth contact alone, and show their backlash",
    "worm-hoist": "A worm drive lifts a load on a cable, and holds it by self-locking",
    "gripper": "A gripper lifts a block by friction, and drops it when the grip is too weak",
    "chute": "Ten loose parts slide down a chute, and come to rest in a bin",
    "nut-on-thread": "A nut spins down a real thread, or holds on it by friction",
    "cart-pole": "A script balances a pole on a cart, with a regulator designed on the linear model",
    "whipping-rod": "A flexible connecting rod bends under its own inertia, and shows its stress",
    "three-bearings": "A flexible shaft shares the weight of a flywheel among three bearings",
}


def path(name: str) -> Path:
    """The shipped document. Open a copy of it, which `write` makes."""
    return Path(__file__).parent / "documents" / f"{_known(name)}.FCStd"


def write(name: str, destination: PathLike) -> None:
    source = path(name)
    require_not_input(destination, source)
    with (
        replacing(destination, is_design=True) as draft,
        source.open("rb") as shipped,
        draft.open("wb") as copy,
    ):
        shutil.copyfileobj(shipped, copy)


def create(name: str) -> App.Document:
    """Build an example afresh, as a new FreeCAD document."""
    from ..document.session import import_freecad

    module = _known(name).replace("-", "_")
    import_freecad()
    return importlib.import_module(f".{module}", __name__).build()


def _known(name: str) -> str:
    if name not in EXAMPLES:
        raise InputError(f"There is no example '{name}'. {suggest(name, EXAMPLES)}")
    return name
